"""One-time links: the first account, passwords, addresses, staff invitations, recovery."""

import secrets
from collections import defaultdict
from collections.abc import Sequence
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from judge.core.messages import Message
from judge.course.accounts.tokens import digest
from judge.course.models import Enrolment, Identity, Link, Member, Role, Token, User
from judge.course.web.refusals import Refusal

LIFE = timedelta(days=14)
SHORT_LIFE = timedelta(hours=1)
"""For a link that someone is waiting for."""
Purpose = Link.Purpose


def _unsaved_link(purpose: Purpose, life: timedelta = LIFE, **fields: object) -> tuple[Link, str]:
    secret = secrets.token_urlsafe(24)
    expires_at = timezone.now() + life
    link = Link(digest=digest(secret), purpose=purpose, expires_at=expires_at, **fields)
    return link, reverse("link", args=[secret])


def issue(purpose: Purpose, life: timedelta = LIFE, **fields: object) -> str:
    """The path of a new link."""
    link, path = _unsaved_link(purpose, life, **fields)
    link.save()
    return path


@transaction.atomic
def first_account_link() -> str | None:
    """The path at which to create the administrator, while there is none."""
    # Called at each start of the site. The links that the last start printed stop working.
    Link.objects.filter(purpose__in=(Purpose.FIRST_ACCOUNT, Purpose.DEMO)).delete()
    return None if _has_admin() else issue(Purpose.FIRST_ACCOUNT)


def recovery_links(username: str | None) -> dict[str, str]:
    """Paths by username, for one administrator or for all."""
    admins = User.objects.filter(is_admin=True, is_active=True).order_by("username")
    if username:
        admins = admins.filter(username=User.normalize_username(username))
    return {each.username: issue(Purpose.RECOVERY, SHORT_LIFE, user=each) for each in admins}


def _has_admin() -> bool:
    return User.objects.filter(is_admin=True, is_active=True).exists()


def password_links(issuer: User, users: Sequence[User]) -> dict[int, str]:
    """Paths by user id, for those of the users whose password the issuer may reset."""
    drafts = {
        user.pk: _unsaved_link(Purpose.PASSWORD, issuer=issuer, user=user)
        for user in resettable(issuer, users)
    }
    Link.objects.bulk_create(link for link, _ in drafts.values())
    return {key: path for key, (_, path) in drafts.items()}


def resettable(issuer: User, users: Sequence[User]) -> list[User]:
    if issuer.is_active and issuer.manages_site:
        return _using_passwords(users)
    return resettable_by_instructor(issuer, users)


def _using_passwords(users: Sequence[User]) -> list[User]:
    """Someone for whom a provider vouches must not get a second way in from anybody."""
    if not settings.JUDGE_PASSWORDS:
        return []
    vouched = set(Identity.objects.filter(user__in=users).values_list("user", flat=True))
    return [user for user in users if user.pk not in vouched]


def resettable_by_instructor(issuer: User, users: Sequence[User]) -> list[User]:
    """Whoever holds a password link holds the account, so it must give the issuer nothing new.

    Anyone can be put on a roster. So an instructor may reset only an account that is in no course
    but their own, or that their roster created and nobody has used yet.
    """
    if not issuer.is_active:
        return []
    teaching = issuer.places().filter(role=Role.INSTRUCTOR)
    taught = set(teaching.values_list("course", flat=True))
    places: dict[int, list[tuple[int, str]]] = defaultdict(list)
    memberships = Member.objects.filter(user__in=users).order_by("id")
    for user_id, course, role in memberships.values_list("user", "course", "role"):
        places[user_id].append((course, role))

    def may_reset(user: User) -> bool:
        courses = [course for course, _ in places[user.pk]]
        roles = {role for _, role in places[user.pk]}
        if user.is_admin or user.creates_courses or Role.INSTRUCTOR in roles or not courses:
            return False
        unused = not user.password and roles == {Role.STUDENT}
        return taught.issuperset(courses) or (unused and courses[0] in taught)

    return [user for user in _using_passwords(users) if may_reset(user)]


def find(secret: str) -> Link:
    """The link with this secret, if its issuer still has the right to issue it."""
    link = Link.objects.filter(digest=digest(secret), expires_at__gt=timezone.now()).first()
    if link is None or not _still_allowed(link):
        raise _link_gone()
    return link


def _still_allowed(link: Link) -> bool:
    if link.user and not link.user.is_active:
        return False
    if link.purpose == Purpose.PASSWORD:
        return bool(link.issuer and link.user and resettable(link.issuer, [link.user]))
    if link.purpose == Purpose.FORGOTTEN:
        return bool(link.user and link.user.email == link.email and _using_passwords([link.user]))
    if link.purpose == Purpose.RECOVERY:
        return bool(link.user and link.user.is_admin)
    if link.purpose == Purpose.INVITATION:
        instructors = Member.objects.filter(role=Role.INSTRUCTOR, active=True, user__is_active=True)
        return instructors.filter(course=link.course_id, user=link.issuer_id).exists()
    return link.purpose in (Purpose.DEMO, Purpose.ADDRESS) or not _has_admin()


def spend(link: Link) -> None:
    """Use up the link. Call it in the transaction that acts on it, so that it works only once."""
    deleted, _ = Link.objects.filter(pk=link.pk).delete()
    if not deleted:
        raise _link_gone()


def set_password(user: User, password: str, email: str) -> None:
    """Whoever knew the old one loses their sessions, the token, any other link, and the address
    that they may have set."""
    user.set_password(password)
    user.email = email
    user.save(update_fields=["password", "email"])
    _end_keys(user)


@transaction.atomic
def remove_ways_in(user: User) -> None:
    """The account is then as a roster made it, but keeps its work."""
    user.identities.all().delete()
    # Or its grades would go on into the cells of whoever was connected to it.
    Enrolment.objects.filter(member__user=user).update(member=None)
    user.password = user.email = ""
    user.session_salt = secrets.token_hex(8)
    user.save(update_fields=["password", "email", "session_salt"])
    _end_keys(user)


def _end_keys(user: User) -> None:
    Token.objects.filter(user=user).delete()
    Link.objects.filter(user=user).delete()


def _link_gone() -> Refusal:
    return Refusal(Message("accounts.link_gone"), status=404)
