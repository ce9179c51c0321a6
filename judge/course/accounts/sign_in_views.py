"""Signing in and joining a course: by password, join code or one-time link."""

from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth.views import redirect_to_login
from django.contrib.sessions.backends.db import SessionStore
from django.db import IntegrityError, transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from judge.core.messages import Message
from judge.course.accounts import links
from judge.course.accounts.forms import JoinCode, NewAccount, NewPassword, SignIn
from judge.course.courses import log
from judge.course.models import Course, Link, Member, Role, User
from judge.course.web import throttle
from judge.course.web.access import ONLY_COURSES
from judge.course.web.pages import local_path, page, posted, status_of
from judge.course.web.refusals import Refusal

_RANKS = list(Role.values)


def sign_in(request: HttpRequest) -> HttpResponse:
    form = SignIn(posted(request))
    if form.is_bound:
        require_passwords()
    if form.is_valid():
        if user := check_password(request, **form.cleaned_data):
            return enter(request, user, request.GET.get("next", ""))
        form.add_error(None, Message("accounts.wrong_password"))
    return page(
        request, "entry/sign_in", status_of(form), form=form, empty=not User.objects.exists()
    )


def enter(request: HttpRequest, user: User, onward: str) -> HttpResponse:
    auth.login(request, user)
    request.session.pop(ONLY_COURSES, None)
    SessionStore.clear_expired()
    throttle.forget_expired()
    return redirect(local_path(onward))


def admit(request: HttpRequest, course: Course) -> None:
    """Let a session that reaches only some courses reach this one too."""
    if ONLY_COURSES in request.session:
        request.session[ONLY_COURSES] = sorted({*request.session[ONLY_COURSES], course.pk})


def require_passwords() -> None:
    if not settings.JUDGE_PASSWORDS:
        raise Refusal(Message("identities.passwords_off"), status=403)


def check_password(request: HttpRequest, username: str, password: str) -> User | None:
    """The try is counted first, so that guesses made at the same moment all count."""
    address = throttle.address(request)
    with transaction.atomic():
        strikes = [
            throttle.GUESSES.take(address),
            throttle.PASSWORDS_AT_ADDRESS.take((username, address)),
            throttle.PASSWORDS_OF_ACCOUNT.take(username),
        ]
    user = auth.authenticate(request, username=username, password=password)
    if user:
        with transaction.atomic():
            for strike in strikes:
                strike.delete()
    return user


def sign_out(request: HttpRequest) -> HttpResponse:
    auth.logout(request)
    return redirect("sign-in")


def join(request: HttpRequest) -> HttpResponse:
    form = JoinCode(request.GET if "code" in request.GET else None)
    if form.is_valid():
        strike = throttle.GUESSES.take(throttle.address(request))
        if course := Course.objects.filter(join_code=form.cleaned_data["code"]).first():
            strike.delete()
            return _join_course(request, course, Role.STUDENT, None)
        form.add_error("code", Message("accounts.unknown_join_code"))
    return page(request, "entry/code", status_of(form), form=form)


def link(request: HttpRequest, secret: str) -> HttpResponse:
    """Opening a link changes nothing, since mail scanners and chat programs open links too."""
    found = links.find(secret)
    if found.course:
        return _join_course(request, found.course, Role(found.role), found)
    if found.user is None:
        return _first_account(request, found)
    if found.purpose in (Link.Purpose.PASSWORD, Link.Purpose.FORGOTTEN):
        return _password(request, found, found.user)
    if found.purpose == Link.Purpose.ADDRESS:
        return _confirm_address(request, found)
    is_demo = found.purpose == Link.Purpose.DEMO
    if request.method != "POST":
        return page(request, "entry/demo" if is_demo else "entry/recovery", account=found.user)
    if not is_demo:
        links.spend(found)
    return enter(request, found.user, "/")


def _confirm_address(request: HttpRequest, found: Link) -> HttpResponse:
    if request.method != "POST":
        return page(request, "entry/confirm", found=found)
    with transaction.atomic():
        links.spend(found)
        assert found.user
        User.objects.filter(pk=found.user.pk).update(email=found.email)
    messages.success(request, Message("mail.address_confirmed", address=found.email))
    return redirect("account")


def _first_account(request: HttpRequest, found: Link) -> HttpResponse:
    form = NewAccount(posted(request))
    if form.is_valid():
        with transaction.atomic():
            links.spend(found)
            user = form.save(is_admin=True, creates_courses=True)
        auth.login(request, user)
        return redirect("home")
    return page(request, "entry/first", status_of(form), form=form)


def _password(request: HttpRequest, found: Link, user: User) -> HttpResponse:
    form = NewPassword(posted(request), user)
    if form.is_valid():
        with transaction.atomic():
            links.spend(found)
            links.set_password(user, form.cleaned_data["password"], found.email)
        auth.login(request, user)
        messages.success(request, Message("accounts.password_set", username=user.username))
        return redirect("home")
    return page(request, "entry/password", status_of(form), form=form, account=user)


def _join_course(
    request: HttpRequest, course: Course, role: Role, found: Link | None
) -> HttpResponse:
    """Join a course with the account that is signed in, or with a new one."""
    if course.archived:
        raise Refusal(Message("lifecycle.archived"), status=409)
    user = request.user if isinstance(request.user, User) else None
    if user is None and not settings.JUDGE_PASSWORDS:
        return redirect_to_login(request.get_full_path())
    form = NewAccount(None if user else posted(request))
    if request.method == "POST" and (user or form.is_valid()):
        if user is None:
            throttle.NEW_ACCOUNTS.take(throttle.address(request))
        is_new = not (user and course.members.filter(user=user).exists())
        try:
            with transaction.atomic():
                member = _enrol(course, user or form.save(), role, found)
        except IntegrityError:
            raise Refusal(Message("accounts.username_just_taken"), status=409) from None
        auth.login(request, member.user)
        if is_new:
            admit(request, course)
        return redirect("course", course.pk)
    return page(request, "entry/join", status_of(form), form=form, joining=course, role=role)


def _enrol(course: Course, user: User, role: Role, invitation: Link | None) -> Member:
    member, created = course.members.get_or_create(
        user=user, defaults={"name": user.name, "role": role}
    )
    if not member.active and invitation is None:
        raise Refusal(Message("accounts.removed_from_course"), status=403)
    # An instructor who tries their own invitation must neither spend it nor be demoted.
    if created or not member.active or _RANKS.index(role) > _RANKS.index(member.role):
        member.role, member.active = role, True
        member.save()
        if invitation:
            links.spend(invitation)
        code = "accounts.joined_by_invitation" if invitation else "accounts.joined_by_code"
        log.people(member, Message(code, role=str(role.label)), member)
    return member
