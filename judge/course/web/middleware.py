"""What holds for every response."""

import logging
from collections.abc import Callable
from typing import Any

from django.db import InterfaceError, OperationalError
from django.http import Http404, HttpRequest, HttpResponse
from django.utils import timezone

from judge.course.web.refusals import breakdown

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
        with timezone.override(None):
            response = self._get_response(request)
        response["Content-Security-Policy"] = POLICY
        # Lab machines are shared: Back must not show a grade after signing out.
        response.setdefault("Cache-Control", "no-store")
        return response

    def process_view(self, request: HttpRequest, view: Callable[..., Any], *_: Any) -> None:
        if not hasattr(view, "access"):
            logger.error("%s has no access rule, so it is not served", view)
            raise Http404

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, OperationalError | InterfaceError):
            return None
        logger.error("the database failed: %s", error)
        message = "The database is not answering. Without a receipt, send your work again shortly."
        response = breakdown(request, message, 503)
        response["Retry-After"] = "5"
        return response
