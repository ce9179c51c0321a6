"""A launch, from the platform's first request to our page.

    login -> the platform -> launch -> [in a frame: a button -> new_tab] -> enter -> arrive

A frame may get no cookies, so nobody is signed in there. `enter` signs in only a browser that has
the launch's cookie, so nobody can sign a classmate in to an account of their own. That cookie comes
from `login`, or from a press of our own button.
"""

import secrets
from datetime import timedelta

from django.conf import settings
from django.contrib import messages
from django.db import IntegrityError, transaction
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, JsonResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone

from judge.core.messages import Message
from judge.course.accounts import identities
from judge.course.accounts.identity_views import sign_in_as
from judge.course.accounts.sign_in_views import admit
from judge.course.accounts.tokens import digest
from judge.course.grades.gradebook import assignments_of
from judge.course.lti import claims as reading
from judge.course.lti import enrolling, keys
from judge.course.lti.claims import Claims
from judge.course.lti.forms import LinkCourse
from judge.course.lti.framing import allow, framed, is_framed, tool_urls
from judge.course.models import Launch, Role
from judge.course.web import throttle
from judge.course.web.access import CheckedRequest
from judge.course.web.pages import absolute, page, posted, status_of
from judge.course.web.refusals import Refusal

_LIFE = timedelta(minutes=30)
"""Short, since a page that is left open on a shared machine can sign in for this long."""


def public_keys(_request: HttpRequest) -> JsonResponse:
    return JsonResponse({"keys": keys.published()})


@framed
def login(request: HttpRequest) -> HttpResponse:
    from judge.course.lti import protocol

    with transaction.atomic():
        launch, onward = protocol.begin(request, tool_urls(request)["launch"])
        throttle.LAUNCHES.take(throttle.address(request))
    return _with_cookie(HttpResponseRedirect(onward), launch)


@framed
def launch(request: HttpRequest) -> HttpResponse:
    from judge.course.lti import protocol

    found = protocol.checked_launch(request)
    claims = Claims(found.platform, found.claims)
    if not claims.participant.person.subject or not all(claims.context.values()):
        raise Refusal(Message("lti.no_course"))
    if not claims.participant.role:
        raise Refusal(Message("lti.no_role"), status=403)
    if claims.participant.role != Role.INSTRUCTOR and not claims.linked_course:
        raise Refusal(Message("lti.not_linked"), status=409)
    if claims.participant.role == Role.STUDENT and claims.deep_linking:
        raise Refusal(Message("lti.staff_only"), status=403)
    secret = secrets.token_urlsafe(24)
    found.digest, found.framed = digest(secret), is_framed(request)
    found.expires_at = timezone.now() + _LIFE
    found.save(update_fields=["claims", "digest", "framed", "expires_at"])
    if not found.framed:
        return redirect(_path("lti-enter", secret))
    if claims.deep_linking:
        return _choices(request, found, secret)
    response = page(request, "lti/open", secret=secret, claims=claims)
    return allow(response, found.platform.origins)


def new_tab(request: HttpRequest) -> HttpResponse:
    secret = request.POST.get("launch", "")
    if request.headers.get("Origin") != absolute(request, "/").rstrip("/"):
        raise Refusal(Message("web.stale_form"), status=403)
    return _with_cookie(redirect(_path("lti-enter", secret)), _find(secret))


def enter(request: HttpRequest) -> HttpResponse:
    secret = request.GET.get("launch", "")
    found, onward = _find(secret), _path("lti-arrive", secret)
    person = Claims(found.platform, found.claims).participant.person
    if found.state not in request.COOKIES:
        raise Refusal(Message("lti.no_cookie"))
    if request.user.is_authenticated and identities.known_account(person) == request.user:
        response: HttpResponse = redirect(onward)
    elif found.signed_in:
        raise Refusal(Message("lti.stale"))
    else:
        response = sign_in_as(request, person, onward)
    Launch.objects.filter(pk=found.pk).update(signed_in=True)
    response.delete_cookie(found.state, reverse("lti-enter"))
    return response


