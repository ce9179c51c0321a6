import random
import threading
import time
from datetime import timedelta

import pytest
from django.db import connection
from django.db.models.functions import Now
from django.utils import timezone

from judge.course.accounts import links
from judge.course.lti import changes, keys, scores
from judge.course.models import LineItem, LinkedCourse, Score, Submission, ToolKey
from judge.course.queue.models import Fault, Job
from tests.course.groups.steps import pair
from tests.course.lti.campus import Campus
from tests.course.marking.desk import words
from tests.course.queue.processes import start  # noqa: F401
from tests.course.world import BACKWARDS, RIGHT, STRAIGHT, Visitor, World
from tests.services import wait_for

# ruff: noqa: F811


def link(campus, world):
    campus.link(world)
    campus.connect(world.student), campus.connect(world.classmate)
    campus.work()


@pytest.fixture
def grades(campus, world, grade_all):
    """The platform's column, once the workers are done."""
    link(campus, world)

    def grades():
        grade_all()
        campus.work()
        return campus.platform.grades()

    return grades


def set_score(world, submission, points):
    done = Visitor(world.ta).send("override-score", submission, score=points, reason="Why")
    assert done.status_code == 302


def test_each_change_of_a_released_grade_goes_back(campus, world, grades):
    instructor = Visitor(world.instructor)
    assert grades() == {}
    submission = world.submit(BACKWARDS)
    assert grades() == {"student1": 40}
    assert campus.platform.posted[0]["scoreMaximum"] == 70

    set_score(world, submission, 45)
    assert grades() == {"student1": 45}
    instructor.send("marking-hold", world.assignment)
    instructor.send("mark", submission, world.item, score=15, reason="Clear")
    assert (world.standing().total, grades()) == (60, {"student1": 45})
    instructor.send("marking-hold", world.assignment, release=1)
    assert grades() == {"student1": 60}
    assert len(campus.platform.posted) == 3


def test_a_partner_gets_the_grade_too(world, grades):
    world.set(group_size=2)
    pair(world)
    world.submit()
    assert grades() == {"student1": 50, "student2": 50}


def test_a_change_that_nothing_announced_is_found_later(world, grades):
    world.submit()
    grades()
    world.set(due_at=timedelta(hours=-1))
    LinkedCourse.objects.update(scores_due_at=Now())
    assert grades() == {"student1": 45}
    Submission.objects.update(score=None)
    LinkedCourse.objects.update(scores_due_at=Now())
    assert grades() == {"student1": None}


def test_a_result_that_needs_a_person_is_not_sent_as_final(campus, world, grades):
    submission = world.submit(STRAIGHT)
    grades()
    Visitor(world.ta).send("finish", submission)
    grades()
    progress = [each["gradingProgress"] for each in campus.platform.posted]
    assert progress == ["PendingManual", "FullyGraded"]


def test_staff_see_what_is_unsent_and_why(campus, world, grades):
    first = world.submit()
    grades()
    instructor = Visitor(world.instructor)
    campus.platform.stop()
    world.submit(member=world.classmate)
    assert grades() == {"student1": 50}
    assert "1 grade not sent" in instructor.open("course", world.course).text
    assert "no usable answer" in instructor.open("linked-course", world.course).text
    campus.platform.start()

    person = campus.platform.people.pop("student2")
    set_score(world, first, 49)
    assert grades() == {"student1": 49}
    page = words(instructor.open("linked-course", world.course))
    assert "Student2 Lab 50 / 70 The course system answered 422" in page
    campus.platform.people["student2"] = person
    instructor.send("linked-course-act", world.course)
    assert grades() == {"student1": 49, "student2": 50}


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("keeps_newest", [True, False])
def test_an_older_score_that_arrives_late_does_not_stay(campus, world, grades, keeps_newest):
    submission = world.submit()
    grades()
    linked_id, arrived, go_on = LinkedCourse.objects.get().pk, threading.Event(), threading.Event()

    def hold_the_older(score):
        if score["scoreGiven"] == 1:
            arrived.set()
            go_on.wait(30)

    def frozen_worker():
        scores.run(linked_id)
        connection.close()

    campus.platform.before_score, campus.platform.keeps_newest = hold_the_older, keeps_newest
    set_score(world, submission, 1)
    frozen = threading.Thread(target=frozen_worker)
    frozen.start()
    assert arrived.wait(30)
    set_score(world, submission, 2)
    assert grades() == {"student1": 2}
    go_on.set()
    frozen.join()
    assert campus.platform.grades() == {"student1": 2 if keeps_newest else 1}
    assert grades() == {"student1": 2}
    assert not Score.objects.filter(sent=False).exists()


