"""Saying no, as a page or as JSON."""

from collections.abc import Mapping
from http import HTTPStatus

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string


class Refusal(Exception):
    """What was asked cannot be done; the text tells the user why."""

    def __init__(
        self, message: str, *, status: int = 400, headers: Mapping[str, str] | None = None
    ) -> None:
        super().__init__(message)
        self.status = status
        self.headers = dict(headers or {})

    @classmethod
    def not_found(cls) -> "Refusal":
        """The same for what is missing and what is another's, so that ids tell nothing."""
        return cls("There is no such page, or it is not yours to see.", status=404)


def refusal_response(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    response: HttpResponse
    if request.path.startswith("/api/"):
        response = JsonResponse({"error": str(refusal)}, status=refusal.status)
    else:
        context = {"heading": HTTPStatus(refusal.status).phrase, "message": str(refusal)}
        response = render(request, "course/refusal.html", context, status=refusal.status)
    for name, value in refusal.headers.items():
        response[name] = value
    return response


def breakdown(request: HttpRequest, message: str, status: int) -> HttpResponse:
    """An answer that needs no database."""
    if request.path.startswith("/api/"):
        return JsonResponse({"error": message}, status=status)
    page = render_to_string("course/breakdown.html", {"message": message})
    return HttpResponse(page, status=status)
