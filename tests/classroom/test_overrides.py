from dataclasses import replace

import pytest

from judge.audit.findings import RuleFinding
from judge.classroom.overrides import Unsettled, blank_overrides, load_overrides, read_overrides
from judge.classroom.students import find_students
from judge.core.errors import ProblemError, SubmissionError
from judge.core.messages import Message
from judge.core.terms import CaseVerdict, Rule, RuleVerdict
from judge.grading.grader import ungradable
from judge.grading.result import CaseResult, Speed
from judge.grading.review import needs_review
from judge.grading.scoring import score_task
from judge.problems.loading import problem_from_files
from tests.classroom import classes
from tests.files.workbooks import workbook

PROBLEM = problem_from_files("small", {"problem.yaml": classes.PROBLEM.encode()})
STUDENTS = find_students(["a.py", "007.py", "Bb.py", "bB.py", "=学生.py"]).students
HEADER = "student,task,item,value,reason,checksum\n"
CHANGED = "Row 2 of overrides.csv is not applied: a's code has changed."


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
    assert (settle(old).result.score, settle(old).not_applied) == (6, (CHANGED,))
    renewed = settle(old + "a,first,backtracking,used,,s1\n")
    assert (renewed.result.score, renewed.not_applied) == (10, ())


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
    assert Unsettled("", "Lab report", about_code=False) in other.unsettled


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
        "a,,speed,yes": "No task of this problem requires speed",
        "a,,unreadable,fine": "write keep",
        "a,,unreadable,11": "0 to 10 points",
        "007,,unreadable,5": None,
        "007,,interrupted,6": "Row 17 gives this student another score",
        "*,,backtracking,used": "declares an item marked by hand",
    }
    with pytest.raises(ProblemError) as raised:
        settle(HEADER + "\n".join(rows))
    expected = {line: text for line, text in enumerate(rows.values(), 2) if text}
    assert [flaw.line for flaw in raised.value.flaws] == list(expected)
    assert all(expected[flaw.line] in flaw.message for flaw in raised.value.flaws)


TIMED_YAML = """\
title: Queens
kind: queens
tasks:
  - name: first
    goal: all
    points: 10
    weights: {answers: 6, speed: 4}
    speed: {full: 4, half: 12}
    cases: [{name: four, n: 4}]
"""
SPEED = Speed(1.0, 0.1, 0.1, 4, 12, 3, doubt=Message.verbatim("No search was seen."))
TIMED = problem_from_files("timed", {"problem.yaml": TIMED_YAML.encode()})


def withheld(**changes):
    speed = replace(SPEED, **changes)
    task = score_task(TIMED.tasks[0], (CaseResult("four", CaseVerdict.ACCEPTED),), {}, speed)
    return replace(unproven(), tasks=(task,), score=task.score)


def settle_speed(value, result):
    text = f"{HEADER}a,,speed,{value}"
    return read_overrides(text.encode(), "overrides.csv", TIMED, STUDENTS).apply("a", "s1", result)


def test_withheld_speed_points_are_given_or_refused():
    before = settle_speed("", withheld())
    assert before.unsettled == (Unsettled("first", "speed"),)
    yes, no = settle_speed("Yes", withheld()), settle_speed("no", withheld())
    assert before.result.score == no.result.score < yes.result.score == TIMED.max_score
    assert yes.unsettled == no.unsettled == ()
    assert not needs_review(yes.result) and not needs_review(no.result)


def test_a_time_that_failed_cannot_be_made_to_count():
    settled = settle_speed("yes", withheld(failed=True))
    assert settled.result == withheld(failed=True)
    assert [note.code for note in settled.not_applied] == ["overrides.not_timed"]


def troubled():
    result = settle(HEADER + "a,,backtracking,violated").result
    tasks = (replace(result.tasks[0], interrupted=True),)
    return replace(result, tasks=tasks, unreadable=(Message.verbatim("work.rar"),) * 2)


@pytest.mark.parametrize(
    ("rows", "score", "still_open"),
    [
        ("", 6, ["unreadable", "interrupted"]),
        ("a,,unreadable,keep", 6, ["interrupted"]),
        ("a,,unreadable,keep\na,first,interrupted,Keep", 6, []),
        ("a,,unreadable,keep\na,,interrupted,9", 9, []),
        ("a,,unreadable,9\na,,interrupted,9\na,,adjustment,-1", 8, []),
    ],
)
def test_an_unreadable_or_interrupted_hand_in_is_settled(rows, score, still_open):
    settled = settle(HEADER + rows, result=troubled())
    assert (settled.result.score, [each.item for each in settled.unsettled]) == (score, still_open)
    assert needs_review(settled.result) == bool(still_open)


def test_a_score_for_an_interrupted_grading_lapses_once_it_is_graded_in_full():
    settled = settle(HEADER + "a,,interrupted,1")
    assert settled.result.score == 6
    assert [note.code for note in settled.not_applied] == ["overrides.graded_in_full"]


def test_only_rows_about_the_code_get_its_checksum():
    questions = settle(HEADER + "*,,report,5", result=troubled()).unsettled
    lines = blank_overrides(("a", each, "s1") for each in questions).decode().split()
    assert lines[1:] == ["a,,unreadable,,,s1", "a,,interrupted,,,s1", "a,,report,,,"]


def test_overrides_as_excel_saves_them(tmp_path):
    path = tmp_path / "overrides.csv"
    path.write_bytes(
        "student;item;value;reason\r\na;adjustment;-1,5;Trop tard, désolé.".encode("cp1252")
    )
    overrides = load_overrides(path, PROBLEM, STUDENTS)
    part = overrides.apply("a", "s1", unproven()).result.tasks[-1].parts[0]
    assert (part.score, part.reason) == (-1.5, "Trop tard, désolé.")
    assert "read as Windows-1252" in overrides.notes[0]

    rows = [["student", "item", "value"], [7, "adjustment", 2]]
    path.with_suffix(".xlsx").write_bytes(workbook(overrides=rows))
    with pytest.raises(ProblemError, match="both hold decisions"):
        load_overrides(path, PROBLEM, STUDENTS)
    path.write_text(HEADER + "a,first,backtracking,,,s1")
    assert load_overrides(path, PROBLEM, STUDENTS).apply("007", "s1", unproven()).result.score == 8
