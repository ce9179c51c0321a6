"""A class that submits over HTTP, and a record of every request."""

import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.request import Request

from tests.drill.deployment import http

_PATIENCE_SECONDS = 600
"""Long, since on a busy machine a request that is given up and sent again only adds to the wait."""


@dataclass
class Work:
    number: int
    token: str
    solver: str
    files: dict[str, str]
    after_seconds: float
    receipt: int | None = None
    received_at: float = 0
    route: str = "submissions"
    """Or `practice`."""


@dataclass(frozen=True)
class Exchange:
    method: str
    path: str
    status: int | None
    """None if no answer came."""
    started: float
    ended: float


@dataclass
class Students:
    url: str
    assignment_id: int
    exchanges: list[Exchange] = field(default_factory=list)

    def ask(self, path, work, body=None):
        """The answer as JSON, or None unless it is a success."""
        headers = {
            "Authorization": f"Bearer {work.token}",
            "Content-Type": "application/json",
            "Idempotency-Key": f"drill-{work.number}",
        }
        request = Request(self.url + path, body and json.dumps(body).encode(), headers)
        started, status, answer = time.time(), None, None
        try:
            with http.open(request, timeout=_PATIENCE_SECONDS) as response:
                answer, status = json.load(response), response.status
        except HTTPError as error:
            status = error.code
        except (OSError, HTTPException):
            pass
        self.exchanges.append(Exchange(request.get_method(), path, status, started, time.time()))
        return answer

    def submit_all(self, works, start):
        """Each arrives at its own time, whatever became of the others."""
        with ThreadPoolExecutor(len(works)) as pool:
            sent = []
            for work in sorted(works, key=lambda work: work.after_seconds):
                time.sleep(max(0, start + work.after_seconds - time.time()))
                sent.append(pool.submit(self._submit, work))
        for each in sent:
            each.result()

    def _submit(self, work):
        """Until there is a receipt, as a student would."""
        path = f"/api/v1/assignments/{self.assignment_id}/{work.route}"
        deadline = time.time() + _PATIENCE_SECONDS
        while time.time() < deadline:
            if receipt := self.ask(path, work, {"files": work.files}):
                work.receipt, work.received_at = receipt["id"], time.time()
                return
            time.sleep(2)

    def look_at(self, work):
        return self.ask(f"/api/v1/submissions/{work.receipt}", work)

    def keep_looking(self, works, random, enough: threading.Event):
        while not enough.wait(0.5):
            if received := [work for work in works if work.receipt]:
                self.look_at(random.choice(received))
