"""Practice runs, from the form and the API to their deletion."""

import json
from dataclasses import replace
from datetime import timedelta

import pytest
from click.testing import CliRunner
from django.utils import timezone

from judge.cli import cli
from judge.core.terms import CaseVerdict
from judge.course.accounts import tokens
from judge.course.assignments import versions
from judge.course.models import PracticeRun, Submission
from judge.course.practice import runs
from judge.course.queue import leases
from judge.course.queue.handlers import CHORES
from judge.course.queue.models import Job
from judge.course.submissions.uploads import Upload
from judge.course.web import throttle
from judge.course.web.refusals import Refusal
from judge.grading import practice as grading
from judge.problems.loading import problem_from_files
from tests.course.world import (
    CRASHES,
    HIDDEN_REGION,
    PROBLEM,
    RIGHT,
    SEED,
    Visitor,
    api_client,
    path,
)

_DRAWN = b"""\
title: Drawn
kind: coloring
tasks:
  - name: mixed
    entry: solve
    points: 10
    cases:
      - {name: drawn, random_map: {regions: 8}, colors: 4}
      - {name: secret-town, map: town.yaml, colors: 3, hidden: true}
  - name: all-hidden
    entry: solve
    points: 10
    cases:
      - {name: secret-town, map: town.yaml, colors: 2, hidden: true}
"""


def try_code(world, code=RIGHT, member=None, key=""):
    world.assignment.refresh_from_db()
    upload = Upload({"solver.py": code.encode()}, request_key=key)
    return runs.start(world.assignment, member or world.student, upload)


def post(client, world, **body):
    return client.post(path("api-try", world.assignment), body, "application/json")


def test_practice_gives_the_audit_and_counts_for_nothing(world, grade_all):
    world.set(attempt_limit=1)
    student = Visitor(world.student)
    address = student.send("practice", world.assignment, code=RIGHT)["Location"]
    assert "Trying your code" in student.get(address).text
    grade_all()
    result = runs.result_of(PracticeRun.objects.get())
    assert result.score == 50
    assert [each.verdict for each in result.tasks[0].rules.values()] == ["used", "used"]
    assert "1 hidden case was left out" in student.get(address).text
    standing = world.standing()
    assert (standing.attempts_left, standing.total, Submission.objects.count()) == (1, None, 0)


def test_nothing_hidden_or_secret_goes_in_or_comes_out(world, grade_all):
    versions.post(world.assignment, problem_from_files("drawn", PROBLEM | {"problem.yaml": _DRAWN}))
    world.set(release="now")
    first = try_code(world, CRASHES)
    grade_all()
    world.set(seed=SEED + 1)
    second = try_code(world, CRASHES)
    submission = world.submit(CRASHES)
    grade_all()

    api = api_client(world.student)
    assert HIDDEN_REGION in api.get(path("api-submission", submission)).text
    told = api.get(path("api-practice-run", first)).text
    told += Visitor(world.student).open("practice-run", first).text
    for secret in (HIDDEN_REGION, "secret-town", str(SEED)):
        assert secret not in told
    inputs = [
        [(case.name, case.instance) for task in runs.result_of(run).tasks for case in task.cases]
        for run in PracticeRun.objects.filter(pk__in=[first.pk, second.pk])
    ]
    assert inputs[0] == inputs[1]
    assert [name for name, _ in inputs[0]] == ["drawn", "example"]


def test_hidden_tests_are_left_out_of_the_file():
    tests = b"import pytest\ndef test_a(): pass\n@pytest.mark.hidden\ndef test_b(): assert 4711\n"
    yaml = b"title: T\nkind: coloring\ntasks:\n  - {name: t, points: 1, tests: test_it.py}\n"
    (task,) = problem_from_files("t", {"problem.yaml": yaml, "test_it.py": tests}).tasks
    public = grading._public(task).tests
    assert [case.name for case in public.cases] == ["test_a"]
    assert "4711" not in public.text


def test_practice_waits_behind_submissions_that_came_later(world):
    runs_ = [try_code(world, f"{RIGHT}# {n}") for n in range(2)]
    world.submit(member=world.classmate)
    assert [runs.progress(each).place for each in runs_] == [2, 3]
    assert [leases.claim("test").kind for _ in range(3)] == ["submission", "practice", "practice"]


def test_limits_stop_practice_but_not_handing_in(world, monkeypatch):
    api = api_client(world.student)
    answers = [post(api, world, files={"solver.py": RIGHT}) for _ in range(runs.MOST_WAITING + 1)]
    assert [each.status_code for each in answers] == [201] * runs.MOST_WAITING + [429]
    PracticeRun.objects.update(state="graded")
    monkeypatch.setattr(throttle, "PRACTICE", replace(throttle.PRACTICE, limit=len(answers)))
    monkeypatch.setattr(throttle, "UPLOADS", replace(throttle.UPLOADS, limit=1))
    refused = post(api, world, files={"solver.py": RIGHT})
    assert (refused.status_code, int(refused["Retry-After"]) > 60) == (429, True)
    assert Visitor(world.student).send("submit", world.assignment, code=RIGHT).status_code == 302


def test_a_request_sent_twice_is_one_run(world):
    assert try_code(world, key="k") == try_code(world, key="k") != try_code(world, key="other")


def test_it_outlasts_the_attempts_until_it_is_turned_off(world):
    world.set(due_at=timedelta(days=-2), closes_at=timedelta(days=-1))
    student = Visitor(world.student)
    assert path("practice", world.assignment) in student.open("assignment", world.assignment).text
    assert try_code(world)
    world.set(allows_practice=False)
    assert "Try it" not in student.open("assignment", world.assignment).text
    with pytest.raises(Refusal, match="turned off"):
        try_code(world)


def test_old_runs_and_their_jobs_are_deleted(world):
    old, new = try_code(world), try_code(world)
    week_ago = timezone.now() - timedelta(days=7, minutes=1)
    PracticeRun.objects.filter(pk=old.pk).update(received_at=week_ago)
    for chore in CHORES:
        chore()
    assert list(PracticeRun.objects.all()) == [new]
    assert [job.subject_id for job in Job.objects.all()] == [new.pk]


def test_the_job_of_a_deleted_run_ends_quietly(world, grade_all):
    try_code(world).delete()
    grade_all()
    assert Job.objects.get().state == "done"


def test_judge_submit_practice(live_server, world, grade_all, tmp_path, monkeypatch):
    (tmp_path / "solver.py").write_text(CRASHES)
    monkeypatch.setattr("judge.course.api.client.time.sleep", lambda _seconds: grade_all())
    address = live_server.url + path("assignment", world.assignment)
    command = ["submit", "--practice", address, str(tmp_path / "solver.py")]
    runner = CliRunner(env={"JUDGE_TOKEN": tokens.issue(world.student.user)})
    done = runner.invoke(cli, command)
    assert done.exit_code == 1, done.output
    assert "Nothing was handed in" in done.output
    assert "KeyError" in done.output
    answer = json.loads(runner.invoke(cli, [*command, "--json"]).stdout)
    assert answer["result"]["tasks"][0]["cases"][0]["verdict"] == CaseVerdict.RUNTIME_ERROR
    assert not Submission.objects.exists()
