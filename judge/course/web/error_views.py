"""What Django answers when no view of ours can."""

from django.http import HttpRequest, HttpResponse

from judge.core.messages import Message
from judge.course.web.refusals import Refusal, error_response, refusal_response


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refusal_response(request, Refusal.not_found())


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return error_response(request, Message("web.bad_request"), 400)


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    return refusal_response(request, Refusal(Message("web.stale_form"), status=403))


def server_error(request: HttpRequest) -> HttpResponse:
    return error_response(request, Message("web.server_error"), 500)
