import pytest

from judge.audit.steps.returns import Reply
from judge.audit.steps.selection import step_states
from judge.audit.steps.verdicts import judge_replies
from judge.core.terms import Rule, RuleVerdict
from judge.kinds import KINDS
from tests.audit.step_functions import RIGHT, WRONG, Puzzle

SOURCES = {
    "coloring": KINDS["coloring"],
    "queens": KINDS["queens"],
    "csp": KINDS["csp"],
    "wide csp": type(KINDS["csp"])(arity=3),
}
SETTINGS = [("coloring", 0), ("coloring", 1), ("queens", 2), ("csp", 3), ("wide csp", 4)]


def judged(source, seed, step, rules, function):
    replies = []
    for given in step_states(source, step, rules, seed):
        arguments = given.arguments()
        answer = function(Puzzle(given.instance), *arguments.values())
        replies.append(Reply(given, answer, arguments["remaining"]))
    return judge_replies(step, rules, replies, "f")


def rows(functions):
    return [
        (kind, seed, name)
        for kind, seed in SETTINGS
        for name, (_, rules, *_) in functions.items()
        if not (kind == "queens" and Rule.DEGREE in rules)
    ]


@pytest.mark.parametrize(("kind", "seed", "name"), rows(RIGHT))
def test_a_right_function_uses_its_rules(kind, seed, name):
    findings = judged(SOURCES[kind], seed, *RIGHT[name])
    assert findings.wrong is None
    assert {finding.verdict for finding in findings.rules.values()} == {RuleVerdict.USED}


@pytest.mark.parametrize(("kind", "seed", "name"), rows(WRONG))
def test_a_near_miss_is_violated_and_diagnosed(kind, seed, name):
    step, rules, function, broken, diagnosis = WRONG[name]
    finding = judged(SOURCES[kind], seed, step, rules, function).rules[broken]
    assert finding.verdict is RuleVerdict.VIOLATED
    assert finding.counterexample.reproduce
    if diagnosis:
        assert finding.diagnosis and finding.diagnosis.name == diagnosis
