"""How groups come about."""

from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile as Upload

from judge.course.assignments.forms import Settings
from tests.course.groups.steps import accept, confirm, invite, pair, partners, set_group
from tests.course.world import Visitor, World


def test_a_group_needs_an_invitation_and_its_acceptance(world):
    invite(world, world.student, world.classmate)
    invitation = world.assignment.invitations.get()
    for other in (world.student, world.third):
        answer = Visitor(other).send("group-answer", world.assignment, invitation, accept=1)
        assert answer.status_code == 409
    Visitor(world.third).send("group-answer", world.assignment, invitation)
    assert partners(world, world.student) == []
    assert "Student2" not in Visitor(world.student).open("group", world.assignment).text
    classmate = Visitor(world.classmate)
    assert "1 invitation is waiting" in classmate.open("assignment", world.assignment).text
    assert "Student1 invites you" in classmate.open("group", world.assignment).text
    accept(world, world.classmate)
    assert partners(world, world.student) == [world.classmate]
    assert not world.assignment.invitations.exists()


def test_no_group_grows_past_its_size(world):
    invite(world, world.student, world.classmate)
    assert "at most 2 members" in invite(world, world.student, world.third).text
    accept(world, world.classmate)
    world.assignment.invitations.create(sender=world.student, recipient=world.third)
    assert "at most 2 members" in accept(world, world.third).text
    assert set_group(world, world.student, world.classmate, world.third).status_code == 409
    assert "Leave it before" in pair(world, world.third, world.student).text
    world.set(group_size=3)
    pair(world, world.classmate, world.third)
    assert partners(world, world.student) == [world.classmate, world.third]


def test_only_another_student_of_the_course_can_be_invited(world):
    for other in (world.student, world.ta, World("other ").student):
        assert invite(world, world.student, other).status_code == 400
    assert invite(world, world.ta, world.student).status_code == 400
    assert not world.assignment.invitations.exists()


@pytest.mark.parametrize(
    "change", [{"students_form_groups": False}, {"group_size": 1}, {"due_at": timedelta(hours=-1)}]
)
def test_students_form_groups_only_while_they_may(world, change):
    invite(world, world.student, world.classmate)
    world.set(**change)
    assert accept(world, world.classmate).status_code == 409
    assert invite(world, world.third, world.student).status_code == 400


def test_a_group_that_the_instructor_set_is_not_the_students_to_change(world):
    pair(world)
    assert set_group(world, world.student, world.third).status_code == 302
    assert (partners(world, world.student), partners(world, world.classmate)) == ([world.third], [])
    assert Visitor(world.third).send("group-leave", world.assignment).status_code == 409


def imported(world, data):
    file = Upload("groups.csv", data)
    return Visitor(world.instructor).send("groups-import", world.assignment, file=file)


@pytest.mark.parametrize(
    "data",
    [
        "\ufeffUsername;Team\r\nSTUDENT1;<b>甲\r\nstudent3; <b>甲 \r\nstudent2;\r\n".encode(),
        "用户名,学号,小组\nstudent1,,<b>甲\n,1003,<b>甲\n".encode("utf-16"),
    ],
)
def test_a_sheet_is_shown_then_applied_and_the_export_reads_back(world, data):
    preview = imported(world, data)
    assert "&lt;b&gt;甲" in preview.text
    assert not world.assignment.groups.exists()
    confirm(world, preview)
    assert partners(world, world.student) == [world.third]
    staff = Visitor(world.ta)
    assert "&lt;b&gt;甲" in staff.open("groups", world.assignment).text
    again = imported(world, staff.open("groups-csv", world.assignment).content)
    assert again.text.count("No change") == 3


def test_a_sheet_with_faults_names_each_row_and_changes_nothing(world):
    page = imported(world, b"username,group\nstudent1,A\nnobody,A\nstudent1,B\n,C\n").text
    for words in ("Row 3: No student", "Row 4: student1 is in row 2", "Row 5: This row has"):
        assert words in page
    assert imported(world, b"username\nstudent1\n").status_code == 400
    too_many = imported(world, b"username,group\nstudent1,A\nstudent2,A\nstudent3,A\n")
    assert (too_many.status_code, world.assignment.groups.count()) == (409, 0)


def test_the_size_cannot_drop_below_a_group_that_exists(world):
    pair(world)
    assert "group of 2" in Settings({"group_size": 1}, world.assignment).errors["group_size"][0]
    Visitor(world.student).send("group-leave", world.assignment)
    assert "group_size" not in Settings({"group_size": 1}, world.assignment).errors
