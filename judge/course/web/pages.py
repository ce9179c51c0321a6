"""Helpers that most views use."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from django.conf import settings
from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.utils.http import content_disposition_header, url_has_allowed_host_and_scheme

from judge.course.web.refusals import Refusal

Row = TypeVar("Row")
ROWS_PER_PAGE = 100


def page(request: HttpRequest, name: str, /, status: int = 200, **context: Any) -> HttpResponse:
    return render(request, f"course/{name}.html", context, status=status)


def posted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


def status_of(*forms: BaseForm) -> int:
    return 400 if any(form.errors for form in forms) else 200


@contextmanager
def refusals_into(form: BaseForm) -> Iterator[None]:
    """Show a refusal on the form, so that what was typed is not lost."""
    try:
        yield
    except Refusal as refusal:
        form.add_error(None, refusal.message)


def paged(request: HttpRequest, rows: "Sequence[Row] | QuerySet[Any, Row]") -> "Page[Row]":
    return Paginator(rows, ROWS_PER_PAGE).get_page(request.GET.get("page"))


def download(
    data: bytes, name: str, content_type: str = "application/octet-stream"
) -> HttpResponse:
    """Always saved, never shown: a student's file must not run as a page of this site."""
    return HttpResponse(data, content_type, headers={"Content-Disposition": disposition(name)})


def disposition(name: str, *, save: bool = True) -> str:
    safe = "".join(c if c.isalnum() or c in " .-_()" else "_" for c in name)
    return content_disposition_header(save, safe) or "inline"


def local_path(asked: str) -> str:
    """Where a `next` parameter may lead: never to another site."""
    return asked if asked.startswith("/") and url_has_allowed_host_and_scheme(asked, None) else "/"


def absolute(request: HttpRequest, path: str) -> str:
    public: str = settings.JUDGE_PUBLIC_URL
    return public + path if public else request.build_absolute_uri(path)
