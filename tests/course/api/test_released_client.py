"""`judge submit` of 0.1.0 parses the whole result strictly, and students do not all upgrade.

The schema is that of the release's own `Result`, as pydantic writes it.
"""

import json

import jsonschema
import pytest

from judge.core.terms import CaseVerdict, Rule, RuleVerdict
from judge.course.assignments import versions
from judge.course.reviewing import reviews
from judge.problems.loading import problem_from_files
from tests.course.operations.keep_release import RELEASES
from tests.course.world import BACKWARDS, CRASHES, STRAIGHT, api_client, path

SCHEMA = json.loads((RELEASES / "0.1.0" / "result.schema.json").read_text())
KEYS = {
    "id", "url", "number", "received_at", "state", "days_late", "penalty_percent", "points",
    "checksum", "attempts_left", "place", "result",
}  # fmt: skip
QUEENS = b"""\
title: Queens
kind: queens
tasks:
  - {name: first, entry: first, points: 10, requires: [backtracking, mrv], cases: [{n: 6}, {n: 3}]}
"""
ROW_BY_ROW = """\
from judge_trace import trace

def first(n, placed=()):
    if len(placed) == n:
        return list(placed)
    for column in range(n):
        if all(c != column and abs(c - column) != len(placed) - r for r, c in enumerate(placed)):
            trace(len(placed), column)
            if found := first(n, (*placed, column)):
                return found
"""


def test_every_result_of_the_released_kinds_is_one_that_it_can_read(world, grade_all):
    submissions = [world.submit(code) for code in (BACKWARDS, STRAIGHT, CRASHES)]
    versions.post(world.assignment, problem_from_files("queens", {"problem.yaml": QUEENS}))
    submissions += [world.submit(ROW_BY_ROW), world.submit("def first(n):\n    return [0] * n\n")]
    grade_all()
    reviews.override_rule(
        world.ta, submissions[1], "search", Rule.BACKTRACKING, RuleVerdict.USED, "Seen"
    )
    validator, kinds = jsonschema.Draft202012Validator(SCHEMA), set()
    for reader in (world.student, world.ta):
        api = api_client(reader)
        for submission in submissions:
            answer = api.get(path("api-submission", submission)).json()
            assert answer.keys() >= KEYS
            validator.validate(answer["result"])
            kinds.add(answer["result"]["kind"])
    assert kinds == {"coloring", "queens"}


@pytest.mark.parametrize("verdicts", [CaseVerdict, RuleVerdict])
def test_it_knows_every_verdict(verdicts):
    """A new verdict must reach it as one of the old ones."""
    assert set(verdicts) <= set(SCHEMA["$defs"][verdicts.__name__]["enum"])
