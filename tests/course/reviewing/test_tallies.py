"""The staff's list of assignments takes a short cut, which must end where the review queue does."""

import random

from judge.course.grades.gradebook import assignments_of
from judge.course.grades.standings import class_standings
from judge.course.groups import regrouping
from judge.course.models import Mark, Submission
from judge.course.reviewing import review_queue
from judge.course.reviewing.tallies import tallies
from tests.course.crowd import add_crowd

UNUSUAL = [
    {"state": "fault", "score": None},
    {"state": "queued", "score": None},
    {"review_kinds": "unproven", "points_in_doubt": 10},
    {"review_kinds": "unproven", "reviewed": True},
    {"spared": True, "score": 0},
    {"score_override": 45},
]


def test_the_figures_are_those_of_the_review_queue(world):
    draw, assignment = random.Random(0), world.assignment
    world.set(group_size=2)
    members = add_crowd(world.instructor, [world.submit(member=world.ta)], 120, 2)
    for each in members[::6]:
        regrouping.apply(world.instructor, regrouping.plan(assignment, [regrouping.Lineup([each])]))
        world.submit(member=each)
    for key in Submission.objects.values_list("id", flat=True):
        columns = {"state": "graded", "score": draw.randrange(50)}
        columns |= draw.choice(UNUSUAL) if draw.random() < 0.15 else {}
        Submission.objects.filter(pk=key).update(**columns)
    Mark.objects.bulk_create(Mark(item=world.item, student=m, points=1) for m in members[1:60:2])
    Mark.objects.filter(student__in=members[10:14]).update(outdated=True)
    world.course.members.filter(pk=members[3].pk).update(active=False)

    for counts in ("best", "last"):
        world.set(counts=counts)
        found = tallies(world.course, list(assignments_of(world.course)))
        entries = review_queue.entries(assignment, review_queue.Filters())
        assert found.waiting[assignment.pk] == sum(each.need.is_urgent for each in entries) > 20
        handed_in = sum(bool(own.attempts) for _, own in class_standings(assignment))
        assert (found.submitted[assignment.pk], found.students) == (handed_in, 121)