def arrive(request: CheckedRequest) -> HttpResponse:
    secret = request.GET.get("launch", "")
    found = _find(secret)
    claims = Claims(found.platform, found.claims)
    if identities.known_account(claims.participant.person) != request.user:
        raise Refusal(Message("lti.stale"))
    linked = claims.linked_course
    if linked is None:
        return _link_course(request, claims)
    assignment = None
    if not linked.course.archived:
        with transaction.atomic():
            enrolling.lock(linked)
            enrolling.enrol(linked, claims.participant, request.user)
            assignment = enrolling.remember(linked, claims)
    member = linked.course.members.filter(user=request.user, active=True).first()
    if member is None:
        raise Refusal(Message("accounts.removed_from_course"), status=403)
    admit(request, linked.course)
    if claims.deep_linking and not found.framed:
        return _choices(request, found, secret)
    if assignment and (member.is_staff or assignment.is_visible):
        return redirect("assignment", assignment.pk)
    if claims.deep_linking:
        messages.success(request, Message("lti.back_to_platform"))
    elif claims.assignment_key and not linked.course.archived:
        messages.warning(request, Message("lti.no_assignment"))
    return redirect("course", linked.course_id)


def _link_course(request: CheckedRequest, claims: Claims) -> HttpResponse:
    if claims.participant.role != Role.INSTRUCTOR:
        raise Refusal(Message("lti.not_linked"), status=409)
    form = LinkCourse(posted(request), request.user, claims)
    if not form.is_valid():
        return page(request, "lti/link", status_of(form), form=form, claims=claims)
    try:
        with transaction.atomic():
            enrolling.link(claims, form.course(), request.user)
    except IntegrityError:
        messages.warning(request, Message("lti.linked_meanwhile"))
    return redirect(request.get_full_path())


@framed
def choose(request: HttpRequest) -> HttpResponse:
    from judge.course.lti import protocol

    secret = request.POST.get("launch", "")
    found = _find(secret)
    claims = Claims(found.platform, found.claims)
    back = reading.url(claims.deep_linking.get("deep_link_return_url"))
    if not back:
        raise Refusal(Message("lti.refused_launch", cause="deep_link_return_url"))
    linked = claims.linked_course
    # Until it is verified its points are not known, and the platform would keep a wrong maximum.
    listed = assignments_of(linked.course) if linked else ()
    offered = {str(each.pk): each for each in listed if each.version}
    assignment = offered.get(request.POST.get("assignment", ""))
    if assignment is None:
        return _choices(request, found, secret)
    token = protocol.deep_link(claims, assignment, tool_urls(request)["launch"])
    response = page(request, "lti/answer", back=back, token=token, assignment=assignment)
    return allow(response, found.platform.origins)


def _choices(request: HttpRequest, found: Launch, secret: str) -> HttpResponse:
    claims = Claims(found.platform, found.claims)
    linked = claims.linked_course
    assignments = assignments_of(linked.course) if linked else ()
    context = {"secret": secret, "linked": linked, "assignments": assignments}
    return allow(page(request, "lti/choose", 200, **context), found.platform.origins)


def _find(secret: str) -> Launch:
    found = Launch.objects.filter(digest=digest(secret), expires_at__gt=timezone.now()).first()
    if found is None:
        raise Refusal(Message("lti.stale"))
    return found


def _path(name: str, secret: str) -> str:
    return reverse(name, query={"launch": secret})


def _with_cookie(response: HttpResponse, found: Launch) -> HttpResponse:
    response.set_cookie(
        found.state,
        "1",
        max_age=_LIFE,
        path=reverse("lti-enter"),
        secure=settings.JUDGE_BEHIND_TLS,
        httponly=True,
        samesite="Lax",
    )
    return response
