"""The forms that lead to a letter."""

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from judge.core.messages import Message
from judge.course.accounts import links
from judge.course.accounts.forms import Forgotten, OwnAddress
from judge.course.accounts.sign_in_views import check_password
from judge.course.courses import log
from judge.course.mail import letters
from judge.course.models import Course, Letter
from judge.course.web import throttle
from judge.course.web.access import CheckedRequest
from judge.course.web.pages import page, posted, status_of
from judge.course.web.refusals import Refusal


def forgotten(request: HttpRequest) -> HttpResponse:
    """It looks up nobody, so neither its answer nor its speed tells who has an account."""
    if not letters.is_on() or not settings.JUDGE_PASSWORDS:
        raise Refusal(Message("mail.no_reset_by_mail"), status=409)
    form = Forgotten(posted(request))
    if not form.is_valid():
        return page(request, "entry/forgotten", status_of(form), form=form)
    typed = form.cleaned_data["name"]
    throttle.LETTERS_FROM_ADDRESS.take(throttle.address(request))
    throttle.LETTERS_TO_PERSON.take(typed)
    letters.queue(request, [Letter(purpose=Letter.Purpose.FORGOTTEN, typed=typed)])
    messages.success(request, Message("mail.forgotten_asked"))
    return redirect("sign-in")


def own_address(request: CheckedRequest) -> HttpResponse:
    """The address can reset the password, so changing it takes the password."""
    _require_mail()
    user = request.user
    form = OwnAddress(posted(request), asks_password=bool(user.password))
    if form.is_valid():
        data = form.cleaned_data
        if not user.password or check_password(request, user.username, data["current"]):
            throttle.LETTERS_TO_PERSON.take(user.pk)
            letter = Letter(purpose=Letter.Purpose.ADDRESS, sender=user, typed=data["email"])
            letters.queue(request, [letter])
            messages.success(request, Message("mail.address_asked", address=data["email"]))
            return redirect("account")
        form.add_error("current", Message("accounts.not_current_password"))
    return page(request, "accounts/address", status_of(form), form=form)


def password_links(request: CheckedRequest, course: Course) -> HttpResponse:
    _require_mail()
    throttle.LETTERS_TO_PERSON.take(("course", course.pk))
    students = list(course.newcomers().select_related("user"))
    allowed = set(links.resettable(request.user, [each.user for each in students]))
    batch = [
        Letter(purpose=Letter.Purpose.PASSWORD, sender=request.user, member=each)
        for each in students
        if each.address and each.user in allowed
    ]
    letters.queue(request, batch, scope=str(course.pk))
    sent = Message("mail.links_queued", count=len(batch))
    log.people(request.member, sent)
    messages.success(request, sent)
    if left := len(students) - len(batch):
        messages.warning(request, Message("mail.links_not_queued", count=left))
    return redirect("people", course.pk)


def _require_mail() -> None:
    if not letters.is_on():
        raise Refusal(Message("mail.off"), status=409)
