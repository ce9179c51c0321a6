"""The few pages that a platform may show in a frame. They need no cookie."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.clickjacking import xframe_options_exempt

from judge.course.models import Platform
from judge.course.web.middleware import POLICY
from judge.course.web.pages import absolute, page
from judge.course.web.refusals import Refusal


def tool_urls(request: HttpRequest) -> dict[str, str]:
    return {name: absolute(request, reverse(f"lti-{name}")) for name in ("login", "launch", "keys")}


def is_framed(request: HttpRequest) -> bool:
    return request.headers.get("Sec-Fetch-Dest") in ("iframe", "frame")


def allow(response: HttpResponse, origins: str) -> HttpResponse:
    """These may frame it, and its forms may post to them."""
    policy = POLICY.replace("frame-ancestors 'none'", f"frame-ancestors {origins}")
    policy = policy.replace("form-action 'self'", f"form-action 'self' {origins}")
    response["Content-Security-Policy"] = policy if origins else POLICY
    return response


def framed(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Any platform may frame its refusals, since a refused request may name none."""

    @wraps(view)
    def refusing_in_frame(request: HttpRequest, **arguments: Any) -> HttpResponse:
        try:
            return view(request, **arguments)
        except Refusal as refusal:
            response = page(request, "lti/refused", refusal.status, message=refusal.message)
            return allow(response, " ".join(Platform.objects.values_list("origins", flat=True)))

    return xframe_options_exempt(refusing_in_frame)
