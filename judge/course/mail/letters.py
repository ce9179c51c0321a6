"""Asking for mail. A page only queues it, so it never waits for the mail server."""

from collections.abc import Sequence

from django.conf import settings
from django.db import transaction
from django.http import HttpRequest

from judge.core.locales import current_locale
from judge.course.groups import sharing
from judge.course.models import Letter, Submission
from judge.course.queue import jobs
from judge.course.web.pages import absolute

KIND = "mail"


def is_on() -> bool:
    return bool(settings.EMAIL_HOST)


@transaction.atomic
def queue(request: HttpRequest, letters: Sequence[Letter], scope: str = "") -> None:
    """Without a mail server, this does nothing."""
    if not is_on():
        return
    for letter in letters:
        letter.site, letter.locale = absolute(request, "/").rstrip("/"), current_locale()
    subjects = [jobs.Subject(letter.pk) for letter in Letter.objects.bulk_create(letters)]
    jobs.enqueue_services(KIND, subjects, scope=scope)


def announce_answer(request: HttpRequest, submission: Submission) -> None:
    news = [
        Letter(purpose=Letter.Purpose.ANSWER, member=owner, submission=submission)
        for owner in sharing.owners(submission)
    ]
    queue(request, news, str(submission.assignment.course_id))
