import json
from dataclasses import replace
from pathlib import Path

from judge import SubmissionError, load_problem
from judge.audit.findings import Counterexample, Table
from judge.core.messages import Message, sentences
from judge.grading.grader import ungradable
from judge.grading.result import Result
from judge.reports.html import render_report

RELEASED = Path(__file__).parents[1] / "course/operations/releases/0.1.0/result.json"
MORE = Message("common.more", count=1200)
NESTED = Message("grading.other_language", accepted=[MORE, "go"], given=sentences(MORE, MORE))
REFUSED = ungradable(load_problem("queens"), SubmissionError(NESTED, unread=True), "none")


def test_a_stored_result_comes_back_with_its_codes_at_any_depth():
    task = REFUSED.tasks[0]
    example = Counterexample(None, table=Table(("a", MORE), (("b", "c"), ("d", MORE))))
    rules = {rule: replace(found, counterexample=example) for rule, found in task.rules.items()}
    result = replace(REFUSED, tasks=(replace(task, rules=rules),))
    back = Result.from_json(result.to_json())
    assert (back, back.to_json()) == (result, result.to_json())
    case = back.tasks[0].cases[0]
    for message in (back.unreadable[0], case.message, case.crash.message):
        assert message.values["accepted"][0].values == {"count": 1200}
        assert message.values["given"].values["rest"].code == "common.more"
        assert Message(message.code, **message.values) == NESTED
    assert back.tasks[0].rules["backtracking"].counterexample.table.rows[1][1].code == MORE.code


def test_the_public_keys_hold_english():
    assert json.loads(REFUSED.to_json())["tasks"][0]["cases"][0]["message"] == NESTED


def test_a_code_that_this_release_lacks_keeps_its_words():
    back = Result.from_json(REFUSED.to_json().replace("common.more", "later.code"))
    assert back == REFUSED


def test_a_student_gets_no_value_of_a_hidden_case():
    task = REFUSED.tasks[0]
    secret = Message("common.more", count=1, unshown="swordfish")
    result = replace(REFUSED, tasks=(replace(task, cases=(replace(task.cases[-1], hint=secret),)),))
    stored = result.to_json()
    assert "swordfish" in stored
    assert "swordfish" not in Result.from_json(stored).for_student().to_json()


def test_a_result_of_the_first_release_has_verbatim_messages_and_renders():
    result = Result.from_json(RELEASED.read_text())
    message = result.tasks[0].cases[0].message
    assert (message.code, message.values) == ("common.verbatim", {"text": message})
    assert "Your solver crashed" in render_report(result)
