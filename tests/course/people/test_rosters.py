"""Rosters, as people save them."""

import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile as Upload

from judge.core.errors import ProblemError
from judge.course.models import User
from judge.course.people import rosters
from tests.course.world import Visitor, World
from tests.files.workbooks import workbook

WANTED = [("s01", "Student 1", "01", "A"), ("no", "学生二", "02", "NO")]
SAVED = {
    "clean": "username,name,student id,section\ns01,Student 1,01,A\nno,学生二,02,NO\n",
    "Excel": "\ufeffUser;Name;SID;Section\r\nS01;Student 1;01;A\r\n;;;\r\nNO;学生二;02;NO",
    "titled": (
        "AI, spring\n\nSECTION\tNAME\tLogin\tStudent ID\n"
        "A\t Student  1\t s01 \t01\n\nNO\t学生二\tno\t02\n"
    ),
    "Chinese": "用户名,姓名,学号,班级\nｓ０１,Student 1,０１,A\nno,学生二,02,NO\n",
    "Canvas": (
        "Student,ID,SIS User ID,SIS Login ID,Section,Lab (7)\n,,,,,Manual Posting\n"
        "    Points Possible,,,,,100\nStudent 1,55,01,s01,A,\n学生二,56,02,no,NO,\n"
        f'"Student, Test",57,,{"5f" * 20},A,\n'
    ),
    "Moodle": (
        '"First name","Last name","ID number","Email address",Groups\n'
        "Student,1,01,s01,A\n生二,学,02,no,NO\n"
    ),
    "Brightspace": (
        "OrgDefinedId,Username,Last Name,First Name,Sections,End-of-Line Indicator\n"
        "#01,#s01,1,Student,A,#\n#02,#no,学,生二,NO,#\n"
    ),
    "GBK": "用户名,姓名,学号,班级\r\ns01,Student 1,01,A\r\nno,学生二,02,NO\r\n".encode("gbk"),
    "UTF-16": "user\tname\tsid\tgroup\ns01\tStudent 1\t01\tA\nno\t学生二\t02\tNO".encode("utf-16"),
    "workbook": workbook(
        {"C2": "00"},
        List=[["user", "name", "sid", "group"], ["s01", "Student 1", 1, "A"], WANTED[1]],
    ),
}
SAVED |= {
    header: f"{header}\nStudent,1,01,s01,A\n生二,学,02,no,NO\n"
    for header in [
        "Vorname,Nachname,ID-Nummer,E-Mail-Adresse,Gruppen",
        "Vorname,Name,Matrikelnr.,Anmeldename,Gruppe",
        "Prénom,Nom de famille,Numéro d'identification,Adresse de courriel,Groupes",
        "PRENOM,NOM,Numéro d’étudiant,Courriel,Groupe",
        "Nombre,Apellido(s),Número de ID,Dirección de correo,Grupos",
        "名,姓,学号,电子邮件地址,小组",
    ]
}


def read(text):
    entries = rosters.read(text if isinstance(text, bytes) else text.encode(), "r").entries
    return [(e.username, e.name, e.student_id, e.section) for e in entries]


@pytest.mark.parametrize("text", SAVED.values(), ids=SAVED)
def test_every_way_of_saving_gives_the_same_students(text):
    assert read(text) == WANTED


def test_ids_alone_will_do():
    assert read("学号,姓名\n2021001,学生一\n") == [("2021001", "学生一", "2021001", None)]


def test_every_error_is_listed_by_row():
    text = "email,name,student id\na@x,A,1\n,B,2\nA@X,C,3\nd d,D,4\ne@x,E,2.02E+11\nf@x,F,1\n"
    with pytest.raises(ProblemError) as error:
        read(text)
    assert [(flaw.line, flaw.message[:28]) for flaw in error.value.flaws] == [
        (3, "The email is empty."),
        (4, "Row 2 has the same email, a@"),
        (5, "The email 'd d' cannot be a "),
        (6, "A spreadsheet turned this id"),
        (7, "Row 2 has the same student i"),
    ]


