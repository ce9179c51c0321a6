from dataclasses import dataclass
from itertools import product

import pytest
from pydantic import TypeAdapter

from judge.core.answers import Mistake
from judge.core.instance import Instance
from judge.core.terms import Goal
from judge.kinds.answers import check_answer
from judge.kinds.generic.instance import TableInstance
from judge.kinds.generic.limits import InvalidInstance
from judge.kinds.generic.packing import NamedConstraint


@dataclass(frozen=True)
class Example(TableInstance):
    kind: str = "example-of-tables"

    def arguments(self):
        return []


DOMAINS = {1: [1, "1", -1], "1": [1, 2], (0, "a"): [(1, 2), 2]}
CONSTRAINTS = [
    NamedConstraint((1, "1"), None, "they differ"),
    NamedConstraint((1,), {("1",), (1,)}, "not negative"),
    NamedConstraint((1, "1", (0, "a")), {("1", 1, (1, 2)), (1, 1, 2)}, "all three"),
]
MIXED = Example.named(DOMAINS, CONSTRAINTS)


def test_names_keep_their_types_through_storage():
    adapter = TypeAdapter(Instance)
    assert MIXED.variables == (1, "1", (0, "a"))
    stored = adapter.validate_json(adapter.dump_json(MIXED))
    assert stored == MIXED and hash(stored) == hash(MIXED)
    assert (stored.named_domains(), stored.named_constraints()) == (DOMAINS, CONSTRAINTS)


def test_a_large_table_is_stored_in_little_space():
    rows = {row for row in product(range(10), repeat=4) if sum(row) % 3}
    instance = Example.named(dict.fromkeys("abcd", range(10)), [NamedConstraint((*"abcd",), rows)])
    assert len(instance.packed) < len(rows) / 5


@pytest.mark.parametrize(
    ("answer", "mistake", "words"),
    [
        ({1: "1", "1": 1, (0, "a"): (1, 2)}, None, ""),
        ([(1, "1"), ["1", 1], [[0, "a"], [1, 2]]], None, ""),
        ({1: 1, "1": 1, (0, "a"): 2}, Mistake.CONFLICT, "1 = 1 and '1' = 1 break the constraint"),
        ({1: "1", "1": 2, (0, "a"): 2}, Mistake.CONFLICT, "`all three`"),
        ({1: -1, "1": 2, (0, "a"): 2}, Mistake.CONFLICT, "1 = -1 breaks the constraint `not neg"),
        ({1: "1", "1": "1", (0, "a"): 2}, Mistake.MALFORMED, "'1' is not the same as 1"),
        ({1: "1", "1": True, (0, "a"): 2}, Mistake.MALFORMED, "True, which is not one of"),
        ({1: "1", "1": [1], (0, "a"): 2}, Mistake.MALFORMED, "not a list or a set"),
        ({1: "1", "1": {}, (0, "a"): 2}, Mistake.MALFORMED, "not one of"),
        ({1: "1", "1": None}, Mistake.PARTIAL, "no value"),
        ([(1, 1), (1, "1")], Mistake.MALFORMED, "twice"),
        ({"x": 1}, Mistake.MALFORMED, "'x' is not a variable"),
    ],
)
def test_answers_are_read_exactly(answer, mistake, words):
    checked = check_answer(MIXED, Goal.ONE, answer)
    assert checked.mistake is mistake
    assert words in f"{checked.message} {checked.hint}"


@pytest.mark.parametrize(
    ("domains", "scope", "code"),
    [
        ({"a": [1, 1]}, ("a",), "value_twice"),
        ({"a": [1.5]}, ("a",), "not_a_label"),
        ({"a": range(10**9)}, ("a",), "large_domain"),
        (dict.fromkeys(range(501), (1,)), (0,), "too_many_variables"),
        ({"a": [1]}, ("b",), "unknown_variable"),
        ({"a": [1]}, ("a", "a"), "variable_twice"),
        ({"a": [1], "b": [1]}, ("a", "b"), "row_length"),
    ],
)
def test_what_is_no_instance_is_refused(domains, scope, code):
    with pytest.raises(InvalidInstance) as refusal:
        Example.named(domains, [NamedConstraint(scope, {(1,)})])
    assert refusal.value.message.code == f"tables.{code}"
