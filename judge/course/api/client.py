"""The other end of the API, for `judge submit`. It imports nothing of the site."""

import base64
import json
import re
import secrets
import time
from collections.abc import Callable, Mapping
from http.client import HTTPException
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import HTTPRedirectHandler, Request, build_opener

from judge.core.errors import JudgeError, SubmissionError
from judge.course.limits import ATTACHMENT_MB, MB
from judge.reports.text import count, visible

Answer = dict[str, Any]

_ADDRESS = re.compile(r"(https?://[\w.:\[\]-]+)/assignments/(\d+)/?([?#].*)?", re.I | re.ASCII)
_RETRY_SECONDS = (1, 2, 4)
_PATIENCE_SECONDS = 120


class _Unreachable(Exception):
    """Worth another try."""


class _NoRedirects(HTTPRedirectHandler):
    def redirect_request(self, *_: Any) -> None:
        """urllib would hand the token to whichever host a redirect names."""


class Client:
    def __init__(self, assignment_url: str) -> None:
        match = _ADDRESS.fullmatch(assignment_url.strip())
        if match is None:
            raise SubmissionError(
                f"{visible(assignment_url)} is not the address of an assignment's page, such as "
                "https://judge.example.edu/assignments/3/."
            )
        self._site, self._assignment = match[1], match[2]
        self._token = ""

    @property
    def is_unencrypted(self) -> bool:
        site = urlsplit(self._site)
        return site.scheme == "http" and site.hostname not in ("localhost", "127.0.0.1", "::1")

    def submit(
        self, token: str, files: Mapping[str, bytes], attachments: Mapping[str, Path]
    ) -> Answer:
        if not re.fullmatch(r"[\w-]+", token, re.ASCII):
            raise SubmissionError("That is not a token. Copy it again from your Account page.")
        self._token = token
        body = {
            "files": {name: _encoded(data) for name, data in files.items()},
            "attachments": {item: _attachment(path) for item, path in attachments.items()},
        }
        # With one key for all tries, a receipt that was lost on the way costs no second attempt.
        path, key = f"assignments/{self._assignment}/submissions", secrets.token_urlsafe(16)
        for pause in _RETRY_SECONDS:
            try:
                return self._call(path, body, key)
            except _Unreachable:
                time.sleep(pause)
        try:
            return self._call(path, body, key)
        except _Unreachable as error:
            raise JudgeError(
                f"No receipt came from {self._site}: {error}. Look at the assignment's page "
                "before you send it again."
            ) from None

    def wait(self, answer: Answer, progress: Callable[[str], None]) -> Answer:
        pause, heard = 0.3, time.monotonic()
        while answer["state"] == "queued":
            progress(f"Place {answer['place']} in the queue" if answer["place"] else "Being graded")
            time.sleep(pause)
            pause = min(pause * 1.3, 4)
            try:
                answer, heard = self._call(f"submissions/{answer['id']}"), time.monotonic()
            except _Unreachable as error:
                if time.monotonic() - heard > _PATIENCE_SECONDS:
                    raise JudgeError(
                        f"The site has stopped answering: {error}. The receipt stands."
                    ) from None
        return answer

    def _call(self, path: str, body: object = None, key: str = "") -> Answer:
        headers = {"Authorization": f"Bearer {self._token}"}
        if body:
            headers |= {"Content-Type": "application/json", "Idempotency-Key": key}
        data = json.dumps(body).encode() if body else None
        try:
            request = Request(f"{self._site}/api/v1/{path}", data, headers)
            with build_opener(_NoRedirects).open(request, timeout=60) as response:
                answer = _parsed(response.read())
        except HTTPError as error:
            with error:
                raise self._failure(error) from None
        except (OSError, HTTPException, ValueError) as error:
            raise _Unreachable(visible(str(getattr(error, "reason", error)))) from None
        if "checksum" not in answer:
            raise SubmissionError(f"{self._site} does not answer as a judge site does.")
        return answer

    def _failure(self, error: HTTPError) -> Exception:
        why = visible(str(_parsed(error.read()).get("error", f"HTTP status {error.code}")))
        if error.code >= 500:
            return _Unreachable(why.rstrip("."))
        if moved := error.headers.get("Location"):
            return SubmissionError(f"The site redirects to {visible(moved)}. Use that host.")
        return SubmissionError(f"Refused: {why}")


def _parsed(data: bytes) -> Answer:
    try:
        answer = json.loads(data)
    except ValueError:
        return {}
    return answer if isinstance(answer, dict) else {}


def _encoded(data: bytes) -> dict[str, str]:
    return {"base64": base64.b64encode(data).decode()}


def _attachment(path: Path) -> dict[str, str]:
    if path.stat().st_size > ATTACHMENT_MB * MB:
        raise SubmissionError(f"{visible(path.name)} is larger than {ATTACHMENT_MB} MB.")
    return {"name": visible(path.name)} | _encoded(path.read_bytes())


def receipt_lines(answer: Answer) -> list[str]:
    lines = [
        f"Received attempt {answer['number']} at {answer['received_at']}",
        f"SHA-256 {answer['checksum']}",
        str(answer["url"]),
    ]
    if answer["days_late"]:
        late = count(answer["days_late"], "day")
        lines.append(f"It is {late} late, which costs {answer['penalty_percent']}%.")
    if answer["attempts_left"] is not None:
        lines.append(f"{count(answer['attempts_left'], 'attempt')} left.")
    return [visible(line) for line in lines]
