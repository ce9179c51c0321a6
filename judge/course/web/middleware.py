"""Headers and checks for every response, and the answer when the database or a disk fails."""

import logging
from collections.abc import Callable
from typing import Any

from django.db import InterfaceError, OperationalError
from django.http import Http404, HttpRequest, HttpResponse
from django.utils import timezone

from judge.core.messages import Message
from judge.course.disks import is_disk_full
from judge.course.web.languages import locale_of, speaking
from judge.course.web.refusals import error_response

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)

logger = logging.getLogger(__name__)


class Defaults:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self._get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        # A route in a course activates its time zone, which must not outlast the request.
        with timezone.override(None), speaking(locale_of(request)):
            response = self._get_response(request)
        response.setdefault("Content-Security-Policy", POLICY)
        # Lab machines are shared: Back must not show a grade after signing out.
        response.setdefault("Cache-Control", "no-store")
        return response

    def process_view(self, request: HttpRequest, view: Callable[..., Any], *_: Any) -> None:
        if not hasattr(view, "access"):
            logger.error("%s has no access rule, so it is not served", view)
            raise Http404

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if is_disk_full(error):
            logger.error("a disk is full: %s", error)
            message = Message("web.disk_full")
        elif isinstance(error, OperationalError | InterfaceError):
            logger.error("the database failed: %s", error)
            message = Message("web.database_down")
        else:
            return None
        response = error_response(request, message, 503)
        response["Retry-After"] = "5"
        return response
