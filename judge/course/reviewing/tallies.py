"""For each assignment, how many students have handed in, and how many attempts wait for a person.

The figures are those of the review queue. Working out a whole course's standings is slow, so that
is done only for students with something unusual. All others wait just if a mark is missing.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Q

from judge.course.grades.standings import Standings
from judge.course.models import Assignment, Course, Mark, Member, Share, Submission
from judge.course.reviewing.review_queue import open_requests, student_entries

_PLAIN = Q(state=Submission.State.GRADED, score__isnull=False, spared=False) & (
    Q(review_kinds="") | Q(reviewed=True)
)
_MOST_IDS = 10_000
"""For one query. With more, it is quicker to read every attempt."""

_Key = tuple[int, int]
"""The ids of an assignment and a student."""


@dataclass(frozen=True)
class Tallies:
    students: int
    submitted: Counter[int]
    waiting: Counter[int]
    """Both are by the id of the assignment."""


def tallies(course: Course, assignments: Sequence[Assignment]) -> Tallies:
    """The assignments come with their items prefetched."""
    students = set(course.students().order_by().values_list("id", flat=True))
    by_id, asked = {each.pk: each for each in assignments}, open_requests(assignments)
    items = {each.pk: len(each.items.all()) for each in assignments}
    attempts, unusual = _attempts(assignments, students)
    unusual |= asked
    marks = Mark.objects.filter(item__assignment__in=assignments, outdated=False)
    marked = Counter(marks.values_list("item__assignment", "student__id"))

    waiting: set[tuple[int, int]] = set()
    others = []
    for key, own_ids in attempts.items():
        if not unusual.isdisjoint(own_ids):
            others.append(key)
        elif marked[key] < items[key[0]]:
            # Any one attempt can stand for the one that counts, if partners choose the same.
            waiting.add((key[0], min(own_ids)))
    wanted = {each for key in others for each in attempts[key]}
    members = {key: Member(pk=key) for key in {student for _, student in others}}
    ids = wanted if len(wanted) <= _MOST_IDS else None
    standings = Standings(assignments, list(members.values()), attempt_ids=ids)
    for assignment, student_id in others:
        student = members[student_id]
        own = standings.of(by_id[assignment], student)
        entries = student_entries(student, own, asked, items[assignment])
        waiting |= {(assignment, each.attempt.id) for each in entries if each.need.is_urgent}
    submitted = Counter(assignment for assignment, _ in attempts)
    return Tallies(len(students), submitted, Counter(assignment for assignment, _ in waiting))


def _attempts(
    assignments: Sequence[Assignment], students: set[int]
) -> tuple[dict[_Key, list[int]], set[int]]:
    """The ids of each student's attempts, and the ids of those that are unusual."""
    rows = Submission.objects.filter(assignment__in=assignments)
    grouped = {each.pk for each in assignments if each.has_groups}
    found: dict[_Key, list[int]] = defaultdict(list)
    for key, assignment, student in rows.values_list("id", "assignment", "student__id"):
        found[assignment, student].append(key)
    unusual = set(rows.exclude(_PLAIN).values_list("id", flat=True))
    shares = Share.objects.filter(submission__assignment__in=grouped)
    for key, assignment, student in shares.values_list(
        "submission", "submission__assignment", "student__id"
    ):
        found[assignment, student].append(key)
    # Former partners share only some attempts, and the same one may or may not count for both.
    holders: dict[int, set[int]] = {}
    for (assignment, _), ids in found.items():
        if assignment in grouped:
            own = set(ids)
            unusual.update(key for key in ids if holders.setdefault(key, own) != own)
    return {key: ids for key, ids in found.items() if key[1] in students}, unusual
