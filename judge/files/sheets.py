"""CSV files: read as people save them, written so that a spreadsheet shows text as text."""

import codecs
import csv
import io
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice

from judge.core.errors import Flaw, ProblemError

MAX_BYTES = 20_000_000
_SEPARATORS = ",;\t|"
_HEADER_WITHIN_ROWS = 30
_WORKBOOK_MAGIC = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_SAVE_AS = "In the spreadsheet, choose Save As and the type 'CSV UTF-8'."
# A spreadsheet set to semicolons starts a new cell after each, whatever the file intends.
_FORMULA = r"(?=\s*[=+\-@＝＋－＠])"
_TO_GUARD = re.compile(rf"(^|;){_FORMULA}")
_GUARDED = re.compile(rf"(^|;)'{_FORMULA}")


@dataclass(frozen=True)
class Row:
    number: int
    """As a spreadsheet counts, from 1."""
    cells: tuple[str, ...]
    """Without the spaces around them."""
    span: tuple[int, int] = field(repr=False)
    columns: Mapping[str, int] = field(repr=False)

    def __getitem__(self, column: str | int) -> str:
        """A cell by column name or position; empty where the sheet or the row lacks it."""
        index = column if isinstance(column, int) else self.columns.get(column, len(self.cells))
        return self.cells[index] if index < len(self.cells) else ""


@dataclass(frozen=True)
class Sheet:
    file: str
    separator: str
    header: Row
    rows: tuple[Row, ...]
    """Those below the header that are not empty."""
    text: str = field(repr=False)
    bom: bool

    @property
    def columns(self) -> Mapping[str, int]:
        return self.header.columns

    def flaw(self, row: Row, message: str, remedy: str = "") -> Flaw:
        return Flaw(self.file, row.number, message, remedy)

    def filled(self, cells: Mapping[int, Mapping[int, str]]) -> bytes:
        """The file with new cells, by row number and position, and no other byte changed."""
        pieces, done = [], 0
        for row in self.rows:
            if row.number in cells:
                start, end = row.span
                record = self.text[start:end].rstrip("\r\n")
                pieces += [self.text[done:start], self._refilled(record, cells[row.number])]
                done = start + len(record)
        return "".join([*pieces, self.text[done:]]).encode("utf-8-sig" if self.bom else "utf-8")

    def _refilled(self, record: str, values: Mapping[int, str]) -> str:
        separator = re.escape(self.separator)
        pattern = rf'( *"(?:[^"]|"")*"|[^{separator}]*){separator}'
        cells = re.findall(pattern, record + self.separator)
        cells += [""] * (max(values) + 1 - len(cells))
        for index, value in values.items():
            if cells[index].startswith('"') or re.search(rf'["\r\n{separator}]', value):
                value = '"' + value.replace('"', '""') + '"'
            cells[index] = value
        return self.separator.join(cells)


def read_sheet(
    data: bytes, file: str, columns: Mapping[str, Collection[str]], required: Collection[str] = ()
) -> Sheet:
    """Read a table whose `columns` may each go by other names: `{"email": ["mail"]}`.

    Letter case, spaces and punctuation in the header do not matter, and other columns are kept.
    """
    known = {heading(name): key for key, names in columns.items() for name in (key, *names)}
    text = _decode(data, file)
    found = _find_header(text, lambda row, _: len({known.get(heading(c), "") for c in row} - {""}))
    wanted = ", ".join(required or columns)
    if found is None:
        raise _error(file, None, "No row names the columns.", f"Start with a header: {wanted}.")
    separator, header = found
    positions: dict[str, int] = {}
    for index, cell in enumerate(header.cells):
        key = known.get(heading(cell))
        if key is not None and positions.setdefault(key, index) != index:
            message = f"The columns '{header[positions[key]]}' and '{cell}' both give the {key}."
            raise _error(file, header.number, message, "Remove or rename one.")
    if missing := [key for key in required if key not in positions]:
        message = f"The header lacks the column {' and '.join(map(repr, missing))}."
        raise _error(file, header.number, message, f"It needs: {wanted}.")
    return _sheet(data, text, file, separator, header.number, positions)


def read_unnamed_sheet(
    data: bytes, file: str, fit: Callable[[Sequence[str], Sequence[str]], int]
) -> Sheet | None:
    """Read a table whose header is the row that `fit` rates highest, given it and the next."""
    text = _decode(data, file)
    found = _find_header(text, fit)
    return found and _sheet(data, text, file, found[0], found[1].number, {})