@pytest.mark.parametrize(
    ("data", "why"),
    [
        (b"username,name\ns1,a\0b\n", "holds a zero byte"),
        (b"name\nStudent 1\n", "No column gives a username"),
        (b"username\n", "It lists 0 students"),
        (b"username\n" + b"a\n" * 5001, "from 1 to 5000"),
        (b"username\ngood\nb a d\n", "Row 3"),
        (b"sid\n2021001.0\n", "turned this id into a number"),
        (b"sid,name\n-,\n", "cannot be a username"),
    ],
    ids=["zero", "names", "empty", "long", "half", "float", "dash"],
)
def test_a_bad_file_changes_nothing(world, data, why):
    response = Visitor(world.instructor).send("roster", world.course, file=Upload("r.csv", data))
    assert why in response.text
    assert (response.status_code, User.objects.count()) == (400, 4)


def preview(world, text, **fields):
    file = Upload("roster.csv", text if isinstance(text, bytes) else text.encode())
    page = Visitor(world.instructor).send("roster", world.course, file=file, **fields).text
    return page, re.search(r'name="rows" value="([^"]+)"', page)[1]


def test_a_preview_changes_nothing_and_applying_does_what_it_showed(world):
    world.submit(member=world.classmate)
    text = "username,name\nstudent1,Renamed\nnew,New\nta,Demoted\n"
    page, rows = preview(world, text, remove="on")
    assert "1 to add, 1 to update, 1 to remove" in page
    assert User.objects.count() == 4

    for _ in range(2):
        Visitor(world.instructor).send("roster", world.course, rows=rows)
    assert [(m.name, m.section) for m in world.course.students()] == [("New", ""), ("Renamed", "A")]
    world.ta.refresh_from_db()
    assert (world.ta.name, world.ta.role) == ("Ta", "ta")

    Visitor(world.instructor).send("roster", world.course, rows=preview(world, "user\nstudent2")[1])
    assert world.course.students().get(name="Student2").submissions.count() == 1


def test_a_roster_neither_reads_nor_changes_a_name_in_another_course(world):
    other = World("other")
    User.objects.filter(pk=other.student.user_id).update(name="Private Name")
    page, rows = preview(world, "username\notherstudent1\n")
    Visitor(world.instructor).send("roster", world.course, rows=rows)
    assert "Private Name" not in page + Visitor(world.instructor).open("people", world.course).text
    assert Visitor(other.instructor).send("roster", other.course, rows=rows).status_code == 400


def test_a_student_does_not_become_two_when_the_username_column_changes(world):
    world.course.members.filter(pk=world.student.pk).update(student_id="7")
    file = Upload("r.csv", b"email,student id\ns@x,7\n")
    response = Visitor(world.instructor).send("roster", world.course, file=file)
    assert "The student id 7 is in the course as student1" in response.text


def test_the_preview_says_which_encoding_it_read_and_takes_another(world):
    page, _ = preview(world, "username;name\ns9;Étudiant Łódź\n".encode("cp1250"), remove="on")
    assert "which is a guess" in page
    assert "Łódź" not in page
    upload = re.search(r'name="upload" value="([^"]+)"', page)[1]
    visitor = Visitor(world.instructor)
    page = visitor.send("roster", world.course, upload=upload, encoding="Windows-1250").text
    assert "read as <b>Windows-1250</b>." in page
    visitor.send("roster", world.course, rows=re.search(r'name="rows" value="([^"]+)"', page)[1])
    assert [member.name for member in world.course.students()] == ["Étudiant Łódź"]

    for wrong, why in [("UTF-8", "cannot be read as UTF-8"), ("<b>", "called &#39;&lt;b&gt;")]:
        response = visitor.send("roster", world.course, upload=upload, encoding=wrong)
        assert (response.status_code, why in response.text) == (400, True)
    assert visitor.send("roster", world.course, rows=upload).status_code == 400


def test_names_that_look_like_html_or_a_formula_stay_text(world):
    page, rows = preview(world, "username,name,section\ns8,<i>Eight</i>,=1+1\ns9,@SUM(1),<i>B\n")
    visitor = Visitor(world.instructor)
    visitor.send("roster", world.course, rows=rows)
    for html in (page, *(visitor.open(n, world.course).text for n in ("people", "gradebook"))):
        assert "&lt;i&gt;Eight" in html
        assert "<i>" not in html
    exports = (
        visitor.open("gradebook-csv", world.course),
        visitor.send("password-links", world.course),
    )
    for export in exports:
        assert ",'=1+1" in export.text
        assert "'@SUM(1)" in export.text
