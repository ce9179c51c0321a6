import io
import json
import zipfile
from datetime import timedelta
from pathlib import Path

import pytest
from django.apps import apps
from django.db import connection
from django.utils import timezone

from judge.course.grades import regrades
from judge.course.lifecycle import deleting
from judge.course.models import Blob, Course, Member, Submission, User
from judge.course.practice import runs
from judge.course.queue.models import Job
from judge.course.reviewing import reviews
from judge.course.submissions import intake
from tests.course.groups.steps import confirm, pair, set_group
from tests.course.marking.desk import hand_in, pdf
from tests.course.world import BACKWARDS, HIDDEN_REGION, RIGHT, SEED, Visitor, World


def rows():
    models = [*apps.get_app_config("course").get_models(include_auto_created=True), Job]
    counts = {model.__name__: model.objects.count() for model in models}
    return {name: count for name, count in counts.items() if name != "Strike"}


def every_text():
    models = apps.get_app_config("course").get_models()
    stored = [list(model.objects.values()) for model in models if model is not Blob]
    return f"{stored} {[blob.read() for blob in Blob.objects.all()]}"


def work_hard(world, grade_all):
    first = hand_in(world, data=pdf("private report"))
    hand_in(world, data=pdf("private report"), code=BACKWARDS)
    runs.start(world.assignment, world.student, intake.Upload({"a.py": RIGHT.encode()}))
    grade_all()
    reviews.ask(first, "private question")
    reviews.mark(world.ta, first, world.item, 13.79, "private mark")
    first.comments.create(author=world.ta, text="private comment")
    world.assignment.extensions.create(student=world.student, reason="private illness")
    regrades.start(world.instructor, world.assignment, world.assignment.submissions.all())
    world.submit(f"{RIGHT}# private last\n")


def delete_student(world, typed="Student1 "):
    return Visitor(world.instructor).send("person-delete", world.student, typed=typed)


def test_every_column_that_holds_a_blob_is_looked_at():
    holders = Blob._meta.get_fields(include_hidden=True)
    columns = {(each.related_model, each.field.name) for each in holders if each.is_relation}
    assert columns == set(deleting._BLOB_COLUMNS)


def test_nothing_of_a_deleted_student_is_left(world, grade_all):
    world.submit(member=world.classmate)
    work_hard(world, grade_all)
    assert delete_student(world, "student2").status_code == 400
    assert "private report" in every_text()
    assert delete_student(world).status_code == 302
    grade_all()
    for trace in ("private ", "student1", "13.79", "[::-1]"):
        assert trace not in every_text().lower()
    assert world.standing(world.classmate).total == 50


def test_an_account_that_is_in_another_course_stays(world):
    other = World("other ")
    other.course.members.create(user=world.student.user, name="Elsewhere")
    delete_student(world)
    assert Member.objects.get(user__username="student1").course == other.course


def test_a_partner_keeps_the_work_and_the_grade(world, grade_all):
    world.set(group_size=2, due_at=timedelta(days=-1))
    world.submit(BACKWARDS, world.classmate)
    submission = hand_in(world, data=pdf("our report"))
    tomorrow = timezone.now() + timedelta(days=1)
    world.assignment.extensions.create(student=world.student, due_at=tomorrow, reason="Ill")
    confirm(world, set_group(world, world.student, world.classmate))
    grade_all()
    reviews.mark(world.ta, submission, world.item, 15, "")
    assert world.standing(world.classmate).total == 65
    reviews.ask(submission, "I am Student1, and was ill", world.student)

    delete_student(world)
    own = world.standing(world.classmate)
    assert (own.total, own.attempts_used) == (65, 2)
    attachment = Submission.objects.get(pk=submission.pk).attachments.get()
    assert Visitor(world.classmate).open("attachment", attachment).content == pdf("our report")
    assert "student1" not in every_text().lower()


def test_staff_are_not_deleted(world):
    assert Visitor(world.instructor).open("person-delete", world.ta).status_code == 409


@pytest.mark.django_db(transaction=True)
def test_a_deleted_course_leaves_the_site_as_it_was(grade_all, monkeypatch):
    other = World("other ")
    other.submit()
    grade_all()
    before = rows()
    world = World()
    world.set(group_size=2)
    pair(world)
    work_hard(world, grade_all)
    monkeypatch.setattr(deleting, "_AT_ONCE", 1)
    instructor = Visitor(world.instructor)
    assert instructor.send("course-delete", world.course, typed="other AI").status_code == 400
    assert instructor.send("course-delete", world.course, typed="ＡＩ").status_code == 302

    assert list(Course.objects.all()) == [other.course]
    assert User.objects.filter(username__in=["instructor", "ta"]).delete()[0] == 2
    assert rows() == before
    assert other.standing().total == 50
    if connection.vendor == "sqlite":
        database = Path(connection.settings_dict["NAME"])
        for file in database.parent.glob(f"{database.name}*"):
            assert b"private question" not in file.read_bytes()


def test_a_students_data_holds_their_work_and_no_secret(world, grade_all):
    world.submit(f"{RIGHT}# by_a_classmate\n", world.classmate)
    work_hard(world, grade_all)

    def download(who, *route):
        data = Visitor(who).open(*route).getvalue()
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return {name: archive.read(name) for name in archive.namelist()}

    files = download(world.instructor, "person-data", world.student)
    assert files.keys() == download(world.student, "own-data", world.course).keys()
    assert files["assignments/Lab/attempt-1/files/report.pdf"] == pdf("private report")
    assert files["assignments/Lab/practice-1/a.py"] == RIGHT.encode()
    assert json.loads(files["assignments/Lab/grade.json"])["grade"] == 63.79
    assert b"Colour the town" in files["assignments/Lab/attempt-2/report.html"]
    for text in ("question", "comment", "mark", "last"):
        assert f"private {text}" in str(files)
    world.set(holds_marks=True)
    held = str(download(world.instructor, "person-data", world.student))
    for secret in (HIDDEN_REGION, str(SEED), "by_a_classmate", "private mark", "63.79"):
        assert secret not in held


def test_nobody_joins_an_archived_course_until_it_is_opened_again(world):
    Course.objects.update(join_code="ABC")
    instructor = Visitor(world.instructor)
    instructor.send("course-archive", world.course)
    assert Visitor().get("/join/?code=ABC").status_code == 409
    assert "archived" in Visitor(world.student).open("assignment", world.assignment).text
    instructor.send("course-archive", world.course, undo=1)
    assert Visitor().get("/join/?code=ABC").status_code == 200
