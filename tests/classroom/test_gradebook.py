import pytest

from judge.classroom.gradebook import read_gradebook
from judge.classroom.students import call_roll
from judge.core.errors import ProblemError

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Essay (7),Queens (8),Current Score,Final Score (2026)
,,,,,,Manual Posting,,
    Points Possible,,,,,10.00,100.00,(read only),(read only)
"One, Student",11,001,s1,A,9.50,{},95.00,95.00
"One, Student",12,002,s2,A,,{},,
学生三,13,003,s3,B,,EX,,
"Four, Student",14,004,s4,B,,,,
"""
MOODLE = """\
\ufeffIdentifier,"Full name","Email address",Status,Grade,"Maximum Grade","Grade can be changed",\
"Last modified (submission)","Last modified (grade)","Feedback comments"
"Participant 7","Student 1",s1@example.org,"Submitted for grading",{},100.00,Yes,\
"Monday, 2 March 2026, 9:00 AM",-,"Two
lines"
"Participant 8","Student 1",s2@example.org,"Submitted for grading - 1 hour late",{},100.00,Yes,-,-,
"""
CANVAS_CLASS = call_roll(["a_11_1_x.py", "a_12_2_x.py", "b_13_3_x.py", "c_99_4_x.py"]).students
MOODLE_CLASS = call_roll([f"Student 1_{n}_assignsubmission_file/x.py" for n in (7, 8)]).students


def fill(text, students, column="", scores=(87.5, 0, 50, 60)):
    book = read_gradebook(text.encode(), "book.csv", column, ["Queens"])
    filled = book.fill(students, dict(zip((s.name for s in students), scores, strict=False)))
    return filled.data.decode(), filled.remarks


def semicolons(text):
    text = text.replace(",", ";").replace("; ", ", ")
    return text.replace(".00", ",00").replace(".50", ",50").replace(".5", ",5")


SAVED = [
    str,
    semicolons,
    str.upper,
    lambda text: text.replace("\n", "\r\n"),
    lambda text: "Exported grades\n\n" + text.removeprefix("\ufeff") + "\n,,,\n",
]


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize(("book", "students"), [(CANVAS, CANVAS_CLASS), (MOODLE, MOODLE_CLASS)])
def test_the_grades_go_in_and_nothing_else_changes(book, students, saved):
    assert fill(saved(book.format("", "")), students)[0] == saved(book.format("87.5", "0"))


def test_the_decimal_comma_is_kept_when_a_spreadsheet_drops_the_zeros():
    book = semicolons(CANVAS).replace(",00", "")
    assert fill(book.format("", ""), CANVAS_CLASS)[0] == book.format("87,5", "0")


def test_all_that_is_not_plainly_filled_in_is_listed():
    assert fill(CANVAS.format("87.50", "12.00"), CANVAS_CLASS)[1] == (
        "c_99 is not filled in: no row matches.",
        "a_12: 0 replaces 12.00.",
        "b_13 is not filled in: excused (EX).",
        "Row 7 (Four, Student) has no submission; it is unchanged.",
    )


def test_a_student_whom_the_judge_failed_keeps_their_cell():
    text, remarks = fill(CANVAS.format("", "12"), CANVAS_CLASS, scores=[1])
    assert text == CANVAS.format("1", "12")
    assert "a_12 is not filled in: the judge failed to grade the work." in remarks


@pytest.mark.parametrize("column", ["essay", "7", "Essay (7)"])
def test_the_column_can_be_named(column):
    assert "11,001,s1,A,87.5,,95.00" in fill(CANVAS.format("", ""), CANVAS_CLASS, column)[0]


def test_a_plain_folder_is_matched_exactly_or_not_at_all():
    students = call_roll(["004.py", "One, Student.py", "s3.py", "Stud.py", "学生三.py"]).students
    text, remarks = fill(CANVAS.format("", ""), students, scores=[1, 2, 3, 4, 5])
    assert text == CANVAS.format("", "").replace("s4,B,,", "s4,B,,1")
    assert remarks[:4] == (
        "One, Student is not filled in: rows 4 and 5 match equally.",
        "s3 is not filled in: row 6 fits another too.",
        "Stud is not filled in: no row matches.",
        "学生三 is not filled in: row 6 fits another too.",
    )


def test_a_worksheet_in_another_language():
    book = "编号,全名,学号,状态,成绩,最高分,可以更改成绩,最后修改\n"
    book += "参与者7,Student 1,2026001,已提交,{},100.00,是,-\n"
    book += "参与者8,Student 1,2026002,已提交,{},100.00,是,-\n"
    assert fill(book.format("", "3"), MOODLE_CLASS)[0] == book.format("87.5", "0")


def test_a_moodle_group_is_not_taken_for_the_participant_with_its_id():
    students = call_roll(["Group A_7_assignsubmission_file/x.py"]).students
    text, remarks = fill(MOODLE.format("", ""), students)
    assert text == MOODLE.format("", "")
    assert remarks[0] == "Group A_7 is not filled in: row 2 has another name."


def test_a_name_that_changed_since_the_download_still_matches_by_id():
    book = MOODLE.replace('"Student 1",s2', '"Student 2",s2')
    assert fill(book.format("", ""), MOODLE_CLASS)[0] == book.format("87.5", "0")


def test_ids_that_a_spreadsheet_turned_into_decimals_still_match():
    book = CANVAS.replace(",11,", ",11.0,")
    assert fill(book.format("", ""), CANVAS_CLASS)[0] == book.format("87.5", "0")


def test_blind_marking_in_moodle():
    students = call_roll(["Participant_7_assignsubmission_file/x.py"]).students
    book = "Identifier,Status,Grade,Maximum grade\nParticipant 7,Submitted,{},100.00\n"
    assert fill(book.format(""), students)[0] == book.format("87.5")


def test_moodle_tells_who_was_late_in_the_worksheet():
    book = read_gradebook(MOODLE.format("", "").encode(), "book.csv")
    assert book.late(MOODLE_CLASS) == {"Student 1_8"}


@pytest.mark.parametrize(
    ("text", "column", "message"),
    [
        (CANVAS.replace("Queens", "Lab"), "", r"--column: 'Essay \(7\)', 'Lab \(8\)'\.$"),
        (CANVAS, "Current Score", "Cannot tell which column"),
        (CANVAS.replace("Section", "Group"), "", "no Section column"),
        (MOODLE.replace("Maximum Grade", "Scale").replace("100.00", "Pass"), "", "on a scale"),
        ("name,mark\na,1\n", "", "neither a Canvas gradebook nor a Moodle"),
    ],
)
def test_what_cannot_be_filled_in_says_why(text, column, message):
    with pytest.raises(ProblemError, match=message):
        fill(text.format("", ""), [], column)
