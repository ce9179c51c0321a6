"""Which account belongs to someone for whom an OpenID provider or an LTI platform vouches."""

import secrets
from dataclasses import dataclass

from django.db import transaction

from judge.core.messages import Message
from judge.course.models import Identity, Link, User
from judge.course.web.refusals import Refusal


@dataclass(frozen=True)
class Person:
    """What a checked token says."""

    issuer: str
    subject: str
    name: str = ""
    username: str = ""
    """Only from a claim that the administrator trusts."""
    email: str = ""
    """Only a verified one. It is where mail goes, and finds no account."""
    from_platform: bool = False
    """A course system's staff can act as its users, so its word opens only the courses launched."""


def known_account(person: Person) -> User | None:
    return User.objects.filter(
        identities__issuer=person.issuer, identities__subject=person.subject
    ).first()


def named_account(person: Person) -> User | None:
    return User.objects.filter(username=person.username).first() if person.username else None


@transaction.atomic
def account_of(person: Person) -> User | None:
    """Their account, if that is certain: they have used it before, or nobody else can have.

    Whoever set a password may have chosen that username too, so the name alone does not give an
    account that has one.
    """
    if user := known_account(person):
        return user
    user = User.objects.select_for_update(no_key=True).filter(username=person.username).first()
    if user is None or user.password:
        return None
    if user.identities.filter(gave_username=False).exists():
        return None
    return connect(person, user)


@transaction.atomic
def connect(person: Person, user: User) -> User:
    """From now on they sign in as `user`, whose password ends.

    An administrator keeps theirs, for the day when the provider is down. So does someone who
    comes from a platform, since that is no way into their other courses.
    """
    user = User.objects.select_for_update(no_key=True).get(pk=user.pk)
    if known := known_account(person):
        return known
    # A university may give a former student's username to a new one.
    if user.identities.filter(issuer=person.issuer).exists():
        raise Refusal(Message("identities.other_person", username=user.username), status=409)
    Identity.objects.create(
        user=user,
        issuer=person.issuer,
        subject=person.subject,
        gave_username=person.username == user.username,
    )
    Link.objects.filter(user=user).delete()
    user.email = person.email or user.email
    if not (user.is_admin or person.from_platform):
        user.password = ""
    user.save(update_fields=["email", "password"])
    return user


@transaction.atomic
def create_account(person: Person) -> User:
    """With no trusted username, it gets one that no roster has."""
    if known := known_account(person):
        return known
    is_free = person.username and not named_account(person)
    username = person.username if is_free else f"user-{secrets.token_hex(5)}"
    name = " ".join(person.name.replace("\0", "").split())[:150]
    return connect(person, User.objects.create(username=username, name=name or username))
