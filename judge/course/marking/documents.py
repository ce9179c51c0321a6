"""Showing a student's document, so that nothing in it can run as part of this site.

The server parses no PDF and no picture: the browser does, inside its own sandbox.
"""

import base64
import re
from datetime import datetime
from functools import lru_cache
from pathlib import PurePosixPath

from django.http import HttpResponse
from django.template.loader import render_to_string

from judge.core.messages import NO_MESSAGE, Message
from judge.core.text import clip, visible
from judge.course.models import Attachment, Blob, SubmittedFile
from judge.course.web.access import CheckedRequest
from judge.course.web.pages import disposition
from judge.files.source_text import source_text

POLICY = (
    "sandbox; default-src 'none'; style-src 'self'; img-src data:; "
    "form-action 'none'; base-uri 'none'; frame-ancestors 'self'"
)
"""`sandbox` gives the document an origin of its own, with no scripts and no cookies."""

_PICTURES = {
    "image/png": rb"\x89PNG\r\n\x1a\n",
    "image/jpeg": rb"\xff\xd8\xff",
    "image/gif": rb"GIF8[79]a",
    "image/webp": rb"RIFF[\s\S]{4}WEBP",
}
_PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp")
_TEXT_SUFFIXES = (".txt", ".md", ".tex", ".csv")
_LONGEST_TEXT = 200_000


def _suffix(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def can_show(name: str) -> bool:
    return _suffix(name) in (".pdf", ".svg", *_PICTURE_SUFFIXES, *_TEXT_SUFFIXES)


def _is_pdf(name: str, data: bytes) -> bool:
    # Readers allow stray bytes before the header. So would an archive that holds a PDF.
    return data.startswith(b"%PDF-") or (_suffix(name) == ".pdf" and b"%PDF-" in data[:1024])


def _picture_type(name: str, data: bytes) -> str:
    if _suffix(name) == ".svg":
        return "image/svg+xml"
    return next((kind for kind, start in _PICTURES.items() if re.match(start, data)), "")


def _fault(name: str, data: bytes) -> str:
    """The code of the message that says what is wrong with the file; empty if nothing shows."""
    if _is_pdf(name, data):
        # A PDF may have several end marks, but no object comes after the last.
        before, end, after = data.rpartition(b"%%EOF")
        whole = end and b"startxref" in before and b" obj" not in after
        return "" if whole else "marking.pdf_damaged"
    if _picture_type(name, data):
        return ""
    if _suffix(name) == ".pdf":
        return "marking.not_a_pdf"
    return "marking.not_a_picture" if _suffix(name) in _PICTURE_SUFFIXES else ""


def fault(attachment: Attachment) -> Message:
    """Why it will not open, if that can be told from its two ends."""
    code = _stored_fault(attachment.name, attachment.content_id, attachment.received_at)
    return Message(code, name=attachment.name) if code else NO_MESSAGE


@lru_cache(maxsize=4096)
def _stored_fault(name: str, blob_id: int, _received_at: datetime) -> str:
    """The time tells apart files that had the same id in a database since restored."""
    return _fault(name, Blob.objects.get(pk=blob_id).read())


def show_attachment(request: CheckedRequest, attachment: Attachment) -> HttpResponse:
    return _shown(attachment.name, attachment.content.read())


def show_file(request: CheckedRequest, file: SubmittedFile) -> HttpResponse:
    return _shown(file.name.rpartition("/")[2], file.content.read())


def _shown(name: str, data: bytes) -> HttpResponse:
    """A PDF goes as it is. All else goes in a page of ours: in an `img`, an SVG runs nothing."""
    if code := _fault(name, data):
        response = _page(name, message=Message(code, name=name))
    elif _is_pdf(name, data):
        response = HttpResponse(data, "application/pdf")
        response["Content-Disposition"] = disposition(name, save=False)
    elif kind := _picture_type(name, data):
        response = _page(name, picture=f"data:{kind};base64,{base64.b64encode(data).decode()}")
    elif _suffix(name) in _TEXT_SUFFIXES:
        response = _page(name, text=visible(clip(source_text(data), _LONGEST_TEXT)))
    else:
        response = _page(name, message=Message("marking.cannot_show", name=name))
    response["Content-Security-Policy"] = POLICY
    response["X-Frame-Options"] = "SAMEORIGIN"
    return response


def _page(name: str, *, message: str = "", picture: str = "", text: str = "") -> HttpResponse:
    context = {"name": name, "message": message, "picture": picture, "text": text}
    return HttpResponse(render_to_string("course/marking/document.html", context))
