"""Most solvers here really run, but their time is scripted: real time would be slow and flaky."""

import time
from contextlib import contextmanager
from dataclasses import replace

import pytest

from judge import grade, load_problem
from judge.authoring.verify import verify
from judge.core.runs import Status
from judge.grading.budget import budget_seconds, deadline_seconds
from judge.grading.calls import call_for
from judge.grading.result import Result
from judge.grading.review import review_reasons
from judge.grading.scoring import confirm_score
from judge.intake.submission import submission_from_files
from judge.problems.loading import bundled_problems, problem_from_files
from judge.reports.html import render_report
from judge.reports.summary import fixes
from judge.sandbox.protocol import Crash, Run, Starved

SOLVER = """
from judge_trace import trace

def place(n, rows):
    if len(rows) == n:
        return rows
    for row in range(n):
        trace(len(rows), row)
        if all(r != row and abs(r - row) != len(rows) - c for c, r in enumerate(rows)):
            if found := place(n, [*rows, row]):
                return found

def a(n): return place(n, [])
def b(n): return place(n, [])
"""
TASK = "points: 10, requires: [backtracking], cases: [{n: 1}, {n: 4}, {n: 5}, {n: 6, hidden: true}]"


def problem_with(total_seconds, task=TASK):
    text = f"title: T\nkind: queens\ntotal_seconds: {total_seconds}\ntasks:\n"
    text += "".join(f"- {{name: {name}, {task}}}\n" for name in "ab")
    return problem_from_files("t", {"problem.yaml": text.encode()})


class Slowed:
    """A sandbox in which `cost(call)` gives each call's seconds, of the sort `spent_on`."""

    name = "none"

    def __init__(self, sandbox, cost, spent_on="cpu_seconds"):
        self.sandbox, self.cost, self.spent_on = sandbox, cost, spent_on
        self.resident = sandbox.resident
        self.seconds = 0
        self.calls = 0

    @contextmanager
    def open(self, program, memory_mb):
        with self.sandbox.open(program, memory_mb) as self.session:
            yield self

    def run(self, call):
        self.calls += 1
        seconds = self.cost(call)
        if self.spent_on == "cpu_seconds" and seconds > call.cpu_seconds:
            self.seconds += call.cpu_seconds
            return Run(Status.TIME_LIMIT, cpu_seconds=call.cpu_seconds + 0.01, crash=Crash("Late."))
        self.seconds += seconds
        run = replace(self.session.run(call), loading_seconds=0, asleep_seconds=0, cpu_seconds=1e-4)
        return replace(run, **{self.spent_on: seconds})


def graded(problem, sandbox, source=SOLVER):
    return grade(problem, submission_from_files({"s.py": source.encode()}), sandbox)


def verdicts(result):
    return [task.rules["backtracking"].verdict for task in result.tasks]


@pytest.mark.parametrize("name", bundled_problems())
def test_a_bundled_problem_frees_its_worker_within_two_minutes(name):
    problem = load_problem(name)
    limits = sum(len(task.cases) * task.limits.cpu_seconds for task in problem.tasks)
    assert limits < budget_seconds(problem) < deadline_seconds(problem) < 115


def test_the_default_grows_with_the_cases():
    problem = problem_with(1, TASK + ", limits: {cpu_seconds: 30}")
    assert budget_seconds(replace(problem, total_seconds=None)) == 246


@pytest.mark.parametrize(
    ("spent_on", "hint"),
    [("cpu_seconds", "searching"), ("loading_seconds", "loading"), ("asleep_seconds", "asleep")],
)
def test_cases_come_first_and_unfinished_probes_prove_nothing(sandbox, spent_on, hint):
    slowed = Slowed(sandbox, lambda call: 1, spent_on)
    result = graded(problem_with(12), slowed)
    assert slowed.seconds == 12
    assert all(case.verdict == "accepted" for task in result.tasks for case in task.cases)
    assert verdicts(result) == ["unproven"] * 2
    assert {reason.kind for reason in review_reasons(result)} == {"unproven"}
    [fix] = fixes(Result.from_json(result.to_json()).for_student())
    assert fix.hint.code == f"grading.budget_hint_{hint}"