def test_a_student_who_comes_back_gets_their_grades_again(campus, world, grades):
    world.submit()
    assert grades() == {"student1": 50}
    for status in ("Inactive", "Active"):
        campus.platform.gradebook.clear()
        campus.platform.knows("student1", status=status)
        LinkedCourse.objects.update(roster_due_at=Now())
        campus.work()
    assert grades() == {"student1": 50}


def test_the_grades_of_a_disconnected_account_go_to_nobody(world, grades):
    links.remove_ways_in(world.student.user)
    world.submit()
    assert grades() == {}


def test_an_archived_course_sends_what_is_left_and_then_rests(world, grades):
    world.submit()
    Visitor(world.instructor).send("course-archive", world.course)
    assert grades() == {"student1": 50}
    assert LinkedCourse.objects.get().scores_due_at > timezone.now() + timedelta(days=365)


@pytest.mark.parametrize(("most", "warned"), [(70, False), (20, True)])
def test_staff_are_told_of_a_column_with_other_points(campus, world, grades, most, warned):
    campus.platform.columns["0"]["scoreMaximum"] = most
    world.submit()
    grades()
    assert (
        "scales the grades" in Visitor(world.ta).open("linked-course", world.course).text
    ) == warned


def test_a_deleted_column_is_forgotten(campus, world, grades):
    campus.launch("student1", "0")
    assert LineItem.objects.count() == 1
    campus.platform.columns.clear()
    world.submit()
    assert (grades(), LineItem.objects.count()) == ({}, 0)


def test_grades_go_on_after_a_change_of_key(campus, world, grades):
    first = keys.published()
    keys.rotate()
    assert keys.published()[1:] == first
    campus.fetch_keys()
    world.submit()
    assert grades() == {"student1": 50}
    keys.rotate()
    assert first[0] not in keys.published() and ToolKey.objects.count() == 2


@pytest.mark.django_db(transaction=True)
def test_a_platform_that_hangs_holds_up_no_grading(platform, start):
    world, campus = World(), Campus(platform)
    link(campus, world)
    arrived, go_on = threading.Event(), threading.Event()
    platform.before_score = lambda _: (arrived.set(), go_on.wait(60))
    start("a")
    world.submit()
    assert arrived.wait(60)
    world.submit(member=world.classmate)
    wait_for(lambda: world.standing(world.classmate).total, "the second grading")
    assert not Fault.objects.exists() and not platform.gradebook
    go_on.set()
    wait_for(lambda: len(platform.grades()) == 2, "both grades")


@pytest.mark.slow
@pytest.mark.django_db(transaction=True)
def test_the_gradebooks_end_equal_though_workers_die_and_the_platform_stops(platform, start):
    world, campus, chance = World(), Campus(platform), random.Random(17)
    students = [world.student, world.classmate, *(world.enrol(f"s{n}") for n in range(18))]
    for student in students[2:]:
        campus.connect(student)
    link(campus, world)
    work = [world.submit(RIGHT, student) for student in students]
    Job.objects.filter(kind="submission").delete()
    workers, sending = {name: start(name) for name in "ab"}, threading.Event()
    platform.before_score = lambda _: (sending.set(), time.sleep(0.02))

    for change in range(300):
        sending.clear()
        set_score(world, chance.choice(work), change / 10)
        if change in (30, 90, 210, 270):
            assert sending.wait(60)
            name = Job.objects.get(kind=changes.SCORES).worker
            workers[name].kill()
            workers[name].wait()
            # Its lease runs out.
            Job.objects.filter(state="running", worker=name).update(due_at=Now())
            workers[name] = start(name)
        elif change == 120:
            platform.stop()
        elif change == 180:
            wait_for(Fault.objects.filter(cause__contains="no usable answer").exists, "a failure")
            platform.start()

    ours = {each.user.username: world.standing(each).released.total for each in students}
    wait_for(lambda: not Job.objects.unfinished().exists() and platform.grades() == ours, "the end")
    assert Fault.objects.filter(cause__contains="died").exists()
