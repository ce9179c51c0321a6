from dataclasses import replace

import pytest

from judge.audit.findings import RuleFinding
from judge.classroom.overrides import Unsettled, blank_overrides, read_overrides
from judge.classroom.students import call_roll
from judge.core.errors import ProblemError, SubmissionError
from judge.core.terms import CaseVerdict, Rule, RuleVerdict
from judge.grading.grader import ungradable
from judge.grading.result import CaseResult
from judge.grading.scoring import score_task
from judge.problems.loading import problem_from_files
from tests.classroom import classes

PROBLEM = problem_from_files("small", {"problem.yaml": classes.PROBLEM.encode()})
STUDENTS = call_roll(["a.py", "007.py", "Bb.py", "bB.py", "=学生.py"]).students
HEADER = "student,task,item,value,reason,checksum\n"


def unproven():
    cases = (CaseResult("four", CaseVerdict.ACCEPTED),)
    rules = {Rule.BACKTRACKING: RuleFinding(RuleVerdict.UNPROVEN, 0, 0, "No trace.")}
    task = score_task(PROBLEM.tasks[0], cases, rules, None)
    return replace(
        ungradable(PROBLEM, SubmissionError(""), "none"), tasks=(task,), score=task.score
    )


def settle(text, student="a", result=None):
    overrides = read_overrides(text.encode(), "overrides.csv", PROBLEM, STUDENTS)
    return overrides.apply(student, "s1", result or unproven())


def test_without_a_decision_an_unproven_rule_is_unsettled_and_earns_nothing():
    settled = settle(HEADER + "a,first,backtracking,,,s1\nwho left,first,backtracking,,,\n")
    assert (settled.result.score, settled.unsettled) == (6, (Unsettled("first", "backtracking"),))


def test_code_that_does_not_load_leaves_nothing_to_settle():
    assert (
        settle("", result=ungradable(PROBLEM, SubmissionError("No files."), "none")).unsettled == ()
    )


@pytest.mark.parametrize(
    ("text", "student", "score"),
    [
        (HEADER + "a,first,backtracking,used,Read it.,s1", "a", 10),
        (HEADER + "a,first,backtracking,violated,,", "a", 6),
        ("Rule;Student;Verdict\r\nBacktracking;A;Used", "a", 10),
        (HEADER + "7,FIRST,backtracking,used", "007", 10),
        (HEADER + "bB,,backtracking,used", "bB", 10),
    ],
)
def test_a_decision_settles_a_rule(text, student, score):
    settled = settle(text, student)
    assert (settled.result.score, settled.unsettled) == (score, ())


def test_the_rows_that_the_judge_writes_can_be_filled_in():
    blank = blank_overrides([("=学生", Unsettled("first", "backtracking"), "s1")]).decode()
    assert settle(blank.replace("backtracking,", "backtracking,used"), "=学生").result.score == 10


def test_a_decision_on_other_code_is_not_applied():
    old = HEADER + "a,first,backtracking,used,,s0\n"
    assert (settle(old).result.score, settle(old).outdated_rows) == (6, (2,))
    renewed = settle(old + "a,first,backtracking,used,,s1\n")
    assert (renewed.result.score, renewed.outdated_rows) == (10, ())


def test_items_marked_by_hand_and_adjustments_add_up():
    text = HEADER + 'a,,lab_report,"3,5",Clear.\n*,,Lab report,5\na,,adjustment,-2,Late.\n'
    result = settle(text).result
    assert (result.score, result.max_score) == (7.5, 15)
    assert [(p.name, p.score, p.reason) for p in result.tasks[-1].parts] == [
        ("Lab report", 3.5, "Clear."),
        ("adjustment", -2, "Late."),
    ]
    other = settle(text, "007")
    assert (other.result.score, other.result.max_score) == (6, 15)
    assert Unsettled("", "Lab report") in other.unsettled


def test_no_score_goes_below_zero():
    assert settle(HEADER + "a,,adjustment,-50").result.score == 0


def test_every_faulty_row_is_reported_at_once():
    rows = {
        "*,,report,5": None,
        "z,first,backtracking,used": "no student 'z'",
        "BB,first,backtracking,used": "fits Bb and bB",
        "a,second,backtracking,used": "Name a task that requires backtracking: first",
        "a,first,mrv,used": "No task of this problem requires mrv",
        "a,first,backtracking,yes": "used or violated",
        "a,,reprot,3": "'reprot' is not a rule",
        "a,,report,6": "0 to 5 points",
        "a,,report,good": "not a number",
        "a,,report,4": None,
        "A,,Report,3": "Row 11 gives 'report' for this student too",
        "2.02601E+11,,report,1": "rounded an id",
        "*,,backtracking,used": "declares an item marked by hand",
    }
    with pytest.raises(ProblemError) as raised:
        settle(HEADER + "\n".join(rows))
    expected = {line: text for line, text in enumerate(rows.values(), 2) if text}
    assert [flaw.line for flaw in raised.value.flaws] == list(expected)
    assert all(expected[flaw.line] in flaw.message for flaw in raised.value.flaws)
