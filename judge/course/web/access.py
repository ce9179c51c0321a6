"""Who may reach a route. Nothing is served without a rule: see `middleware.Defaults`."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from enum import Enum, auto
from functools import wraps
from operator import attrgetter
from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.db.models import FilteredRelation, Model, Q
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.urls import URLPattern, path
from django.utils import timezone
from django.views.decorators.csrf import csrf_exempt, csrf_protect

from judge.core.messages import Message
from judge.course.accounts import tokens
from judge.course.courses import log
from judge.course.groups import sharing
from judge.course.limits import MB
from judge.course.lti.changes import grades_may_have_changed
from judge.course.models import (
    Assignment,
    Attachment,
    Comment,
    CopyFlag,
    Course,
    Member,
    PracticeRun,
    ProblemVersion,
    Role,
    Submission,
    SubmittedFile,
    User,
)
from judge.course.web.languages import speaking
from judge.course.web.refusals import Refusal, refusal_response

ONLY_COURSES = "only_courses"
"""The key in a session for `User.only_courses`."""


class Access(Enum):
    ANYONE = auto()
    SIGNED_IN = auto()
    CREATOR = auto()
    """May create courses."""
    ADMIN = auto()
    ANY_STAFF = auto()
    """The administrator, or staff of some course."""
    MEMBER = auto()
    """This rule and those below apply within the course of the row whose id is in the URL."""
    OWNER = auto()
    OWNER_OR_STAFF = auto()
    STAFF = auto()
    INSTRUCTOR = auto()


class CheckedRequest(HttpRequest):
    """A request that has passed its route's access rule."""

    user: User
    member: Member
    """Only where the route names something in a course."""


@dataclass(frozen=True)
class _Resource:
    """A model whose id can be in a URL, with the attribute paths to its course and its owner."""

    model: type[Model]
    course: str = ""
    owner: str = ""
    also: tuple[str, ...] = ()
    """Relations that most of its views need, to be read in the same query."""


_RESOURCES = {
    "course": _Resource(Course),
    "person": _Resource(Member, "course"),
    "assignment": _Resource(Assignment, "course", also=("version",)),
    "version": _Resource(ProblemVersion, "assignment.course"),
    "submission": _Resource(Submission, "assignment.course", "student"),
    "attachment": _Resource(Attachment, "submission.assignment.course", "submission.student"),
    "file": _Resource(SubmittedFile, "submission.assignment.course", "submission.student"),
    "comment": _Resource(Comment, "submission.assignment.course", "author"),
    "practice": _Resource(PracticeRun, "assignment.course", "student"),
    "flag": _Resource(CopyFlag, "submission.assignment.course"),
}


def route(
    pattern: str,
    view: Callable[..., HttpResponseBase],
    access: Access,
    name: str,
    *,
    methods: tuple[str, ...] = ("GET",),
    max_mb: int = 1,
    when_archived: bool = False,
    cross_site: bool = False,
) -> URLPattern:
    """A URL pattern whose view is called only if the user passes `access`.

    An id named as in `_RESOURCES` reaches the view as its row. Routes under `api/` take a token
    and ignore cookies; all others take cookies and check against cross-site requests, unless they
    are meant for those (`cross_site`). An archived course takes a POST only `when_archived`.
    """
    is_api = pattern.startswith("api/")
    protected = view if is_api or cross_site else csrf_protect(view)

    # The check against cross-site requests reads the body, so it waits for the checks here.
    @csrf_exempt
    @wraps(view)
    def guarded(request: CheckedRequest, **arguments: Any) -> HttpResponseBase:
        language = ExitStack()
        try:
            if is_api:
                request.user = tokens.bearer(request.headers.get("Authorization", ""))
            elif ONLY_COURSES in request.session and request.user.is_authenticated:
                request.user.only_courses = request.session[ONLY_COURSES]
            if access is not Access.ANYONE:
                if not request.user.is_authenticated:
                    return redirect_to_login(request.get_full_path())
                # `judge submit --locale` asks by the header, which a browser always sends.
                if not (is_api and "Accept-Language" in request.headers):
                    language.enter_context(speaking(request.user.locale))
                _require_access(request, access, arguments)
            if ("GET" if request.method == "HEAD" else request.method) not in methods:
                raise Refusal(
                    Message("web.wrong_method", methods=methods),
                    status=405,
                    headers={"Allow": ", ".join(methods)},
                )
            _limit_size(request, max_mb * MB, arguments)
            poster = getattr(request, "member", None) if request.method == "POST" else None
            if poster and poster.course.archived and not when_archived:
                _drain(request)
                raise Refusal(Message("lifecycle.archived"), status=409)
            response: HttpResponse = protected(request, **arguments)  # type: ignore[assignment]
            if poster and poster.is_staff and response.status_code < 400:
                grades_may_have_changed(poster.course_id)
        except Refusal as refusal:
            return refusal_response(request, refusal)
        finally:
            language.close()
        return response

    vars(guarded).update(access=access, methods=methods)
    return path(pattern, guarded, name=name)


