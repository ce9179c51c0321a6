"""Tables in CSV and .xlsx files: read as people save them, written so that text stays text."""

import csv
import io
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import PurePath

from judge.core.errors import Flaw, ProblemError
from judge.core.messages import NO_MESSAGE, Message, sentences
from judge.files.headings import heading
from judge.files.text import Decoded, EncodingError, decode
from judge.files.workbooks import WorkbookError, fill_workbook, is_workbook, read_workbook

MAX_BYTES = 20_000_000
_SEPARATORS = ",;\t|"
_HEADER_WITHIN_ROWS = 30
# A spreadsheet set to semicolons starts a new cell after each, whatever the file intends.
_FORMULA = r"(?=\s*[=+\-@＝＋－＠])"
_TO_GUARD = re.compile(rf"(^|;){_FORMULA}")
_GUARDED = re.compile(rf"(^|;)'{_FORMULA}")

HeaderScore = Callable[[Sequence[str], Sequence[str]], int]
"""Given a row and the next one: how much the first looks like the header. 0 is not at all."""
NewCells = Mapping[int, Mapping[int, str | float]]
"""Values by row number and position."""


@dataclass(frozen=True)
class Row:
    number: int
    """As a spreadsheet counts, from 1."""
    cells: tuple[str, ...]
    """Without the spaces around them."""
    span: tuple[int, int] = field(default=(0, 0), repr=False)
    """Where the row is in the text of a CSV file."""
    columns: Mapping[str, int] = field(default_factory=dict, repr=False)

    def __getitem__(self, column: str | int) -> str:
        """A cell by column name or position; empty where the sheet or the row lacks it."""
        index = column if isinstance(column, int) else self.columns.get(column, len(self.cells))
        return self.cells[index] if index < len(self.cells) else ""


@dataclass(frozen=True)
class _Csv:
    decoded: Decoded
    separator: str


@dataclass(frozen=True)
class _Worksheet:
    title: str


@dataclass(frozen=True)
class Sheet:
    file: str
    header: Row
    rows: tuple[Row, ...]
    """Those below the header that are not empty."""
    data: bytes = field(repr=False)
    source: _Csv | _Worksheet = field(repr=False)

    @property
    def columns(self) -> Mapping[str, int]:
        return self.header.columns

    @property
    def suffix(self) -> str:
        return ".csv" if isinstance(self.source, _Csv) else ".xlsx"

    @property
    def encoding(self) -> str:
        """Empty for a workbook, which needs none."""
        return self.source.decoded.encoding if isinstance(self.source, _Csv) else ""

    @property
    def encoding_is_guessed(self) -> bool:
        return isinstance(self.source, _Csv) and self.source.decoded.guessed

    @property
    def encoding_notes(self) -> tuple[Message, ...]:
        """For the command line: which encoding was read, unless it is UTF-8."""
        if self.encoding in ("", "UTF-8"):
            return ()
        code = "sheets.read_as_guess" if self.encoding_is_guessed else "sheets.read_as"
        return (Message(code, file=PurePath(self.file).name, encoding=self.encoding),)

    def flaw(self, row: Row, message: Message, remedy: Message = NO_MESSAGE) -> Flaw:
        return Flaw(self.file, row.number, message, remedy)

    def filled(self, cells: NewCells, decimal_mark: str = ".") -> bytes:
        """The file with new cells. In a CSV file, no other byte changes."""
        if isinstance(self.source, _Worksheet):
            return fill_workbook(self.data, self.source.title, cells)
        decoded, separator = self.source.decoded, self.source.separator
        # The other bytes are copied, because Shift-JIS and Big5 have two codes for some characters.
        old = io.BytesIO(self.data)
        pieces, done = [old.read(len(decoded.bom))], 0
        for row in (row for row in self.rows if row.number in cells):
            for start, end, new in _edits(decoded.text, row, separator, cells, decimal_mark):
                pieces.append(old.read(len(decoded.text[done:start].encode(decoded.codec))))
                old.read(len(decoded.text[start:end].encode(decoded.codec)))
                pieces.append(new.encode(decoded.codec))
                done = end
        return b"".join([*pieces, old.read()])


def _edits(
    text: str, row: Row, separator: str, cells: NewCells, decimal_mark: str
) -> Iterator[tuple[int, int, str]]:
    """For each new cell of a row, from the left: the part of the text to replace, and with what."""
    start, end = row.span
    record, escaped = text[start:end].rstrip("\r\n"), re.escape(separator)
    old = list(re.finditer(rf'( *"(?:[^"]|"")*"|[^{escaped}]*){escaped}', record + separator))
    last = len(old) - 1
    for index, value in sorted(cells[row.number].items()):
        new = value if isinstance(value, str) else _cell(value).replace(".", decimal_mark)
        was_quoted = index < len(old) and old[index][1].startswith('"')
        if was_quoted or re.search(rf'["\r\n{escaped}]', new):
            new = '"' + new.replace('"', '""') + '"'
        if index < len(old):
            yield start + old[index].start(1), start + old[index].end(1), new
        else:
            yield start + len(record), start + len(record), separator * (index - last) + new
            last = index


