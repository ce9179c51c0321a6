"""`judge submit` against servers that are not today's site: proxies, and later releases."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from click.testing import CliRunner

from judge.cli import cli
from judge.course.api import client
from judge.course.limits import MB
from tests.services import free_port

PAGE = b"<html><body><h1>Something else</h1></body></html>"
RECEIPT = {
    "id": 7, "url": "http://site/submissions/7/", "number": 1, "received_at": "2030-01-01T00:00Z",
    "state": "queued", "days_late": 0, "penalty_percent": 0, "points": None, "counts": False,
    "checksum": "c", "attempts_left": None, "place": 1, "result": None,
}  # fmt: skip


def answer(**changes):
    return 200, json.dumps(RECEIPT | changes).encode()


@pytest.fixture
def submit(monkeypatch, tmp_path):
    """Runs the command against a server that gives these answers in turn, and then the last."""
    monkeypatch.setattr(client.time, "sleep", lambda seconds: None)
    script, keys = [], []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            status, body, *location = script.pop(0) if len(script) > 1 else script[0]
            # As real proxies do, it refuses a large body without reading it.
            if status != 413:
                self.rfile.read(int(self.headers.get("Content-Length", 0)))
            keys.append(self.headers["Idempotency-Key"])
            self.send_response(status)
            self.send_header("Content-Length", len(body))
            if location:
                self.send_header("Location", *location)
            self.end_headers()
            self.wfile.write(body)

        do_GET = do_POST

    def run(*answers, data=b"x = 1", options=(), port=None):
        script.extend(answers)
        (tmp_path / "solver.py").write_bytes(data)
        address = f"http://127.0.0.1:{port or server.server_port}/assignments/1/"
        arguments = ["submit", address, str(tmp_path / "solver.py"), *options]
        return CliRunner().invoke(cli, arguments, env={"JUDGE_TOKEN": "t"}, catch_exceptions=False)

    run.keys = keys
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield run
        server.shutdown()


def test_a_lost_receipt_is_asked_for_again_under_the_same_key(submit):
    assert submit((502, PAGE), answer(), options=["--no-wait"]).exit_code == 0
    assert submit.keys == [submit.keys[0]] * 2


@pytest.mark.parametrize(
    ("reply", "exit_code", "words"),
    [
        ((502, PAGE), 3, "error 502: the site is down"),
        ((504, b""), 3, "Look at the assignment's page before you send it again"),
        ((200, PAGE), 2, "may be showing a sign-in page"),
        ((403, PAGE), 2, "wants you to sign in"),
        ((404, PAGE), 2, "error 404, and not as a judge site does"),
        ((302, PAGE, "/sso/login?next=/api/v1/assignments/1/submissions"), 2, "probably a sign-in"),
        ((308, b"", "https://new.invalid/api/v1/assignments/1/submissions"), 2, "new.invalid. Use"),
        ((400, b'{"error": "\\u001b[2J"}'), 2, "Refused: \\x1b"),
    ],
)
def test_what_is_not_the_sites_answer_is_explained(submit, reply, exit_code, words):
    done = submit(reply)
    assert (done.exit_code, done.stdout) == (exit_code, "")
    assert words in done.stderr
    assert "<html>" not in done.stderr
    assert len(submit.keys) == (4 if exit_code == 3 else 1)


def test_a_proxy_that_hangs_up_on_a_large_upload_is_still_heard(submit):
    done = submit((413, PAGE), data=bytes(9 * MB))
    assert (done.exit_code, len(submit.keys)) == (2, 1)
    assert "too large (error 413, 12.0 MB as sent)" in done.stderr


def test_more_than_the_site_takes_is_not_sent(submit):
    done = submit(data=bytes(33 * MB))
    assert (done.exit_code, submit.keys) == (2, [])
    assert "The largest is solver.py" in done.stderr


def test_a_sign_in_page_after_the_receipt_is_no_refusal(submit):
    done = submit(answer(), (200, PAGE))
    assert done.exit_code == 3
    assert "Your submission is saved" in done.stderr


def test_an_unreachable_site_is_not_the_students_fault(submit):
    done = submit(port=free_port())
    assert done.exit_code == 3
    assert "No receipt came" in done.stderr


def test_a_later_sites_result_is_read_by_its_public_keys(submit):
    case = {"name": "easy", "verdict": "new_verdict", "cpu_seconds": 0, "message": "Row \x1b9."}
    rule = {"verdict": "used", "chances": 3, "violations": 0, "message": "Kept."}
    task = {"name": "search", "score": 4, "max_score": 10, "speed": {"ratio": 1.5}}
    task |= {"cases": [case | {"instance": {"grid": []}}], "rules": {"new_rule": rule}}
    result = {"format": 1, "kind": "new_kind", "score": 4, "max_score": 10, "tasks": [task]}
    done = submit(answer(state="compiling"), answer(state="graded", result=result, points=4))
    assert done.exit_code == 1
    for words in ("easy: new verdict. Row \\x1b9.", "new_rule: used", "1.5 times", "Score: 4 / 10"):
        assert words in done.stdout