def test_skipped_cases_are_shared_out_and_reported(sandbox):
    result = graded(problem_with(4), Slowed(sandbox, lambda call: 1, "loading_seconds"))
    for task in result.tasks:
        assert [case.verdict for case in task.cases] == ["accepted"] * 2 + ["skipped"] * 2
        assert task.score > 0
    assert "Not run for lack of time: 2 of the 4 cases and the check of" in render_report(result)


@pytest.mark.parametrize(
    "cost",
    [lambda call: 1.9, lambda call: 1.9 * call.cut_off, lambda call: 1000],
    ids=["always", "on the probes", "endlessly"],
)
def test_a_slow_task_does_not_starve_a_quick_one(sandbox, cost):
    slowed = Slowed(sandbox, lambda call: cost(call) if call.entry == "a" else 0.01)
    slow, quick = graded(problem_with(5, TASK + ", limits: {cpu_seconds: 20}"), slowed).tasks
    assert (slow.rules["backtracking"].verdict, quick.score) == ("unproven", 10)
    assert slowed.seconds <= 5.01


def test_one_task_is_finished_where_time_is_too_short_for_both(sandbox):
    slowed = Slowed(sandbox, lambda call: 1, "loading_seconds")
    assert verdicts(graded(problem_with(42), slowed)) == ["used", "unproven"]


def test_a_call_that_the_budget_stops_is_not_over_its_limit(sandbox):
    result = graded(problem_with(1), Slowed(sandbox, lambda call: 1.5))
    assert {case.verdict for task in result.tasks for case in task.cases} == {"skipped"}


def test_timing_that_does_not_fit_leaves_the_rules_judged(sandbox):
    task = "points: 10, goal: all, requires: [backtracking], cases: [{n: 4}], "
    task += "speed: {full: 4, half: 8}"
    source = SOLVER.replace("return rows", "FOUND.append(rows); return")
    source += "FOUND = []\ndef a(n): place(n, []); return FOUND\nb = a"
    slowed = Slowed(sandbox, lambda call: 9 * (call.max_events > 10_000), "asleep_seconds")
    result = graded(problem_with(5, task), slowed, source)
    assert verdicts(result)[0] == "used"
    assert result.tasks[0].parts[-1].reason.code == "scoring.no_time_for_timing"


def test_an_endless_loop_costs_two_limits_a_task_and_needs_nobody(sandbox):
    slowed = Slowed(sandbox, lambda call: 1000)
    result = graded(load_problem("queens"), slowed)
    assert slowed.seconds < 14
    assert review_reasons(result) == []
    assert [fix.title.code for fix in fixes(result)] == ["summary.case_time_limit"]


def test_what_the_clock_ends_goes_to_a_person_and_is_no_fault(sandbox):
    def cost(call):
        if slowed.calls > 5:
            raise Starved(0.5)
        return 0.01

    slowed = Slowed(sandbox, cost)
    result = graded(problem_with(60), slowed)
    assert {case.verdict for task in result.tasks for case in task.cases} == {"accepted", "skipped"}
    assert [reason.kind for reason in review_reasons(result)] == ["interrupted"] * 2
    assert (slowed.calls, fixes(result), review_reasons(confirm_score(result))) == (6, [], [])
    assert "too busy" in render_report(result)


def test_the_clock_is_not_blamed_for_what_the_solver_used(sandbox):
    def compile_slowly(call):
        raise Starved(14)

    result = graded(problem_with(2), Slowed(sandbox, compile_slowly))
    assert review_reasons(result) == []


def test_real_sleep_is_counted_and_a_real_deadline_is_kept(sandbox):
    source = b"import time\ntime.sleep(0.2)\ndef a(n): time.sleep(0.2 if n == 1 else 60)"
    task = problem_with(1).tasks[0]
    small, large = (call_for(task, case.instance(0), 60) for case in task.cases[:2])
    with sandbox.open(submission_from_files({"s.py": source}), 256) as session:
        run = session.run(small)
        assert min(run.loading_seconds, run.asleep_seconds) > 0.05
        with pytest.raises(Starved):
            session.run(replace(large, deadline=time.monotonic() + 0.3))


def test_verify_tells_the_author_of_a_budget_too_small_for_the_reference(sandbox):
    [flaw] = verify(problem_with(1), Slowed(sandbox, lambda call: 0.4), seed=0).flaws
    assert "total_seconds" in flaw.remedy
