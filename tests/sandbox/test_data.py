"""What a Python call can carry in and out: exact types, changed arguments, tuples and domains."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judge.core.runs import Event, Status
from judge.core.signature import Parameter, Signature
from judge.sandbox.inside import limits
from judge.sandbox.inside.domains import DomainRecorder
from judge.sandbox.protocol import Run
from judge.sandbox.records import Records
from tests.sandbox.backends import opened
from tests.sandbox.solvers import solver

SOURCE = """
from array import array
from collections import namedtuple
from judge_trace import trace

def echo(data):
    return data

def show(data):
    return repr(data)

def fill(size, grid):
    grid[0][1] = size
    return True

def fill_and_fail(size, grid):
    grid[0][1] = size / 0

def unusual(data):
    return [namedtuple("Cell", "row column")(0, 1), array("i", [3]), {(1, 2)}, {None: object()}]

def cells(data):
    for variable, value in data * 2:
        trace(variable, value)

def prunes(rounds):
    remaining = {"a": [1, 2], "b": {1, 2}}
    trace("a", 1, domains=remaining)
    trace("a", 2)
    remaining["b"].remove(1)
    del remaining["a"]
    for _ in range(rounds):
        trace("b", 2, 1, remaining)
"""
DATA = Signature.python("data")
IN_PLACE = Signature((Parameter("size"), Parameter("grid", in_place=True)), exact_types=True)

NAMES = st.recursive(
    st.integers(-9, 9) | st.sampled_from(["1", "dict", "tuple", "(0, 1)", "顺德"]),
    lambda inner: st.lists(inner, max_size=2).map(tuple),
    max_leaves=3,
).filter(lambda name: str(name).count("(") < 4)
ANSWERS = st.recursive(
    NAMES | st.none() | st.booleans(),
    lambda inner: st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(NAMES, inner),
    max_leaves=6,
).filter(lambda answer: sum(map(str(answer).count, "([{")) <= limits.ANSWER_DEPTH)


@pytest.fixture(scope="module")
def sandbox():
    with opened("bubblewrap") as sandbox:
        yield sandbox


@pytest.fixture(scope="module")
def run(sandbox):
    with solver(sandbox, SOURCE) as run:
        yield lambda *arguments, **options: run(*arguments, **{"signature": DATA, **options})


def test_arguments_arrive_with_their_types(run):
    data = [{(0, 1): [1], 2: ("x",)}, [(("a", "b"), {(1, 2)})], frozenset([1]), None, 0.5]
    assert run("show", data).answer == repr(data)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(ANSWERS)
def test_an_answer_comes_back_with_its_types(run, data):
    assert repr(run("echo", data).answer) == repr(data)


def test_keys_are_text_and_tuples_are_lists_unless_the_signature_asks(run):
    data = {(0, 1): (5,), 1: 2, "2": 2}
    assert run("echo", data).answer == data
    json_only = replace(DATA, exact_types=False)
    assert run("echo", data, signature=json_only).answer == {"(0, 1)": [5], "1": 2, "2": 2}


def test_other_containers_become_plain_ones(run):
    assert run("unusual").answer == [(0, 1), [3], [(1, 2)], {"None": {"$repr": "<object>"}}]


def test_an_argument_changed_in_place_comes_back_if_the_call_returns(run):
    grid = [[1, 0]]
    result = run("fill", 2, grid, signature=IN_PLACE)
    assert (result.answer, result.changed, grid) == (True, {"grid": [[1, 2]]}, [[1, 0]])
    assert run("fill_and_fail", 2, grid, signature=IN_PLACE).changed == {}
    assert run("fill", 2, grid, signature=Signature.python("size", "grid")).changed == {}


def test_traced_tuples_and_lists_arrive_as_tuples(run):
    tried = [((0, 1), 5), ([0, 1], ("mon", (9, 10))), (list(range(99)), None)]
    seen = [event[:2] for event in run("cells", tried, max_events=9).events]
    assert seen[:2] == [((0, 1), 5), ((0, 1), ("mon", (9, 10)))]
    assert seen[2] == ("[0, 1, 2, 3, 4, 5, ...]", "None")
    assert seen[3:] == seen[:3]


def test_domains_are_recorded_as_changes_and_only_when_asked_for(run):
    result = run("prunes", 2, max_events=9, domains=True)
    assert list(result.domains()) == [{"a": {1, 2}, "b": {1, 2}}, None, {"b": {2}}, {"b": {2}}]
    assert (result.domain_changes[2], result.domain_changes[3]) == ({"a": None, "b": {2}}, {})
    unasked = run("prunes", 2, max_events=9)
    assert (unasked.events, unasked.domain_changes) == (result.events, {})


def test_domains_keep_step_with_a_long_trace_that_is_cut_off(run):
    result = run("prunes", 10**6, max_events=9000, cut_off=True, domains=True)
    assert result.status is Status.CUT_OFF
    assert list(result.domains())[2:] == [{"b": {2}}] * 8998


def recorded(variable, value, *shown):
    recorder = DomainRecorder()
    for index, domains in enumerate(shown):
        recorder.add(index, variable, value, domains)
    changes = Records(recorder.take(), 0).domain_changes
    events = [Event(variable, value, None, 0, "", 0)] * len(shown)
    return list(Run(Status.RETURNED, events=events, domain_changes=changes).domains())


CELLS = {(0, 0): {1, 2}, (0, 1): {3}}


@pytest.mark.parametrize(
    ("variable", "value", "domains", "meant"),
    [
        (0, 1, [[1, 2], range(1), ()], {0: {1, 2}, 1: {0}, 2: set()}),
        ((0, 0), 1, [[{1, 2}, [3]]], CELLS),
        ([0, 0], 1, [["12", 3, None]], CELLS),
        ((0, 0), 1, {0: {0: [1, 2], 1: [3]}}, CELLS),
        ((0, 0), 1, {(0, 0): {1: True, 2: True, 3: False}, (0, 1): (3,)}, CELLS),
        ("A1", "1", {"A1": "12"}, {"A1": {"1", "2"}}),
        ("WA", "red", {"WA": "red", "NT": {"red": 0}.keys()}, {"WA": {"red"}, "NT": {"red"}}),
        ("x", (1, 2), {"x": [[1, 2], (3, 4)]}, {"x": {(1, 2), (3, 4)}}),
        ("x", 1, 7, None),
        ((0, 0), 1, [{1, 2}, 3], None),
    ],
)
def test_domains_may_be_kept_in_any_collection(variable, value, domains, meant):
    assert recorded(variable, value, domains) == [meant]


def test_reading_domains_uses_up_no_iterator():
    values = iter([1, 2])
    assert recorded("x", 1, {"x": values}, values) == [None, None]
    assert list(values) == [1, 2]


@pytest.mark.parametrize("limit", ["DOMAIN_ITEMS", "DOMAIN_ITEMS_READ"])
def test_past_the_limit_no_domains_are_shown(limit, monkeypatch):
    monkeypatch.setattr(limits, limit, 11)
    shown = [{"x": {i, 10, 11}} for i in range(6)]
    kept = recorded("x", 1, *shown)
    assert (kept[:2], kept[3:]) == (shown[:2], [None] * 3)
