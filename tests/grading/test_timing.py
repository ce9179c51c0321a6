"""Measuring again, with scripted clocks: real time would make these tests flaky."""

from dataclasses import replace
from itertools import chain, repeat

import pytest

from judge import JudgeError, load_problem
from judge.core.runs import Status
from judge.grading.cases import CaseHistory, Cases
from judge.grading.timing import time_solver
from judge.kinds.expected import every_solution
from judge.kinds.queens.instance import BoardInstance
from judge.problems.model import Bands
from judge.sandbox.protocol import Crash, Run

EVERY = load_problem("queens").tasks[1]
BANDS = Bands(full=4, half=12)


class Scripted:
    """Answers rightly in the given times, the last of them for ever."""

    def __init__(self, *seconds, answer=None):
        self.seconds = chain(seconds, repeat(seconds[-1]))
        self.answer = answer
        self.calls = 0

    def run(self, call):
        self.calls += 1
        seconds = next(self.seconds)
        if seconds > call.cpu_seconds:
            return Run(Status.TIME_LIMIT, cpu_seconds=call.cpu_seconds, crash=Crash("Too slow."))
        right = [list(rows) for rows in every_solution(BoardInstance(call.arguments[-1]))]
        return Run(Status.RETURNED, self.answer or right, cpu_seconds=seconds)


def run_cases(session, task, seed):
    cases = Cases(session, task, seed, CaseHistory())
    while cases.waiting:
        cases.run_next()
    return cases.results()


def timed(solver, reference=None, earlier=()):
    reference = reference or Scripted(0.1)
    return time_solver(solver, reference, EVERY, BANDS, [BoardInstance(6)], list(earlier))[0]


def test_steady_times_far_from_an_edge_take_three_pairs():
    speed = timed(Scripted(0.2))
    assert (speed.ratio, speed.pairs, speed.doubt) == (2, 3, "")


def test_a_time_far_within_full_marks_takes_fewer():
    assert timed(Scripted(0.05)).pairs == 2
    assert timed(Scripted(0.05), earlier=[0.1]).pairs == 1


@pytest.mark.parametrize("earlier", [(), [0.1]])
def test_one_slow_round_of_the_reference_earns_no_points(earlier):
    assert timed(Scripted(0.8), Scripted(5, 0.1), earlier).ratio == 8


def test_a_noisy_round_is_measured_again():
    assert timed(Scripted(0.2, 0.15, 0.1)).ratio == 1
    assert timed(Scripted(0.2), Scripted(0.2, 0.15, 0.1)).ratio == 2


def test_a_quiet_moment_on_one_side_does_not_decide():
    assert timed(Scripted(0.2), Scripted(0.2, 0.1, 0.2)).ratio == 1


def test_a_borderline_band_is_measured_again_before_it_costs_points():
    assert timed(Scripted(0.45, 0.45, 0.45, 0.45, 0.39)).ratio == 3.9


def test_a_hopeless_solver_is_stopped_once():
    solver = Scripted(100)
    speed = timed(solver)
    assert (speed.stopped, speed.ratio, speed.doubt, solver.calls) == (True, 18, "", 1)


def test_a_wrong_timed_answer_forfeits_speed():
    speed = timed(Scripted(0.001, answer=[[1, 3, 5, 0, 2, 4]]))
    assert speed.failed
    assert "was wrong" in speed.doubt


def test_a_failing_reference_is_the_judges_fault():
    with pytest.raises(JudgeError, match="The reference failed"):
        timed(Scripted(0.1), Scripted(1000))


@pytest.mark.parametrize(
    ("seconds", "verdict", "calls"),
    [
        ((1.9,), "accepted", 1),
        ((2.2, 2.1, 1.9), "accepted", 3),
        ((2.2,), "time_limit", 3),
        ((9,), "time_limit", 1),
    ],
)
def test_a_borderline_time_limit_is_measured_again(seconds, verdict, calls):
    solver = Scripted(*seconds)
    [case] = run_cases(solver, replace(EVERY, cases=EVERY.cases[:1]), 0)
    assert (case.verdict, solver.calls) == (verdict, calls)


def test_cases_are_skipped_only_after_the_two_smallest_ran_out_of_time():
    task = replace(EVERY, cases=EVERY.cases[3::-1])
    verdicts = [case.verdict for case in run_cases(Scripted(9), task, 0)]
    assert verdicts == ["skipped", "skipped", "time_limit", "time_limit"]
    verdicts = [case.verdict for case in run_cases(Scripted(0.1, 9, 9, 0.1), task, 0)]
    assert verdicts == ["accepted", "time_limit", "time_limit", "accepted"]
