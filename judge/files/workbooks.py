"""Excel's .xlsx files, read and filled in by openpyxl, under limits."""

import io
import re
import warnings
import zipfile
from collections.abc import Mapping
from typing import Any

from judge.core.messages import Message

MAX_UNPACKED_BYTES = 30_000_000
MAX_CELLS = 2_000_000
# Excel keeps this many digits of a number, so a longer id is already damaged.
_DIGITS = 15

Cells = list[tuple[str, ...]]


class WorkbookError(Exception):
    def __init__(self, message: Message) -> None:
        super().__init__(message)
        self.message = message


def is_workbook(data: bytes) -> bool:
    """Whether it starts as a zip (.xlsx, .ods) or as an older Office file (.xls) does."""
    return data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def read_workbook(data: bytes) -> dict[str, Cells]:
    """The rows of each visible sheet, by its title, with every cell as text."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = archive.infolist()
        # zipfile stops at the declared size, but only for these two methods.
        if any(m.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for m in members):
            raise WorkbookError(Message("sheets.unreadable_workbook"))
        if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
            raise _too_large()
        with warnings.catch_warnings(action="ignore"):
            return _visible_sheets(data)
    except WorkbookError:
        raise
    except Exception as error:
        # openpyxl passes on whatever its zip and XML readers raise.
        raise WorkbookError(Message("sheets.unreadable_workbook")) from error


def fill_workbook(data: bytes, title: str, cells: Mapping[int, Mapping[int, str | float]]) -> bytes:
    """The workbook with new values in one sheet, by row number and position."""
    import openpyxl

    with warnings.catch_warnings(action="ignore"):
        book = openpyxl.load_workbook(io.BytesIO(data), rich_text=True)
    for number, values in cells.items():
        for index, value in values.items():
            cell = book[title].cell(number, index + 1, value)
            if isinstance(value, str):
                cell.data_type = "s"  # Not a formula, whatever it starts with.
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()


def _visible_sheets(data: bytes) -> dict[str, Cells]:
    import openpyxl

    book: Any = openpyxl.load_workbook(
        io.BytesIO(data), read_only=True, data_only=True, keep_links=False
    )
    sheets: dict[str, Cells] = {}
    count = 0
    for sheet in book.worksheets:
        if sheet.sheet_state == "visible":
            # Some programs state a wrong size, which would cut the table short.
            sheet.reset_dimensions()
            rows = sheets[sheet.title] = []
            for row in sheet.iter_rows():
                count += len(row) or 1
                if count > MAX_CELLS:
                    raise _too_large()
                rows.append(tuple(map(_text, row)))
    return sheets


def _text(cell: Any) -> str:
    """About what Excel would write to a CSV file, but with no digit rounded away."""
    value = cell.value
    if isinstance(value, bool) or not isinstance(value, int | float):
        return "" if value is None else str(value).strip()
    if cell.number_format.endswith("%"):
        return f"{value * 100:g}%"
    text = f"{value:.{_DIGITS}g}"
    return text.zfill(len(cell.number_format)) if re.fullmatch("0+", cell.number_format) else text


def _too_large() -> WorkbookError:
    megabytes = MAX_UNPACKED_BYTES // 10**6
    return WorkbookError(Message("sheets.workbook_too_large", cells=MAX_CELLS, megabytes=megabytes))
