"""Telling a user why a request was refused or failed, as a page or as JSON."""

from collections.abc import Mapping

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string

from judge.core.messages import Message


class Refusal(Exception):
    """What was asked cannot be done; the message tells the user why."""

    def __init__(
        self, message: Message, *, status: int = 400, headers: Mapping[str, str] | None = None
    ) -> None:
        super().__init__(message)
        self.message = message
        self.status = status
        self.headers = dict(headers or {})

    @classmethod
    def not_found(cls) -> "Refusal":
        """One answer for what is missing and what is someone else's, so ids reveal nothing."""
        return cls(Message("web.not_found"), status=404)


def refusal_response(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    response: HttpResponse
    if request.path.startswith("/api/"):
        response = JsonResponse({"error": refusal.message}, status=refusal.status)
    else:
        heading = "web.heading_not_found" if refusal.status == 404 else "web.heading_refused"
        context = {"heading": Message(heading), "message": refusal.message}
        response = render(request, "course/refusal.html", context, status=refusal.status)
    for name, value in refusal.headers.items():
        response[name] = value
    return response


def error_response(request: HttpRequest, message: Message, status: int) -> HttpResponse:
    """An error page that needs no database, for when the site itself has failed."""
    if request.path.startswith("/api/"):
        return JsonResponse({"error": message}, status=status)
    page = render_to_string("course/error.html", {"message": message})
    return HttpResponse(page, status=status)
