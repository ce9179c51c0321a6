"""Real NumPy in answers and traces, on every kind."""

from dataclasses import replace

import pytest

from judge.authoring.scaffold import template
from judge.core.terms import Language, Rule
from judge.grading.grader import grade
from judge.intake.submission import Submission
from judge.kinds import KINDS
from judge.problems.loading import problem_from_files, with_tasks
from tests.sandbox.backends import opened
from tests.sandbox.solvers import MEMORY_MB, call, program
from tests.wheels import REAL_PACKAGES

# Put after a kind's sample, it turns all that the sample traces and returns into NumPy's types.
WRAPPER = """
import numpy as np

def in_numpy(value):
    if isinstance(value, dict):
        return {np.array(key)[()]: in_numpy(item) for key, item in value.items()}
    if value is None or isinstance(value, str):
        return value and np.str_(value)
    array = np.array(value)
    if array.dtype.kind == "U" and array.ndim:
        return [in_numpy(item) for item in value]
    return array.astype(float if array.ndim == 2 else np.int16)[()]

def wrapped(function):
    return lambda *arguments: in_numpy(function(*arguments))

plain_trace = trace
trace = lambda variable, value: plain_trace(in_numpy(variable), in_numpy(value))
"""


@pytest.fixture(scope="module")
def sandbox():
    with opened("bubblewrap") as sandbox:
        yield sandbox


def problem_of(kind):
    files = dict(template(KINDS[kind]))
    files["problem.yaml"] += f"\npackages: {REAL_PACKAGES}\n".encode()
    return problem_from_files(kind, files)


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
def test_arrays_and_their_numbers_are_accepted(sandbox, kind):
    problem = problem_of(kind)
    problem = with_tasks(problem, {problem.tasks[0].name: (10, (Rule.BACKTRACKING,))})
    task = replace(problem.tasks[0], cases=problem.tasks[0].cases[:1])
    wrapping = f"{WRAPPER}{task.entry} = wrapped({task.entry})\n".encode()
    files = {"solver.py": problem.files["samples/right.py"] + wrapping}
    result = grade(replace(problem, tasks=(task,)), Submission(Language.PYTHON, files), sandbox)
    [graded] = result.tasks
    assert {case.verdict for case in graded.cases} == {"accepted"}
    assert {finding.verdict for finding in graded.rules.values()} == {"used"}
    assert [pin.partition("==")[0] for pin in result.packages] == ["networkx", "numpy"]


def test_it_has_one_thread_and_a_fixed_seed(sandbox):
    source = """
        import os, numpy as np
        from judge_trace import trace

        def solve(n):
            np.ones((300, 300)) @ np.ones((300, 300))
            trace(np.int8(0), np.float64(1), np.int64(2))
            threads = len(os.listdir("/proc/self/task"))
            return [threads, np.random.randint(10**9), np.random.default_rng().integers(10**9)]
    """
    pins = sandbox.install(problem_of("queens").packages)
    with sandbox.open(replace(program(source), packages=pins), MEMORY_MB) as session:
        first, second = (session.run(call(max_events=1)) for _ in range(2))
    assert first.answer == second.answer and first.answer[0] == 1
    assert first.events[0][:3] == (0, 1, 2)
