import csv
import io
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judge.core.errors import ProblemError
from judge.files import workbooks
from judge.files.sheets import parse_number, read_sheet, write_sheet
from tests.files.workbooks import workbook

COLUMNS = {"name": ["full name"], "email": ["email address"], "points": []}


def read(text):
    data = text if isinstance(text, bytes) else text.encode()
    return read_sheet(data, "roster.csv", COLUMNS, required=["name", "email"])


@pytest.mark.parametrize(
    "text",
    [
        'name,email\n"One, Student",a@x\n学生二,b@x\n',
        '\ufeffname,email\r\n"One, Student",a@x\r\n学生二,b@x',
        'name,email\r"One, Student",a@x\r学生二,b@x\r',
        "sep=;\nNAME;Email\nOne, Student;a@x\n学生二;b@x\n",
        '"name";"email"\n"One, Student";"a@x"\n"学生二";"b@x"\n',
        "E-mail Address\tFull_Name\na@x\tOne, Student\nb@x\t学生二\n",
        'Roster, autumn\nName\n\n name , email,,\n,,\n "One, Student", a@x \n\n学生二,b@x,,\n',
        'name,email\n"One, Student",a@x\nname,email\n学生二,b@x\n',
    ],
)
def test_every_way_of_saving_reads_the_same(text):
    rows = [(row["name"], row["email"], row["points"]) for row in read(text).rows]
    assert rows == [("One, Student", "a@x", ""), ("学生二", "b@x", "")]


def test_rows_are_numbered_as_a_spreadsheet_shows_them():
    sheet = read('Title\n\nname,email\n"two\nlines",a\n\nb,b\n')
    assert [row.number for row in sheet.rows] == [4, 6]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"\xef\xbb\xbfname,email\n\xff,a\n", "roster.csv:2: The text cannot be read as UTF-8"),
        (b"\xd0\xcf\x11\xe0" + bytes(99), "is not .xlsx"),
        (b"PK\x03\x04\x14\x00", "workbook"),
        (b"", "No row names the columns"),
        (b"a,b\nc,d\n", "No row names the columns"),
        ("学号,姓名\n".encode("gbk"), "read as GBK; if that is wrong"),
        (b"name,section\n", "lacks the column 'email'"),
        (b"name,email,Full name\n", "'name' and 'Full name' both"),
        (b'name,email\na,b\n"c,d\ne,f\n', "roster.csv:3: A quotation mark"),
        (b"name,email,points\na,b,7,5\n", "roster.csv:2: The row has more cells"),
    ],
)
def test_what_cannot_be_read_names_its_cause(data, message):
    with pytest.raises(ProblemError, match=message):
        read(data)


@pytest.mark.parametrize(
    ("text", "value"), [("7", 7), (" 7,5", 7.5), ("7.25", 7.25), ("−2", -2), ("0.125", 0.125)]
)
def test_numbers(text, value):
    assert parse_number(text) == value


@pytest.mark.parametrize(
    "text", ["", "1,234", "1.234", "nan", "inf", "1e3", "5%", "1_0", "9" * 400]
)
def test_doubtful_numbers_are_refused(text):
    with pytest.raises(ValueError, match=r"not a number|could mean"):
        parse_number(text)


def test_text_cannot_become_a_formula_and_numbers_stay_numbers():
    data = write_sheet([["=1+1", " @x", "\t-2", "a;=b", "a-b", -2.5, 40.0, None]], bom=False)
    cells = next(csv.reader(io.StringIO(data.decode())))
    assert cells == ["'=1+1", "' @x", "'\t-2", "a;'=b", "a-b", "-2.5", "40", ""]


cell = st.text('ab学=-;,"\n ', min_size=1).map(str.strip).filter(bool)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.tuples(cell, cell), max_size=4))
def test_what_is_written_reads_back(rows):
    data = write_sheet([("name", "email"), *rows])
    assert data.startswith(b"\xef\xbb\xbf")
    assert [row.cells for row in read(data).rows] == rows


