import io

import openpyxl


def workbook(formats=(), hidden=(), **sheets):
    """An .xlsx file with rows for each sheet's title, and number formats by cell of the first."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title in hidden else "visible"
        for row in rows:
            sheet.append(row)
    for cell, number_format in dict(formats).items():
        book.worksheets[0][cell].number_format = number_format
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()
