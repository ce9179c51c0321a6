import io

import openpyxl
import pytest

from judge.classroom.gradebook import fill_gradebook, late_students, read_gradebook
from judge.classroom.students import Layout, Student, find_students
from judge.core.errors import ProblemError
from tests.files.workbooks import workbook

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
CANVAS_CLASS = find_students(
    ["onestudent_11_1_x.py", "onestudent_12_2_x.py", "学生三_13_3_x.py", "z_99_4_x.py"]
).students
MOODLE_CLASS = find_students([f"Student 1_{n}_assignsubmission_file/x.py" for n in (7, 8)]).students


def fill(text, students, column="", scores=(87.5, 0, 50, 60)):
    book = read_gradebook(text.encode(), "book.csv", column, ["Queens"])
    filled = fill_gradebook(
        book, students, dict(zip((s.name for s in students), scores, strict=False))
    )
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
        "z_99 is not filled in: no row matches.",
        "onestudent_12: 0 replaces 12.00.",
        "学生三_13 is not filled in: excused (EX).",
        "Row 7 (Four, Student) has no submission; it is unchanged.",
    )


def test_a_student_whom_the_judge_failed_keeps_their_cell():
    text, remarks = fill(CANVAS.format("", "12"), CANVAS_CLASS, scores=[1])
    assert text == CANVAS.format("1", "12")
    assert "onestudent_12 is not filled in: the judge failed to grade the work." in remarks


@pytest.mark.parametrize("column", ["essay", "7", "Essay (7)"])
def test_the_column_can_be_named(column):
    assert "11,001,s1,A,87.5,,95.00" in fill(CANVAS.format("", ""), CANVAS_CLASS, column)[0]


def test_a_plain_folder_is_matched_exactly_or_not_at_all():
    students = find_students(
        ["004.py", "One, Student.py", "s3.py", "Stud.py", "学生三.py"]
    ).students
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
    students = find_students(["Group A_7_assignsubmission_file/x.py"]).students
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
    students = find_students(["Participant_7_assignsubmission_file/x.py"]).students
    book = "Identifier,Status,Grade,Maximum grade\nParticipant 7,Submitted,{},100.00\n"
    assert fill(book.format(""), students)[0] == book.format("87.5")


def test_moodle_tells_who_was_late_in_the_worksheet():
    book = read_gradebook(MOODLE.format("", "").encode(), "book.csv")
    assert late_students(book, MOODLE_CLASS) == {"Student 1_8"}


@pytest.mark.parametrize(
    ("text", "column", "message"),
    [
        (CANVAS.replace("Queens", "Lab"), "", r"--column: 'Essay \(7\)', 'Lab \(8\)'\.$"),
        (CANVAS, "Current Score", "Cannot tell which column"),
        (CANVAS.replace("Section", "Group"), "", "no Section column"),
        (MOODLE.replace("Maximum Grade", "Scale").replace("100.00", "Pass"), "", "on a scale"),
        ("name,mark\na,1\n", "", "not a gradebook of Canvas, Moodle"),
    ],
)
def test_what_cannot_be_filled_in_says_why(text, column, message):
    with pytest.raises(ProblemError, match=message):
        fill(text.format("", ""), [], column)


def grades(text, students, scores=(10, 20, 30, 40)):
    """The grade column after filling in, and the remarks."""
    data, remarks = fill(text, students, scores=scores)
    book = read_gradebook(data.encode(), "book.csv", "", ["Queens"])
    return [person.row[book.grade_column] for person in book.people], remarks


def folders(*names):
    students = find_students([f"{name}_assignsubmission_file/x.py" for name in names]).students
    return sorted(students, key=lambda student: names.index(student.name))


HEADERS = [
    "Identifier,Full name,Email address,Status,Group,Grade,Maximum grade",
    "ID,Vollständiger Name,E-Mail-Adresse,Status,Gruppe,Bewertung,Bestwertung",
    "Identifiant,Nom complet,Adresse de courriel,Statut,Groupe,Note,Note maximale",
    "识别码,全名,电子邮件,状态,小组,成绩,最高成绩",
    "Tunniste,Koko nimi,Osoite,Tila,Ryhmä,Arvosana,Enintään",
]


def worksheet(*groups, header=HEADERS[0]):
    rows = (
        f"Participant {n},Student {'ABCDEF'[n - 1]},s{n}@example.org,Submitted,{group},,100.00"
        for n, group in enumerate(groups, 1)
    )
    return "\n".join([header, *rows])


@pytest.mark.parametrize("header", HEADERS)
def test_every_member_gets_the_grade_of_the_group_whatever_its_id(header):
    book = worksheet("Team 12", "Team 21", "Team 12", "Team 21", "Team 3", header=header)
    filled, remarks = grades(book, folders("Team 12_2", "Team 21_1", "Team 4_5"))
    assert filled == ["10", "20", "10", "20", ""]
    assert [each.code for each in remarks] == ["gradebook.no_such_group", "gradebook.no_submission"]


@pytest.mark.parametrize("header", HEADERS)
def test_before_moodle_4_1_each_member_has_a_folder(header):
    book = worksheet("Red-1", "Red-1", "Blue", header=header)
    students = folders("Red-1-Student A_1", "Red-1-Student B_2", "Blue-Student C_3")
    assert grades(book, students, (10, 10, 30)) == (["10", "10", "30"], ())


def test_group_names_as_moodle_changes_them_for_a_folder():
    book = worksheet("R&D", "lab_1/2", "Default group", "Student A", "Ann's: 1.1", "Ann's: 11")
    students = folders("Ramp;D_9", "lab 12_8", "Default group", "Student A_1", "Anns 1.1_6")
    assert grades(book, students, (1, 2, 3, 4, 5))[0] == ["1", "2", "3", "4", "5", ""]


