"""The JSON API, and `judge submit` against a real site."""

import base64
import hashlib
import json
import os
import subprocess
import sys
from datetime import timedelta
from subprocess import PIPE

import pytest

from judge.course.accounts import tokens
from judge.course.models import Submission
from judge.course.submissions import results, storage
from tests.course.world import BACKWARDS, RIGHT, Visitor, World, api_client, path
from tests.services import wait_for


def post(api, world, body, **headers):
    address = path("api-submissions", world.assignment)
    return api.post(address, body, "application/json", headers=headers)


def test_a_submission_goes_from_receipt_to_result(world, grade_all):
    world.set(attempt_limit=3, due_at=timedelta(hours=-1))
    api = api_client(world.student)
    (offered,) = api.get(path("api-assignments")).json()["assignments"]
    assert (offered["attachments"], offered["grade"], offered["max_grade"]) == (
        ["Report"],
        None,
        70,
    )

    report = {"Report": {"name": "r.pdf", "base64": base64.b64encode(b"\xff%PDF").decode()}}
    body = {"files": {"solver.py": RIGHT}, "attachments": report}
    response = post(api, world, body, **{"Idempotency-Key": "one"})
    receipt = response.json()
    assert response.status_code == 201
    assert receipt["checksum"] == hashlib.sha256(RIGHT.encode()).hexdigest()
    assert (receipt["state"], receipt["place"], receipt["result"]) == ("queued", 1, None)
    assert post(api, world, body, **{"Idempotency-Key": "one"}).json() == receipt
    assert [each["name"] for each in receipt["files"]] == ["solver.py", "r.pdf"]
    assert api.get(receipt["files"][1]["url"]).content == b"\xff%PDF"
    assert Submission.objects.get().attachments.get().content.read() == b"\xff%PDF"

    grade_all()
    answer = api.get(path("api-submission", receipt["id"])).json()
    assert (answer["result"]["score"], answer["result"]["seed"]) == (50, None)
    assert (answer["points"], answer["counts"], answer["attempts_left"]) == (45, True, 2)
    (listed,) = api.get(path("api-submissions", world.assignment)).json()["submissions"]
    assert listed.items() <= answer.items()


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"\xff",
        b"[" * 100_000,
        b'{"files": {"a.py": "\\ud800"}}',
        {"files": ["a.py"]},
        {"files": {"a.py": 1}},
        {"files": {"a.py": {"base64": "?é"}}},
        {"files": {"../a.py": "x"}},
        {"files": {"a\0.py": "x"}},
        {"files": {}},
        {"file": {"a.py": "x"}},
        {"files": {"a.py": "x"}, "attachments": {"\0": {"name": "a", "base64": "YQ=="}}},
    ],
    ids=range(12),
)
def test_a_bad_body_gets_a_reason_in_json_and_an_entry_in_the_log(world, body):
    response = post(api_client(world.student), world, body)
    assert response.status_code == 400
    assert response.json()["error"]
    assert (Submission.objects.count(), world.course.log.filter(kind="refusal").count()) == (0, 1)


def test_a_token_can_be_replaced_and_revoked(world):
    def status(api):
        return api.get(path("api-assignments")).status_code

    first, second = api_client(world.student), api_client(world.student)
    assert (status(first), status(second)) == (401, 200)
    assert second.get("/api/v1/nothing").json()["error"]
    Visitor(world.student).send("token", revoke=1)
    assert status(second) == 401


def test_judge_submit(live_server, grade_all, tmp_path):
    world = World()
    world.set(attempt_limit=2, due_at=timedelta(hours=-1))
    (tmp_path / "solver.py").write_bytes(b"\xef\xbb\xbf" + BACKWARDS.replace("\n", "\r\n").encode())
    (tmp_path / "report.pdf").write_bytes(b"%PDF")
    (tmp_path / ".env").write_bytes(b"private")
    environment = os.environ | {"JUDGE_TOKEN": tokens.issue(world.student.user)}

    def submit(*options, meanwhile=None, sent=tmp_path):
        address, before = live_server.url + path("assignment", world.assignment), count()
        command = [sys.executable, "-m", "judge", "submit", address, sent, *options]
        with subprocess.Popen(command, env=environment, stdout=PIPE, stderr=PIPE, text=True) as run:
            try:
                if meanwhile:
                    wait_for(lambda: count() > before, "the receipt")
                    meanwhile()
                output = run.communicate(timeout=60)
            finally:
                run.kill()
        return subprocess.CompletedProcess(command, run.returncode, *output)

    def give_up():
        results.give_up(Submission.objects.latest("id").pk, "The sandbox died.")

    count = Submission.objects.count
    done = submit("--attach", "Report", tmp_path / "report.pdf", meanwhile=grade_all)
    first = Submission.objects.get()
    assert done.returncode == 1, done.stderr
    for words in ("Received attempt 1", first.checksum, "Score: 40 / 50", "override: 36"):
        assert words in done.stdout
    assert storage.files(first.archive) == {"solver.py": (tmp_path / "solver.py").read_bytes()}
    assert first.attachments.get().name == "report.pdf"
    assert [each.name for each in first.files.all()] == ["report.pdf", "solver.py"]
    assert "left out: .env." in done.stderr

    done = submit("--no-wait", "--json")
    assert (done.returncode, json.loads(done.stdout)["number"]) == (0, 2)
    done = submit()
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.endswith(
        "Refused: You have no attempt left: the limit is 2 attempts. "
        "These files were not saved: report.pdf, solver.py.\n"
    )

    (tmp_path / "report.pdf").write_bytes(b"%PDF, improved")
    done = submit(sent=tmp_path / "report.pdf")
    assert (done.returncode, count()) == (0, 2)
    assert "attached to attempt 2" in done.stdout
    assert world.item.attachments.latest("id").content.read() == b"%PDF, improved"

    give_up()
    assert submit(meanwhile=give_up).returncode == 3
