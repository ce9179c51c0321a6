from dataclasses import replace

from judge.audit.findings import Diagnosis, RuleFinding
from judge.core.errors import SubmissionError
from judge.core.terms import CaseVerdict, Rule, RuleVerdict
from judge.grading.grader import ungradable
from judge.grading.insights import CommonFault, SolverFault, commonest_faults, distribution, faults
from judge.grading.result import CaseResult, Speed
from judge.problems.loading import load_problem


def test_a_score_on_an_edge_is_in_the_band_above_and_full_marks_in_the_last():
    scores = distribution([0, 0.29, 0.3, 2.99, 3, 3.5], 3)
    assert [band.count for band in scores.bands] == [2, 1, 0, 0, 0, 0, 0, 0, 0, 3]
    assert (scores.count, scores.mean, scores.full_marks) == (6, 1.68, 2)


def test_no_scores():
    assert (distribution([], 10).count, distribution([], 10).mean) == (0, 0)


def test_each_fault_counts_once_and_code_that_does_not_load_has_only_that():
    result = ungradable(load_problem("queens"), SubmissionError("No files."), "none")
    wrong = CaseResult("a", CaseVerdict.WRONG_ANSWER)
    task = replace(
        result.tasks[0],
        cases=(wrong, wrong),
        rules={
            Rule.MRV: RuleFinding(RuleVerdict.USED, 9, 0, ""),
            Rule.LCV: RuleFinding(RuleVerdict.VIOLATED, 9, 1, "", "", Diagnosis("reversed", "")),
        },
        speed=Speed(5, 5, 1, 4, 12, 3),
    )
    assert faults(replace(result, tasks=(task, result.tasks[1]))) == (
        SolverFault("first", "wrong_answer"),
        SolverFault("first", "lcv:violated", "reversed"),
        SolverFault("first", "slow"),
        SolverFault("every", "load_error"),
    )


def test_the_commonest_fault_comes_first_with_its_causes():
    students = [[SolverFault("t", "lcv:violated", cause)] for cause in ("a", "b", "b", "")]
    assert commonest_faults([[SolverFault("t", "runtime_error")], *students]) == [
        CommonFault("t", "lcv:violated", 4, (("b", 2), ("a", 1))),
        CommonFault("t", "runtime_error", 1, ()),
    ]


def test_a_row_of_the_first_release_counts_with_a_new_one():
    rows = [["t", "AC-3 violated", "a"], ["t", "ac3:violated", "a"], ["t", "Crashes", ""]]
    common = commonest_faults([SolverFault.from_row(row)] for row in rows)
    assert [(fault.label, fault.count) for fault in common] == [
        ("AC-3 violated", 2),
        ("Crashes", 1),
    ]
