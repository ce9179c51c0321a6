"""The other end of the API, for `judge submit`. It imports nothing of the site."""

import base64
import json
import re
import secrets
import time
from collections.abc import Callable, Collection, Mapping
from http.client import HTTPException
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import Request

from judge.core.errors import JudgeError, SubmissionError
from judge.core.messages import Message
from judge.core.text import shorten, visible
from judge.course.api.connection import open_request
from judge.course.limits import ATTACHMENT_MB, MB, REQUEST_MB

Answer = dict[str, Any]

_ADDRESS = re.compile(r"(https?://[\w.:\[\]-]+)/assignments/(\d+)/?([?#].*)?", re.I | re.ASCII)
_RETRY_SECONDS = (1, 2, 4)
_PATIENCE_SECONDS = 120


class _Unreachable(Exception):
    """Worth another try. Its one argument is the message that says what went wrong."""


class Client:
    def __init__(
        self, assignment_url: str, locale: str | None = None, *, practice: bool = False
    ) -> None:
        """Without `locale`, the site answers in the language of the account or of the problem."""
        self._locale = locale
        self._practice = practice
        # A path and not a flag in the body, so that no site can take practice for an attempt.
        self._collection = "practice" if practice else "submissions"
        match = _ADDRESS.fullmatch(assignment_url.strip())
        if match is None:
            raise SubmissionError(Message("submit.bad_address", address=visible(assignment_url)))
        self._site, self._assignment = match[1], match[2]
        self._token = ""

    @property
    def is_unencrypted(self) -> bool:
        site = urlsplit(self._site)
        return site.scheme == "http" and site.hostname not in ("localhost", "127.0.0.1", "::1")

    def submit(
        self, token: str, files: Mapping[str, bytes], attachments: Collection[tuple[str, Path]]
    ) -> Answer:
        if not re.fullmatch(r"[\w-]+", token, re.ASCII):
            raise SubmissionError(Message("submit.bad_token"))
        self._token = token
        if len(attachments) != len(dict(attachments)):
            items = [item for item, _ in attachments]
            twice = visible(max(items, key=items.count))
            raise SubmissionError(Message("upload.two_files_for_item", item=twice))
        _check_sizes(files, attachments)
        body = {
            "files": {name: _encoded(data) for name, data in files.items()},
            "attachments": {
                item: {"name": visible(path.name)} | _encoded(path.read_bytes())
                for item, path in attachments
            },
        }
        # With one key for all tries, a receipt that was lost on the way costs no second attempt.
        path, key = f"assignments/{self._assignment}/{self._collection}", secrets.token_urlsafe(16)
        for pause in _RETRY_SECONDS:
            try:
                return self._call(path, body, key)
            except _Unreachable:
                time.sleep(pause)
        try:
            return self._call(path, body, key)
        except _Unreachable as error:
            message = Message("submit.no_receipt", site=self._site, why=error.args[0])
            raise JudgeError(message) from None

    def wait(self, answer: Answer, progress: Callable[[str], None]) -> Answer:
        """Ask until there is a result or a fault. A later site may have more states before that."""
        path = f"{self._collection}/{answer['id']}"
        pause, last_answer_at = 0.1, time.monotonic()
        while answer["state"] != "fault" and answer.get("result") is None:
            place = answer.get("place")
            progress(Message("submit.place", place=place) if place else Message("submit.grading"))
            time.sleep(pause)
            pause = min(pause * 1.15, 4)
            try:
                answer, last_answer_at = self._call(path), time.monotonic()
            except (_Unreachable, SubmissionError) as error:
                # Not a refusal any more: the attempt has been received.
                is_final = isinstance(error, SubmissionError)
                if is_final or time.monotonic() - last_answer_at > _PATIENCE_SECONDS:
                    code = "practice.no_result" if self._practice else "submit.no_result"
                    raise JudgeError(Message(code, why=error.args[0])) from None
        return answer

    def _call(self, path: str, body: object = None, key: str = "") -> Answer:
        headers = {"Authorization": f"Bearer {self._token}"}
        if self._locale:
            headers["Accept-Language"] = self._locale
        if body:
            headers |= {"Content-Type": "application/json", "Idempotency-Key": key}
        data = json.dumps(body).encode() if body else None
        try:
            request = Request(f"{self._site}/api/v1/{path}", data, headers)
            with open_request(request) as response:
                answer = _parsed(response.read())
        except HTTPError as error:
            with error:
                raise self._failure(error, path, len(data or b"")) from None
        except (OSError, HTTPException, ValueError) as error:
            reason = visible(str(getattr(error, "reason", error)))
            raise _Unreachable(Message("submit.no_connection", reason=reason)) from None
        if "checksum" not in answer:
            raise SubmissionError(Message("submit.not_a_judge_site", site=self._site))
        return answer

    def _failure(self, error: HTTPError, path: str, sent_bytes: int) -> Exception:
        status = error.code
        if moved := error.headers.get("Location"):
            target = shorten(visible(moved.partition("?")[0]), 200)
            if target.endswith(path):
                return SubmissionError(Message("submit.moved", address=target.split("/api/")[0]))
            return SubmissionError(Message("submit.redirect_to_sign_in", address=target))
        try:
            reason = _parsed(error.read()).get("error")
        except (OSError, HTTPException):
            reason = None
        if isinstance(reason, str) and status == 404 and path.endswith("/practice"):
            return SubmissionError(Message("practice.not_offered"))
        if isinstance(reason, str):
            why = Message.verbatim(visible(reason))
            if status >= 500:
                return _Unreachable(why)
            return SubmissionError(Message("submit.refused", why=why))
        # The site's own errors are JSON, so this one is from something in front of it.
        if status >= 500 or status in (408, 429):
            return _Unreachable(Message("submit.proxy_no_site", status=status))
        if status == 413:
            return SubmissionError(Message("submit.proxy_too_large", size=sent_bytes / MB))
        if status in (401, 403, 407):
            return SubmissionError(Message("submit.proxy_sign_in", status=status))
        return SubmissionError(Message("submit.proxy_error", site=self._site, status=status))


def _check_sizes(files: Mapping[str, bytes], attachments: Collection[tuple[str, Path]]) -> None:
    """Before sending, since the site cannot name the files of a request that it will not read."""
    sizes = [(path.stat().st_size, path.name) for _, path in attachments]
    for size, name in sizes:
        if size > ATTACHMENT_MB * MB:
            message = Message("upload.file_too_large", name=visible(name), limit=ATTACHMENT_MB)
            raise SubmissionError(message)
    sizes += [(len(data), name) for name, data in files.items()]
    if (total := sum(size for size, _ in sizes)) > REQUEST_MB * MB:
        largest = visible(max(sizes)[1])
        raise SubmissionError(
            Message("submit.too_large", size=total / MB, limit=REQUEST_MB, largest=largest)
        )


def _parsed(data: bytes) -> Answer:
    try:
        answer = json.loads(data)
    except (ValueError, RecursionError):
        return {}
    return answer if isinstance(answer, dict) else {}


def _encoded(data: bytes) -> dict[str, str]:
    return {"base64": base64.b64encode(data).decode()}
