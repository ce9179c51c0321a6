"""Signing in through the university, and the question that is asked the first time."""

import time
from dataclasses import asdict

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from judge.core.messages import Message
from judge.course.accounts import identities, oidc
from judge.course.accounts.forms import SignIn
from judge.course.accounts.identities import Person
from judge.course.accounts.sign_in_views import check_password, enter
from judge.course.models import User
from judge.course.web import throttle
from judge.course.web.access import ONLY_COURSES
from judge.course.web.pages import local_path, page, status_of
from judge.course.web.refusals import Refusal

_FRESH_SECONDS = 600
"""Lab machines are shared, so only a sign-in this recent can connect two ways in."""


def start(request: HttpRequest) -> HttpResponse:
    response = oidc.send_to_provider(request)
    request.session["after_provider"] = local_path(request.GET.get("next", ""))
    return response


def come_back(request: HttpRequest) -> HttpResponse:
    person = oidc.returning_person(request)
    return sign_in_as(request, person, request.session.pop("after_provider", "/"))


def sign_in_as(request: HttpRequest, person: Person, onward: str) -> HttpResponse:
    """Go on to the path `onward`, after a question if their account is not certain."""
    if user := identities.account_of(person):
        return _enter(request, user, onward, limited=person.from_platform)
    # Whoever knew the old session's key must not be able to answer for this person.
    request.session.cycle_key()
    request.session["newcomer"] = {"person": asdict(person), "onward": onward, "at": time.time()}
    return redirect("first-sign-in")


def first_time(request: HttpRequest) -> HttpResponse:
    waiting = request.session.get("newcomer")
    if not waiting or not _is_fresh(waiting["at"]):
        raise Refusal(Message("identities.stale"))
    person = Person(**waiting["person"])
    named, current = identities.named_account(person), _just_signed_in(request, person)
    form = SignIn(
        request.POST if "password" in request.POST else None,
        initial={"username": named.username if named else ""},
    )
    user, limited = None, person.from_platform
    if "current" in request.POST and current:
        limited = limited and ONLY_COURSES in request.session
        user = identities.connect(person, current)
    elif "create" in request.POST and not named:
        throttle.NEW_ACCOUNTS.take(throttle.address(request))
        user = identities.create_account(person)
    elif form.is_valid():
        if owner := check_password(request, **form.cleaned_data):
            user, limited = identities.connect(person, owner), False
        else:
            form.add_error(None, Message("accounts.wrong_password"))
    if user:
        return _enter(request, user, waiting["onward"], limited=limited)
    return page(
        request, "entry/first_sign_in", status_of(form), form=form, named=named, current=current
    )


def _just_signed_in(request: HttpRequest, person: Person) -> User | None:
    """The account of this session, if it has just come in by another provider or platform."""
    user = request.user
    if not isinstance(user, User) or not _is_fresh(request.session.get("vouched_at", 0)):
        return None
    # A new way in must reach no more than this session does, now or in a later term.
    if user.only_courses is not None and (
        not person.from_platform
        or user.is_admin
        or user.creates_courses
        or user.memberships.filter(active=True).exclude(course__in=user.only_courses).exists()
    ):
        return None
    return None if user.identities.filter(issuer=person.issuer).exists() else user


def _is_fresh(moment: float) -> bool:
    return time.time() - moment < _FRESH_SECONDS


def _enter(request: HttpRequest, user: User, onward: str, *, limited: bool) -> HttpResponse:
    if not user.is_active:
        raise Refusal(Message("identities.blocked"), status=403)
    response = enter(request, user, onward)
    if limited:
        request.session[ONLY_COURSES] = []
    request.session.pop("newcomer", None)
    request.session["vouched_at"] = time.time()
    return response
