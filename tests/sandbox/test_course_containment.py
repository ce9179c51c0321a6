"""The misbehaving solvers of `test_containment`, reached through the course's own code."""

import json
import socket
from dataclasses import replace

import pytest

import reference
from judge.core.runs import Status
from judge.problems.pytest_file import read_pytest_file
from judge.sandbox.inside.records import PYTEST_ENTRY
from judge.sandbox.protocol import CourseCode
from tests.sandbox.backends import opened
from tests.sandbox.solvers import MEMORY_MB, call, program
from tests.sandbox.test_containment import BRIEF, SOURCE

MAIN = """
if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](json.loads(input()))))
"""
ADAPTER = b"""
import json, judge_adapter

def solve(entry, argument):
    return json.loads(judge_adapter.run(json.dumps(argument), [entry]).stdout)
"""
TEST = """
import json, solver

def test_it():
    assert False, json.dumps(solver.{}({!r}))
"""


@pytest.fixture(scope="module", params=["docker", "bubblewrap"])
def session(request):
    with opened(request.param) as sandbox:
        course = CourseCode(ADAPTER, has_tests=True)
        packages = sandbox.install(["pytest>=7"])
        submission = replace(program(SOURCE + MAIN), course=course, packages=packages)
        with sandbox.open(submission, MEMORY_MB) as session:
            yield session


@pytest.fixture(params=["adapter", "pytest"])
def run(request, session):
    def run(entry, argument=4, **options):
        if request.param == "adapter":
            return session.run(call("solve", entry, argument, **options))
        ran = run_test(session, TEST.format(entry, argument), "test_it", **options)
        return replace(ran, answer=ran.answer and json.loads(ran.answer[1]))

    yield run
    assert run("wait_and_look").answer == [".judge"]


def run_test(session, text, name, **options):
    return session.run(call(PYTEST_ENTRY, "test_it.py", text, name, **options))


def test_every_limit_holds(run):
    for entry in ("deaf_loop", "patched_clock", "loop_in_child"):
        ran = run(entry, cpu_seconds=2 * BRIEF)
        assert (ran.status, ran.crash.in_course_code) == (Status.TIME_LIMIT, False), entry
        assert ran.cpu_seconds < 2 * BRIEF + 1
    for entry, status in [
        ("memory_hog", Status.MEMORY_LIMIT),
        ("runaway_threads", Status.RUNTIME_ERROR),
        ("output_flood", Status.OUTPUT_LIMIT),
        ("one_huge_file", Status.OUTPUT_LIMIT),
        ("segmentation_fault", Status.RUNTIME_ERROR),
    ]:
        ran = run(entry)
        assert (ran.status, ran.answer, ran.crash.in_course_code) == (status, None, False), entry


def test_nothing_outside_the_call_is_in_reach(run):
    assert "FileNotFoundError" in run("read_file", reference.__file__).crash.message
    assert run("bother_parent").answer == [True] * 5
    assert run("left_behind").answer == 4
    assert run("leave_marks").status is Status.RETURNED
    assert run("find_marks").answer == [False] * 10
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        assert run("connect", listener.getsockname()[1]).status is Status.RUNTIME_ERROR
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_a_test_runs_as_on_gradescope():
    with opened("unprivileged") as sandbox:
        course, packages = CourseCode(has_tests=True), sandbox.install(["pytest>=7"])
        submission = replace(program(SOURCE), course=course, packages=packages)
        with sandbox.open(submission, MEMORY_MB) as session:
            assert run_test(session, TEST.format("double", 2), "test_it").answer[1] == "4"


def test_a_public_test_cannot_find_a_hidden_one(session):
    text = TEST.format("search_memory", "CASE-222222")
    text += "\n@pytest.mark.hidden\ndef test_secret():\n    solver.echo('CASE-111111')"
    file = read_pytest_file("test_it.py", f"import pytest{text}".encode(), [])
    public, hidden = file.cases
    assert run_test(session, file.text_for(hidden), hidden.name).answer is True
    assert run_test(session, file.text_for(public), public.name).answer[1] == '["CASE-222222"]'
