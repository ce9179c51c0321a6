import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judge.core.errors import ProblemError
from judge.files.sheets import parse_number, read_sheet, write_sheet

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
        ("name,email\n学生,a\n".encode("gbk"), "roster.csv:2: The text is not UTF-8"),
        ("name,email\n".encode("utf-16"), "not UTF-8"),
        ("name,email\n".encode("utf-16-le"), "not UTF-8"),
        (b"PK\x03\x04\x14\x00", "workbook"),
        (b"", "No row names the columns"),
        (b"a,b\nc,d\n", "No row names the columns"),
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
