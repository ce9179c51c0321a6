"""Joining with earlier work, leaving, and being dropped from the course."""

import random
from contextlib import suppress
from datetime import timedelta

from django.core.files.uploadedfile import SimpleUploadedFile as Upload

from judge.course.groups import regrouping
from judge.course.models import CopyFlag, Submission
from judge.course.reviewing import copy_scans, reviews
from judge.course.submissions import intake
from judge.course.web.refusals import Refusal
from judge.problems.loading import load_problem
from tests.course.groups.steps import accept, confirm, invite, pair, partners, set_group, take_out
from tests.course.world import BACKWARDS, Visitor

REPORT = {"Report": intake.File("report.txt", b"our report")}


def test_earlier_attempts_are_pooled_and_the_new_grade_is_told(world, grade_all):
    world.set(attempt_limit=3)
    world.submit(BACKWARDS)
    world.submit(member=world.classmate)
    grade_all()
    invite(world, world.student, world.classmate)
    offer = Visitor(world.classmate).open("group", world.assignment).text
    assert "2 earlier attempts" in offer
    assert "1 attempt left" in offer
    accept(world, world.classmate)
    assert (world.standing().total, world.standing().attempts_left) == (50, 1)
    assert "from 40 to 50" in Visitor(world.student).open("group", world.assignment).text
    assert "from 40 to 50" in world.course.log.get(kind="grade", student=world.student).what
    assert world.submit().number == 3
    assert Visitor(world.student).send("group-leave", world.assignment).status_code == 409


def test_attempts_cannot_be_pooled_past_the_limit_even_by_the_instructor(world):
    world.set(attempt_limit=1)
    world.submit()
    world.submit(member=world.classmate)
    assert "used 2 attempts in all" in pair(world).text
    assert set_group(world, world.student, world.classmate).status_code == 409
    world.assignment.extensions.create(student=world.student, extra_attempts=1)
    assert accept(world, world.classmate).status_code == 302
    assert world.standing(world.classmate).attempts_left == 0


def test_marks_are_pooled_by_the_instructor_and_only_if_they_agree(world):
    first, second = world.submit(attachments=REPORT), world.submit(member=world.classmate)
    reviews.mark(world.ta, first, world.item, 15, "Good")
    reviews.mark(world.ta, second, world.item, 5, "Thin")
    assert "Ask your instructor" in pair(world).text
    assert "different marks" in set_group(world, world.student, world.classmate).text
    reviews.mark(world.ta, second, world.item, None, "Joins a group")
    preview = set_group(world, world.student, world.classmate)
    assert "1 grade would change" in preview.text
    confirm(world, preview, reason="")
    world.submit(member=world.classmate, attachments={"Report": intake.File("own.txt", b"own")})
    stale = confirm(world, preview)
    assert ("changed since the preview" in stale.text, partners(world, world.student)) == (True, [])
    confirm(world, stale)
    own = world.standing(world.classmate)
    assert (own.marks, own.outdated) == ({world.item.pk: 15}, {world.item.pk})


def test_parting_keeps_every_grade_file_and_used_attempt(world, grade_all):
    world.set(attempt_limit=3)
    pair(world)
    later = world.assignment.closes_at
    world.assignment.extensions.create(student=world.student, due_at=later)
    world.set(due_at=timedelta(hours=-30))
    shared = world.submit(BACKWARDS, attachments=REPORT)
    grade_all()
    reviews.mark(world.ta, shared, world.item, 15, "Good")
    take_out(world, world.student)
    for each in (world.student, world.classmate):
        own = world.standing(each)
        assert (own.total, own.attempts_left, own.group) == (55, 2, ())
        assert Visitor(each).open("attachment", shared.attachments.get()).content == b"our report"

    alone = world.submit()
    grade_all()
    assert (world.standing().total, world.standing(world.classmate).total) == (65, 55)
    assert Visitor(world.classmate).open("submission", alone).status_code == 404
    file = {f"item{world.item.pk}": Upload("mine.txt", b"mine")}
    assert Visitor(world.classmate).send("attach", shared, **file).status_code == 409


def test_work_does_not_pass_to_a_new_partner_by_invitation(world):
    pair(world)
    world.submit()
    take_out(world, world.classmate)
    for each in (world.student, world.classmate):
        assert "earlier group" in pair(world, each, world.third).text


def test_a_group_made_by_mistake_can_be_undone(world, grade_all):
    first = world.submit(attachments=REPORT)
    grade_all()
    reviews.mark(world.ta, first, world.item, 15, "Good")
    confirm(world, set_group(world, world.student, world.third))
    assert world.standing(world.third).total == 65
    take_out(world, world.third, separate=1)
    assert (world.standing().total, world.standing(world.third).total) == (65, None)
    assert Visitor(world.third).open("submission", first).status_code == 404
    assert "from 65 to" in world.course.log.filter(student=world.third).latest("id").what


def test_a_dropped_student_leaves_the_work_and_frees_the_place(world, grade_all):
    pair(world)
    submission = world.submit()
    grade_all()
    world.course.members.filter(pk=world.student.pk).update(active=False)
    assert world.standing(world.classmate).total == 50
    assert Visitor(world.classmate).open("source-zip", submission).status_code == 200
    assert Visitor(world.student).open("source-zip", submission).status_code == 404
    assert "Left the course" in Visitor(world.ta).open("groups", world.assignment).text
    assert pair(world, world.classmate, world.third).status_code == 302
    assert world.standing(world.third).total == 50


def test_partners_and_former_partners_are_no_copies_but_a_third_student_is(world, grade_all):
    world.set(counts="last")
    code = load_problem("map-coloring").files["samples/lab_report.py"].decode()

    def flagged():
        Submission.objects.update(score=1)
        copy_scans.store(world.assignment.pk, copy_scans.run(world.assignment.pk, None))
        pairs = CopyFlag.objects.exclude(other=None)
        return {frozenset(each) for each in pairs.values_list("submission", "other")}

    first, second = world.submit(code), world.submit(code, world.classmate)
    assert flagged() == {frozenset([first.pk, second.pk])}
    pair(world)
    assert not CopyFlag.objects.exclude(other=None).exists()
    assert flagged() == set()
    take_out(world, world.student)
    own, third = world.submit(code), world.submit(code, world.third)
    assert flagged() == {frozenset([own.pk, third.pk]), frozenset([second.pk, third.pk])}


def test_no_order_of_regrouping_gives_an_attempt_back_or_passes_the_limit(world):
    world.set(attempt_limit=4, group_size=3)
    draw = random.Random(0)
    students = [world.student, world.classmate, world.third, world.enrol("student4")]
    held = {each: set() for each in students}
    for _ in range(30):
        if draw.random() < 0.3:
            with suppress(Refusal):
                world.submit("x = 1\n", draw.choice(students))
        else:
            lineup = regrouping.Lineup(draw.sample(students, draw.randint(1, 3)))
            if not (plan := regrouping.plan(world.assignment, [lineup])).obstacles:
                regrouping.apply(world.instructor, plan)
        now = {each: {attempt.id for attempt in world.standing(each).attempts} for each in students}
        for each in students:
            assert held[each] <= now[each]
            assert len(now[each]) <= 4
            assert all(now[each] == now[partner] for partner in partners(world, each))
        held = now
    assert max(map(len, held.values())) == 4