def test_groups_that_cannot_be_told_apart_get_nothing():
    book = worksheet("A/B", "AB", "Twins", "Twins", "red", "Red")
    filled, remarks = grades(book, folders("AB_1", "Twins_2", "Twins_3", "Red_5"))
    assert filled == ["", "", "", "", "", "40"]
    assert remarks[0] == "AB_1 is not filled in: the groups A/B and AB match equally."


def test_a_plain_folder_may_be_named_after_groups():
    students = find_students(["Blue.py", "Red.py"]).students
    assert grades(worksheet("Red", "Blue", "Red"), students)[0] == ["20", "10", "20"]


@pytest.mark.parametrize(
    ("header", "status"),
    list(
        zip(HEADERS, ["1 day late", "1 Tag zu spät", "En retard de 1 jour", "迟1天"], strict=False)
    ),
)
def test_a_late_group_is_noted_in_each_language(header, status):
    text = worksheet("Red", "Blue", header=header).replace("Submitted", status, 1)
    book = read_gradebook(text.encode(), "book.csv")
    assert late_students(book, folders("Red_5", "Blue_6")) == {"Red_5"}


def test_a_canvas_group_fills_the_row_of_the_member_on_its_files():
    students = find_students(["team12_11_501_x.py"]).students
    filled, remarks = grades(CANVAS.format("", ""), students)
    assert (filled, remarks[0].code) == (["10", "", "EX", ""], "gradebook.canvas_group")


def test_a_number_that_ends_a_canvas_groups_name_is_never_a_students_id():
    misread = Student("team_12", {"501_x.py": "team_12_11_501_x.py"}, Layout.CANVAS, "team", "12")
    assert grades(CANVAS.format("", ""), [misread])[0] == ["", "", "EX", ""]
    # The other way round: user 14 uploaded 2026_x.py as attachment 11.
    misread = Student("fourstudent_14_11", {}, Layout.CANVAS, "fourstudent_14", "11")
    assert grades(CANVAS.format("", ""), [misread])[0] == ["", "", "EX", ""]


BLACKBOARD = """\
"Last Name"\t"First Name"\t"Username"\t"Student ID"\t"Total [Total Pts: up to 60 Score] |1"\t\
"Lab [Total Pts: 50 Score] |2"
"A"\t"Student"\t"s1"\t"0071"\t""\t"Needs Grading"
"B"\t"Student"\t"s2"\t"0072"\t""\t""
"""
BRIGHTSPACE = """\
OrgDefinedId,Last Name,First Name,Email,Queens Points Grade <Numeric MaxPoints:50 Weight:5>,\
Essay Points Grade <Numeric MaxPoints:9>,End-of-Line Indicator
#0071,A,Student,a@example.org,,,#
#0072,B,Student,b@example.org,,,#
#0073,B,Student,c@example.org,,,#
"""


def test_blackboard_is_matched_by_username():
    students = [Student(name, {}, Layout.BLACKBOARD, id=name) for name in ("S2", "s1")]
    assert grades(BLACKBOARD, students) == (["20", "10"], ())
    assert read_gradebook(BLACKBOARD.encode("utf-16"), "gc.xls").max_score == 50


def test_brightspace_is_matched_by_name_and_never_by_the_folders_number():
    students = [
        Student(f"{person}_{id}", {}, Layout.BRIGHTSPACE, person, id)
        for person, id in [("Student A", "72"), ("Student B", "71")]
    ]
    filled, remarks = grades(BRIGHTSPACE, students)
    assert (filled, remarks[0].code) == (["10", "", ""], "gradebook.several_rows")


def test_gradescope_is_matched_by_student_number_or_address_in_any_gradebook():
    def student(person, id="", email=""):
        return Student(person + id + email, {}, Layout.GRADESCOPE, person, id, email=email)

    students = [student("X", "73"), student("Y", email="B@example.org"), student("Student A", "9")]
    assert grades(BRIGHTSPACE, students)[0] == ["", "20", "10"]
    # 11 is Canvas's own id of the first row, and nobody's student number.
    students = [student("X", "11"), student("Y", "002")]
    assert grades(CANVAS.format("", ""), students)[0] == ["", "20", "EX", ""]


def test_a_workbook_stays_a_workbook():
    rows = [
        ["Student", "ID", "Section", "Queens (8)", "Twice"],
        ["Points Possible", None, None, 100],
        ["One, Student", 11, "A", None, "=D3*2"],
    ]
    book = read_gradebook(workbook(Notes=[["Mine"]], Grades=rows), "book.xlsx")
    filled = fill_gradebook(book, CANVAS_CLASS, {"onestudent_11": 87.5})
    saved = openpyxl.load_workbook(io.BytesIO(filled.data))
    assert (book.sheet.suffix, book.max_score, saved["Notes"]["A1"].value) == (".xlsx", 100, "Mine")
    assert list(saved["Grades"].values)[2] == ("One, Student", 11, "A", 87.5, "=D3*2")


@pytest.mark.parametrize(
    "text",
    [
        "Queens (8),Section,ID,Student\n1.00E+02,,,Points Possible\n5,A,11,A",
        "Student,ID,Section,Queens (8)\nMögliche Punkte,,,100\nA,11,A,5\nTotal,,,5",
        "Student,ID,Section,Queens (8)\nA,11,A,5\nPoints Possible,,,100",
    ],
)
def test_canvas_gives_its_maximum_in_any_order_and_language(text):
    book = read_gradebook(text.encode(), "book.csv")
    assert (book.max_score, [person.system_id for person in book.people]) == (100, ["11"])
