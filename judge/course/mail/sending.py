"""The job that writes and sends a letter. If a worker dies, a letter may be sent twice."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass
from smtplib import SMTPRecipientsRefused
from urllib.parse import urlsplit

from django.conf import settings
from django.core.mail import send_mail
from django.db.models import Q
from django.urls import reverse

from judge.core.messages import Message, translated
from judge.course.accounts import links
from judge.course.mail.letters import is_on
from judge.course.models import Letter, Link, Member, Role, User
from judge.course.queue.handlers import ServiceDown
from judge.course.web.languages import speaking

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Mail:
    reader: User
    address: str
    subject: Message
    body: Message


def run(letter_id: int) -> None:
    letter = Letter.objects.filter(pk=letter_id).first()
    if letter is None:
        return
    if not is_on():
        raise ServiceDown(Message("mail.worker_has_no_server"))
    sender = settings.JUDGE_EMAIL_FROM or f"judge@{urlsplit(letter.site).hostname}"
    for mail in _WRITERS[Letter.Purpose(letter.purpose)](letter):
        with speaking(mail.reader.locale or letter.locale):
            subject, body = " ".join(translated(mail.subject).split()), translated(mail.body)
        try:
            send_mail(subject, f"{body}\n", sender, [mail.address])
        except OSError as error:
            if _is_unknown_address(error):
                log.warning("The mail server refuses the address of %s.", mail.reader.username)
                continue
            raise ServiceDown(Message("mail.not_sent", cause=str(error))) from error
    letter.delete()


def _is_unknown_address(error: OSError) -> bool:
    """5.1.x is about the address. Other refusals, as of relaying, are for an operator to mend."""
    return isinstance(error, SMTPRecipientsRefused) and all(
        text.startswith(b"5.1.") for _, text in error.recipients.values()
    )


def _password(letter: Letter) -> Iterator[_Mail]:
    member, sender = letter.member, letter.sender
    assert member and sender
    user = member.user
    if (address := member.address) and links.resettable(sender, [user]):
        path = links.issue(Link.Purpose.PASSWORD, issuer=sender, user=user, email=address)
        yield _Mail(
            user,
            address,
            Message("mail.password_subject", course=member.course.name),
            Message(
                "mail.password_body",
                course=member.course.name,
                username=user.username,
                link=letter.site + path,
                days=links.LIFE.days,
            ),
        )


def _forgotten(letter: Letter) -> Iterator[_Mail]:
    typed = letter.typed
    named = Q(username=typed) | Q(email__iexact=typed) | Q(memberships__email__iexact=typed)
    for user in User.objects.filter(named, is_active=True, identities=None).distinct():
        if found := _reset_link(user):
            address, path = found
            body = Message("mail.forgotten_body", username=user.username, link=letter.site + path)
            yield _Mail(user, address, Message("mail.forgotten_subject"), body)


def _reset_link(user: User) -> tuple[str, str] | None:
    """An address and a path. An instructor can put any address on a roster, so a link goes there
    only if that instructor could issue one anyway."""
    if user.email:
        path = links.issue(Link.Purpose.FORGOTTEN, links.SHORT_LIFE, user=user, email=user.email)
        return user.email, path
    for place in user.memberships.filter(active=True).exclude(email=""):
        for each in Member.objects.filter(course=place.course_id, role=Role.INSTRUCTOR):
            # An administrator may reset anyone, but need not have written this roster.
            if each.active and links.resettable_by_instructor(each.user, [user]):
                fields = {"issuer": each.user, "user": user, "email": place.email}
                return place.email, links.issue(Link.Purpose.PASSWORD, links.SHORT_LIFE, **fields)
    return None


def _address(letter: Letter) -> Iterator[_Mail]:
    user = letter.sender
    assert user
    path = links.issue(Link.Purpose.ADDRESS, links.SHORT_LIFE, user=user, email=letter.typed)
    body = Message("mail.address_body", username=user.username, link=letter.site + path)
    yield _Mail(user, letter.typed, Message("mail.address_subject"), body)


def _answer(letter: Letter) -> Iterator[_Mail]:
    """Only a link: mail is no place for a grade."""
    member, submission = letter.member, letter.submission
    assert member and submission
    if member.active and member.address:
        title, path = submission.assignment.title, reverse("submission", args=[submission.pk])
        yield _Mail(
            member.user,
            member.address,
            Message("mail.answer_subject", assignment=title),
            Message("mail.answer_body", assignment=title, link=letter.site + path),
        )


_WRITERS = {
    Letter.Purpose.PASSWORD: _password,
    Letter.Purpose.FORGOTTEN: _forgotten,
    Letter.Purpose.ADDRESS: _address,
    Letter.Purpose.ANSWER: _answer,
}
