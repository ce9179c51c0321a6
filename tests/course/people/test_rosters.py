"""Rosters, as people save them."""

import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile as Upload

from judge.core.errors import ProblemError
from judge.course.models import User
from judge.course.people import rosters
from tests.course.world import Visitor, World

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
}


def read(text):
    return [(e.username, e.name, e.student_id, e.section) for e in rosters.read(text.encode(), "r")]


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
        (6, "A spreadsheet has made a num"),
        (7, "Row 2 has the same student i"),
    ]


@pytest.mark.parametrize(
    ("data", "why"),
    [
        ("username,name\ns1,学生\n".encode("gbk"), "not UTF-8"),
        (b"name\nStudent 1\n", "No column gives a username"),
        (b"username\n", "It lists 0 students"),
        (b"username\n" + b"a\n" * 5001, "from 1 to 5000"),
        (b"username\ngood\nb a d\n", "Row 3"),
        (b"sid\n2021001.0\n", "made a number of this id"),
        (b"sid,name\n-,\n", "cannot be a username"),
    ],
    ids=["gbk", "names", "empty", "long", "half", "float", "dash"],
)
def test_a_bad_file_changes_nothing(world, data, why):
    response = Visitor(world.instructor).send("roster", world.course, file=Upload("r.csv", data))
    assert why in response.text
    assert (response.status_code, User.objects.count()) == (400, 4)


def preview(world, text, **fields):
    file = Upload("roster.csv", text.encode())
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
