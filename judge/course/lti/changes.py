"""When a linked course's roster is read, and its grades are compared with what was sent.

Grades are not stored, so nothing can report a change of one. Whatever may have changed one only
makes the comparison due. It is also due every few minutes, so a missed change is merely late.
"""

from datetime import timedelta

from django.db.models import Exists, OuterRef, QuerySet
from django.db.models.functions import Now
from django.urls import reverse

from judge.course.models import Launch, LinkedCourse, Role, Score
from judge.course.queue import jobs
from judge.course.queue.models import Job

ROSTER, SCORES = "roster", "scores"
ROSTER_INTERVAL = timedelta(hours=1)
SCORES_INTERVAL = timedelta(minutes=10)


def grades_may_have_changed(course_id: int) -> None:
    LinkedCourse.objects.filter(course=course_id).update(scores_due_at=Now())


def unsent(linked: LinkedCourse) -> QuerySet[Score]:
    """Platforms refuse a score for someone who is not a student of the course."""
    return Score.objects.filter(
        line_item__linked_course=linked,
        sent=False,
        enrolment__role=Role.STUDENT,
        enrolment__member__role=Role.STUDENT,
        enrolment__member__active=True,
    )


def queue_what_is_due() -> None:
    """A job that waits out a failure keeps its delay."""
    for kind in (ROSTER, SCORES):
        unfinished = Job.objects.unfinished().filter(kind=kind, subject_id=OuterRef("pk"))
        due = LinkedCourse.objects.filter(**{f"{kind}_due_at__lte": Now()})
        if kind == ROSTER:
            due = due.filter(course__archived=False)
        for linked in due.exclude(Exists(unfinished)):
            queue(kind, linked)


def delete_expired_launches() -> None:
    """They hold names and addresses."""
    Launch.objects.filter(expires_at__lte=Now()).delete()


def queue(kind: str, linked: LinkedCourse) -> None:
    link = reverse("linked-course", args=[linked.course_id])
    subject = jobs.Subject(linked.pk, f"{kind} of course {linked.course_id}", link)
    jobs.enqueue_services(kind, [subject], scope=str(linked.course_id))
