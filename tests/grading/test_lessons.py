from dataclasses import replace

import pytest

from judge.audit.findings import RuleFinding
from judge.core.errors import SubmissionError
from judge.core.terms import CaseVerdict, Rule, RuleVerdict
from judge.grading.grader import ungradable
from judge.grading.insights import SolverFault, faults
from judge.grading.lessons import Lesson, lessons
from judge.grading.result import CaseResult, Part
from judge.problems.loading import load_problem


@pytest.fixture(scope="module")
def queens():
    return load_problem("queens")


def test_what_costs_the_class_most_comes_first_and_a_student_counts_once():
    slow = SolverFault("a", "slow", "", 1)
    lcv = [SolverFault(task, "lcv:violated", "all_values_tie", 5) for task in "ab"]
    crash = SolverFault("a", "runtime_error", "", 12)
    unproven = SolverFault("a", "mrv:unproven", "", 40)
    found = lessons([[slow, *lcv], [slow, lcv[0]], [slow, crash], [unproven]], ())
    assert [(each.name, each.students, each.points) for each in found.ranked] == [
        ("lcv:violated", 2, 7.5),
        ("runtime_error", 1, 12),
        ("slow", 3, 1),
    ]
    assert (found.ranked[0].tasks, found.ranked[0].causes[0][1]) == (("a", "b"), 2)
    assert (found.students, found.unproven, found.estimated) == (4, 1, False)


def test_a_crash_costs_the_rules_that_it_hid(queens):
    result = ungradable(queens, SubmissionError("No files."), "none")
    assert sum(fault.lost for fault in faults(result)) == queens.max_score
    task = replace(
        result.tasks[0],
        cases=(CaseResult("a", CaseVerdict.RUNTIME_ERROR),),
        rules={Rule.MRV: RuleFinding(RuleVerdict.UNPROVEN, 0, 0, "")},
        parts=(Part("answers", 0, 6, ""), Part("mrv", 0, 4, "")),
    )
    found = lessons([faults(replace(result, tasks=(task,)))], queens.tasks)
    assert [(each.name, each.points) for each in found.ranked] == [("runtime_error", 10)]
    assert found.unproven == 0


def test_a_row_stored_without_its_cost_counts_its_whole_part(queens):
    found = lessons([[SolverFault.from_row(["first", "Backtracking violated", ""])]], queens.tasks)
    assert found.estimated
    assert found.ranked[0].points == queens.tasks[0].points_by_part["backtracking"]


def test_every_fault_has_something_to_teach():
    failures = set(CaseVerdict) - {CaseVerdict.ACCEPTED, CaseVerdict.SKIPPED}
    names = [*failures, "slow", "over_budget", *(f"{rule}:violated" for rule in Rule)]
    assert len({Lesson(name, 1, 1, (), ()).advice for name in names}) == len(names)