def test_filling_changes_no_other_byte():
    before = '\ufeffTitle\r\nname;email;points\r\n"a;""b""\r\nc"; x ;"1"\r\n\r\nd;y\r\ne;z;3'
    after = '\ufeffTitle\r\nname;email;points\r\n"a;""b""\r\nc"; x ;"7,5"\r\n\r\nd;y;"p;q"\r\ne;z;3'
    assert read(before).filled({3: {2: "7,5"}, 5: {2: "p;q"}}) == after.encode()


@pytest.mark.parametrize(
    ("name", "saved_as", "shown"),
    [
        ("学生丙", "gbk", "GBK"),
        ("Élève Zoë", "cp1252", "Windows-1252"),
        ("学生の名前", "cp932", "Shift-JIS"),
        ("学生丙", "utf-16", "UTF-16"),
        ("学生丙", "utf-16-be", "UTF-16BE"),
    ],
)
def test_a_file_is_read_and_filled_in_its_own_encoding(name, saved_as, shown):
    text = f"name\temail\tpoints\r\n{name}\ta@x\t{{}}\r\n{name}\tb@x\t\r\n"
    sheet = read(text.format("").encode(saved_as))
    assert (sheet.rows[0]["name"], sheet.encoding) == (name, shown)
    assert f"roster.csv was read as {shown}" in sheet.encoding_notes[0]
    assert sheet.filled({2: {2: 7.5}}, ",") == text.format("7,5").encode(saved_as)


def test_a_character_with_two_codes_keeps_the_one_that_it_had():
    tall = b"\xfb\xfc"
    assert tall.decode("cp932").encode("cp932") != tall
    data = b"name,email,points\n" + tall + b",a,\n"
    sheet = read_sheet(data, "roster.csv", COLUMNS, encoding="Shift-JIS")
    assert sheet.filled({2: {2: 1}}) == data.replace(b",a,", b",a,1")


def test_a_workbook_gives_its_cells_as_they_are_shown():
    rows = [
        ["Autumn"],
        [],
        ["Name", "Email", "Points"],
        [202600000001, 7, 0.85],
        [" 学生 ", None, 2.5],
    ]
    data = workbook({"B4": "0000", "C4": "0%"}, ["Old"], List=rows, Old=rows, Notes=[["Name"]])
    assert [(row.number, row.cells) for row in read(data).rows] == [
        (4, ("202600000001", "0007", "85%")),
        (5, ("学生", "", "2.5")),
    ]


def test_a_workbook_with_two_such_tables_is_refused():
    rows = [["name", "email"], ["a", "b"]]
    with pytest.raises(ProblemError, match="sheets 'A' and 'B' each"):
        read(workbook(A=rows, B=rows))


def rewritten(data, change):
    saved = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(saved, "w", 8) as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if "sheet1" in name else old.read(name))
    return saved.getvalue()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda xml: xml + b" " * 100_000, "unpacks to more than"),
        (lambda xml: xml.replace(b'<row r="2"', b'<row r="999999999"'), "more than 500 cells"),
        (lambda xml: xml.replace(b'r="B2"', b'r="XFD2"'), "more than 500 cells"),
        (lambda xml: b'<!DOCTYPE a [<!ENTITY b "c">]>' + xml, "cannot be read"),
        (lambda xml: xml[:-30], "cannot be read"),
    ],
)
def test_a_workbook_past_a_limit_or_damaged_is_refused(change, message, monkeypatch):
    monkeypatch.setattr(workbooks, "MAX_UNPACKED_BYTES", 100_000)
    monkeypatch.setattr(workbooks, "MAX_CELLS", 500)
    data = workbook(A=[["name", "email"], ["a", "b"]])
    assert len(read(rewritten(data, bytes)).rows) == 1
    with pytest.raises(ProblemError, match=message):
        read(rewritten(data, change))
