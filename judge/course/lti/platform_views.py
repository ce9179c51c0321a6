"""The administrator's pages: platforms and keys."""

import secrets
from datetime import timedelta

from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils import timezone

from judge.core.messages import Message
from judge.course.accounts.tokens import digest
from judge.course.lti import keys
from judge.course.lti.forms import NewPlatform, PlatformValues
from judge.course.lti.framing import allow, framed, tool_urls
from judge.course.models import Platform
from judge.course.web.access import CheckedRequest
from judge.course.web.pages import absolute, page, posted, status_of
from judge.course.web.refusals import Refusal

_REGISTRATION_LIFE = timedelta(days=1)


def list_platforms(request: CheckedRequest) -> HttpResponse:
    form = NewPlatform(posted(request))
    if form.is_valid():
        return redirect("platform", form.save().pk)
    platforms = Platform.objects.annotate(course_count=Count("courses")).order_by("id")
    key = keys.current() if platforms else None
    return page(request, "lti/platforms", status_of(form), form=form, platforms=platforms, key=key)


def rotate_key(request: CheckedRequest) -> HttpResponse:
    keys.rotate()
    messages.success(request, Message("lti.key_rotated"))
    return redirect("platforms")


def edit_platform(request: CheckedRequest, platform_id: int) -> HttpResponse:
    platform = get_object_or_404(Platform, pk=platform_id)
    if "delete" in request.POST:
        platform.delete()
        return redirect("platforms")
    keys.current()
    address = ""
    if "register" in request.POST:
        secret = secrets.token_urlsafe(24)
        platform.registration_digest = digest(secret)
        platform.registration_expires_at = timezone.now() + _REGISTRATION_LIFE
        platform.save()
        address = absolute(request, reverse("lti-register", args=[secret]))
    data = None if address else posted(request)
    form = PlatformValues(data, instance=Platform.objects.get(pk=platform_id))
    if form.is_valid():
        form.instance.registration_digest = ""
        form.save()
        messages.success(request, Message("web.saved"))
        return redirect("platforms")
    context = {"form": form, "platform": platform, "address": address, "urls": tool_urls(request)}
    return page(request, "lti/platform", status_of(form), **context)


@framed
def register(request: HttpRequest, secret: str) -> HttpResponse:
    """The platform opens this. The secret in its address is the administrator's permission."""
    from judge.course.lti import registering

    waiting = Platform.objects.filter(registration_expires_at__gt=timezone.now())
    platform = waiting.filter(registration_digest=digest(secret)).first()
    if platform is None:
        raise Refusal(Message("lti.registration_gone"))
    if "openid_configuration" not in request.GET:
        raise Refusal(Message("lti.paste_into_platform"))
    if done := request.method == "POST":
        registering.register(request, platform)
    return allow(page(request, "lti/register", platform=platform, done=done), platform.origins)