def heading(text: str) -> str:
    """A name as it is compared: `E-mail Address` and `email_address` are one."""
    return re.sub(r"[\W_]", "", text.casefold())


def parse_number(text: str) -> float:
    """A number with a decimal point or comma; the ValueError is fit to show."""
    number = text.strip().replace("−", "-")
    if re.fullmatch(r"[+-]?[1-9]\d{0,2}[.,]\d{3}", number):
        raise ValueError(f"'{text}' could mean thousands or decimals; use two decimals at most.")
    if not re.fullmatch(r"[+-]?(\d{1,9}([.,]\d*)?|[.,]\d+)", number):
        raise ValueError(f"'{text}' is not a number.")
    return float(number.replace(",", "."))


def write_sheet(rows: Iterable[Iterable[str | float | None]], *, bom: bool = True) -> bytes:
    """CSV in which no text can run as a formula. Excel needs the BOM to read it as UTF-8."""
    buffer = io.StringIO()
    csv.writer(buffer).writerows(map(_cell, row) for row in rows)
    return buffer.getvalue().encode("utf-8-sig" if bom else "utf-8", "replace")


def _cell(value: str | float | None) -> str:
    if isinstance(value, str):
        return _TO_GUARD.sub(r"\1'", value)
    return "" if value is None else f"{value:.15g}"


def _error(file: str, row: int | None, message: str, remedy: str) -> ProblemError:
    return ProblemError([Flaw(file, row, message, remedy)])


def _decode(data: bytes, file: str) -> str:
    if len(data) > MAX_BYTES:
        raise _error(file, None, f"The file is larger than {MAX_BYTES // 10**6} MB.", "")
    if data.startswith(_WORKBOOK_MAGIC):
        raise _error(file, None, "This is a workbook or a zip, not a CSV file.", _SAVE_AS)
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise _error(file, line, "The text is not UTF-8.", _SAVE_AS) from None
    if "\0" in text:
        raise _error(file, None, "The text is not UTF-8.", _SAVE_AS)
    return text


def _rows(text: str, separator: str, columns: Mapping[str, int], *, strict: bool) -> Iterator[Row]:
    stream = io.StringIO(text, newline="")
    reader = csv.reader(stream, delimiter=separator, skipinitialspace=True, strict=strict)
    start = 0
    for number, record in enumerate(reader, 1):
        cells = tuple(_GUARDED.sub(r"\1", cell).strip() for cell in record)
        yield Row(number, cells, (start, stream.tell()), columns)
        start = stream.tell()


def _find_header(
    text: str, fit: Callable[[Sequence[str], Sequence[str]], int]
) -> tuple[str, Row] | None:
    """The separator and the first of the rows that look most like a header."""
    best, found = 0, None
    for separator in _SEPARATORS:
        rows: list[Row] = []
        with suppress(csv.Error):
            filled = (row for row in _rows(text, separator, {}, strict=False) if any(row.cells))
            rows.extend(islice(filled, _HEADER_WITHIN_ROWS))
        for index, row in enumerate(rows, 1):
            if (score := fit(row.cells, rows[index].cells if index < len(rows) else ())) > best:
                best, found = score, (separator, row)
    return found


def _sheet(
    data: bytes, text: str, file: str, separator: str, header_row: int, columns: Mapping[str, int]
) -> Sheet:
    rows: list[Row] = []
    try:
        rows.extend(_rows(text, separator, columns, strict=True))
    except csv.Error:
        message = "A quotation mark is left open, or text follows a closing one."
        raise _error(file, len(rows) + 1, message, 'Write a mark inside a cell as "".') from None
    header = rows[header_row - 1]
    body = tuple(row for row in rows[header_row:] if any(row.cells) and row.cells != header.cells)
    sheet = Sheet(file, separator, header, body, text, data.startswith(codecs.BOM_UTF8))
    width = max(index for index, cell in enumerate(header.cells, 1) if cell)
    remedy = f"Name every column, and put quotation marks around a cell that holds {separator!r}."
    if flaws := [
        sheet.flaw(row, "The row has more cells than the header.", remedy)
        for row in body
        if any(row.cells[width:])
    ]:
        raise ProblemError(flaws)
    return sheet