def _require_access(request: CheckedRequest, access: Access, arguments: dict[str, Any]) -> None:
    user = request.user
    match access:
        case Access.SIGNED_IN:
            allowed = True
        case Access.CREATOR:
            allowed = user.may_create_courses
        case Access.ADMIN:
            allowed = user.manages_site
        case Access.ANY_STAFF:
            allowed = is_any_staff(user)
        case _:
            allowed = _check_membership(request, access, arguments)
    if not allowed:
        raise Refusal.not_found()


def is_any_staff(user: User) -> bool:
    return user.manages_site or user.places().exclude(role=Role.STUDENT).exists()


def _check_membership(request: CheckedRequest, access: Access, arguments: dict[str, Any]) -> bool:
    (key,) = arguments.keys() & _RESOURCES.keys()
    resource = _RESOURCES[key]
    to_course = resource.course.replace(".", "__")
    members = f"{to_course}__members".removeprefix("__")
    own_place = Q(**{f"{members}__user": request.user, f"{members}__active": True})
    related = [each.replace(".", "__") for each in (resource.course, resource.owner) if each]
    row = (
        resource.model._default_manager.filter(pk=arguments[key])
        .annotate(reader=FilteredRelation(members, condition=own_place))
        .select_related("reader", *related, *resource.also)
        .first()
    )
    member: Member | None = getattr(row, "reader", None)
    if row is None or member is None:
        return False
    course = attrgetter(resource.course)(row) if resource.course else row
    only_courses = request.user.only_courses
    if only_courses is not None and member.course_id not in only_courses:
        return False
    member.user = request.user
    member.course = course
    owns = bool(resource.owner) and _owns(member, row, resource)
    visible = not isinstance(row, Assignment) or row.is_visible
    allowed = {
        Access.MEMBER: member.is_staff or visible,
        Access.OWNER: owns,
        Access.OWNER_OR_STAFF: owns or member.is_staff,
        Access.STAFF: member.is_staff,
        Access.INSTRUCTOR: member.is_instructor,
    }[access]
    if allowed:
        arguments[key], request.member = row, member
        timezone.activate(member.course.zone)
    return allowed


def _owns(member: Member, row: Model, resource: _Resource) -> bool:
    parent, _, name = resource.owner.rpartition(".")
    owned = attrgetter(parent)(row) if parent else row
    if isinstance(owned, Submission):
        return sharing.owns(member, owned)
    return bool(getattr(owned, name) == member)


def _limit_size(request: CheckedRequest, max_bytes: int, arguments: dict[str, Any]) -> None:
    stated = request.META.get("CONTENT_LENGTH") or "0"
    size = int(stated) if stated.isdecimal() else 0
    if size <= max_bytes:
        return
    refusal = Refusal(Message("web.too_large", size=size / MB, limit=max_bytes // MB), status=413)
    if hasattr(request, "member"):
        submission = arguments.get("submission")
        assignment = submission.assignment if submission else arguments.get("assignment")
        log.refusal(request.member, assignment, refusal.message)
        if size <= 4 * max_bytes:
            _drain(request)
    raise refusal


def _drain(request: CheckedRequest) -> None:
    """A browser shows no answer until it has sent everything."""
    while request.read(MB):
        pass