def read_sheet(
    data: bytes,
    file: str,
    columns: Mapping[str, Collection[str]],
    required: Collection[str] = (),
    encoding: str | None = None,
) -> Sheet:
    """Read a table whose `columns` may each go by other names: `{"email": ["mail"]}`.

    Letter case, spaces and punctuation in the header do not matter, and other columns are kept.
    """
    known = {heading(name): key for key, names in columns.items() for name in (key, *names)}

    def known_headings(cells: Sequence[str], _below: Sequence[str]) -> int:
        return len({known.get(heading(cell)) for cell in cells} - {None})

    sheet = find_table(data, file, known_headings, encoding)
    wanted = list(required or columns)
    if sheet is None:
        message = Message("sheets.no_header", columns=wanted)
        raise _error(file, None, sentences(message, _encoding_hint(data, encoding)))
    header = sheet.header
    positions: dict[str, int] = {}
    for index, cell in enumerate(header.cells):
        key = known.get(heading(cell))
        if key is not None and positions.setdefault(key, index) != index:
            first = header[positions[key]]
            message = Message("sheets.column_twice", first=first, second=cell, column=key)
            raise _error(file, header.number, message)
    if missing := [repr(key) for key in required if key not in positions]:
        message = Message("sheets.column_missing", missing=missing, columns=wanted)
        raise _error(file, header.number, message)
    rows = tuple(replace(row, columns=positions) for row in sheet.rows)
    return replace(sheet, header=replace(header, columns=positions), rows=rows)


def find_table(
    data: bytes, file: str, score: HeaderScore, encoding: str | None = None
) -> Sheet | None:
    """The table under the row that `score` rates highest, or None if it rates every row 0."""
    if len(data) > MAX_BYTES:
        raise _error(file, None, Message("sheets.too_large", megabytes=MAX_BYTES // 10**6))
    try:
        if is_workbook(data):
            return _workbook_table(data, file, score)
        return _csv_table(data, file, score, decode(data, encoding))
    except WorkbookError as error:
        raise _error(file, None, error.message) from None
    except EncodingError as error:
        raise _error(file, error.line, error.message) from None


def parse_number(text: str) -> float:
    """A number with a decimal point or comma. A ValueError holds a Message."""
    number = text.strip().replace("−", "-")
    if re.fullmatch(r"[+-]?[1-9]\d{0,2}[.,]\d{3}", number):
        raise ValueError(Message("sheets.thousands_or_decimals", text=text))
    if not re.fullmatch(r"[+-]?(\d{1,9}([.,]\d*)?|[.,]\d+)", number):
        raise ValueError(Message("sheets.not_a_number", text=text))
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


def _error(file: str, row: int | None, message: Message) -> ProblemError:
    return ProblemError([Flaw(file, row, message)])


def _encoding_hint(data: bytes, encoding: str | None) -> Message:
    """In the wrong encoding, a heading such as 学号 is not recognised."""
    used = "" if is_workbook(data) else decode(data, encoding).encoding
    return NO_MESSAGE if used in ("", "UTF-8") else Message("sheets.wrong_encoding", encoding=used)


def _workbook_table(data: bytes, file: str, score: HeaderScore) -> Sheet | None:
    tables = []
    for title, records in read_workbook(data).items():
        rows = [Row(n, _unguarded(cells)) for n, cells in enumerate(records, 1) if any(cells)]
        points, header = _likeliest_header(rows, score)
        if header:
            sheet = Sheet(file, header, _body(rows, header), data, _Worksheet(title))
            tables.append(((points, bool(sheet.rows)), title, sheet))
    highest = max((rank for rank, _, _ in tables), default=None)
    best = {title: sheet for rank, title, sheet in tables if rank == highest}
    if len(best) > 1:
        raise _error(file, None, Message("sheets.several_sheets", titles=list(map(repr, best))))
    return next(iter(best.values()), None)


def _csv_table(data: bytes, file: str, score: HeaderScore, decoded: Decoded) -> Sheet | None:
    headers = {
        separator: _likeliest_header(_csv_rows(decoded.text, separator, strict=False), score)
        for separator in _SEPARATORS
    }
    separator = max(headers, key=lambda separator: headers[separator][0])
    header = headers[separator][1]
    if header is None:
        return None
    rows: list[Row] = []
    try:
        rows.extend(_csv_rows(decoded.text, separator, strict=True))
    except csv.Error:
        raise _error(file, len(rows) + 1, Message("sheets.open_quote")) from None
    sheet = Sheet(file, header, _body(rows, header), data, _Csv(decoded, separator))
    width = max(index for index, cell in enumerate(header.cells, 1) if cell)
    message = Message("sheets.row_too_long", separator=repr(separator))
    if flaws := [sheet.flaw(row, message) for row in sheet.rows if any(row.cells[width:])]:
        raise ProblemError(flaws)
    return sheet


def _csv_rows(text: str, separator: str, *, strict: bool) -> Iterator[Row]:
    stream = io.StringIO(text, newline="")
    reader = csv.reader(stream, delimiter=separator, skipinitialspace=True, strict=strict)
    start = 0
    for number, record in enumerate(reader, 1):
        yield Row(number, _unguarded(record), (start, stream.tell()))
        start = stream.tell()


def _unguarded(cells: Iterable[str]) -> tuple[str, ...]:
    """Without the apostrophe that `write_sheet` puts before what looks like a formula."""
    return tuple((_GUARDED.sub(r"\1", cell) if "'" in cell else cell).strip() for cell in cells)


def _likeliest_header(rows: Iterable[Row], score: HeaderScore) -> tuple[int, Row | None]:
    """The highest score among the first rows, and the first row that has it."""
    top: list[Row] = []
    with suppress(csv.Error):
        top.extend(islice((row for row in rows if any(row.cells)), _HEADER_WITHIN_ROWS))
    best, found = 0, None
    for index, row in enumerate(top, 1):
        if (points := score(row.cells, top[index].cells if index < len(top) else ())) > best:
            best, found = points, row
    return best, found


def _body(rows: Iterable[Row], header: Row) -> tuple[Row, ...]:
    below = (row for row in rows if row.number > header.number)
    return tuple(row for row in below if any(row.cells) and row.cells != header.cells)
