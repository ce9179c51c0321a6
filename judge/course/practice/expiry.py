"""Deleting old practice runs. Every worker does it, about once a minute."""

from django.db import transaction
from django.utils import timezone

from judge.course.models import PracticeRun
from judge.course.queue.models import Job

JOB = "practice"
_AT_ONCE = 500
"""So that SQLite's one write lock is never held for long."""


def delete_expired() -> None:
    cutoff = timezone.now() - PracticeRun.KEPT_FOR
    runs = PracticeRun.objects.filter(received_at__lt=cutoff)
    # A job outlives a run that was deleted with its assignment.
    orphans = Job.objects.filter(kind=JOB, finished_at__lt=cutoff)
    if ids := list(runs.values_list("pk", flat=True)[:_AT_ONCE]):
        with transaction.atomic():
            # Jobs first, which is the order in which a worker locks the two.
            Job.objects.filter(kind=JOB, subject_id__in=ids).delete()
            PracticeRun.objects.filter(pk__in=ids).delete()
    if ids := list(orphans.values_list("pk", flat=True)[:_AT_ONCE]):
        Job.objects.filter(pk__in=ids).delete()
