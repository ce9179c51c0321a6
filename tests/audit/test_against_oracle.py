from collections import Counter
from itertools import combinations
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judge.audit.evidence import Observation
from judge.audit.model.packed import packed_model
from judge.audit.model.state import State
from judge.audit.rules import counting
from judge.audit.rules.counting import count, readings_of
from judge.audit.trace.tree import Nesting, SearchTree, levels
from judge.audit.verdicts import Requirements, audit
from judge.core.runs import Event, Status
from judge.core.terms import Goal, Rule, RuleVerdict
from judge.kinds.answers import check_answer
from judge.kinds.coloring.instance import MapInstance, palette
from judge.kinds.expected import solve
from judge.kinds.queens.instance import BoardInstance
from tests.audit.oracle import Oracle


def random_instance(random):
    if random.random() < 0.3:
        return BoardInstance(random.randint(1, 6))
    size = random.randint(1, 7)
    borders = {pair for pair in combinations(range(size), 2) if random.random() < 0.5}
    rows = [[w for w in range(size) if tuple(sorted((v, w))) in borders] for v in range(size)]
    names = tuple("ABCDEFG"[:size])
    return MapInstance(names, tuple(map(tuple, rows)), palette(random.randint(1, 4)))


def random_trace(oracle, random):
    """Mostly a search; sometimes a clash, a repeat, a jump, or a depth that makes no sense."""
    noise, with_depth = random.choice([0, 0.1, 0.5]), random.random() < 0.5
    trace, path = [], []
    for _ in range(random.randint(0, 25)):
        again = None
        if path and (len(path) == len(oracle.variables) or random.random() < 0.25):
            level = random.randrange(len(path))
            again, path = path[level][0], path[:level]
        free = [v for v in oracle.variables if v not in dict(path)]
        v = again if again is not None and random.random() < 0.8 else random.choice(free)
        legal = [x for x in oracle.values if oracle.fits(dict(path), v, x)]
        x = random.choice(legal if legal and random.random() >= noise else oracle.values)
        depth = len(path) if with_depth else None
        if random.random() < noise / 3:
            depth = random.choice([None, -1, 0, 3, 10**6])
        trace += [(v, x, depth)] * (2 if random.random() < noise / 3 else 1)
        path.append((v, x))
    return trace


def events_of(instance, trace):
    names = ((instance.variables[v], instance.values[x], depth) for v, x, depth in trace)
    return [Event(*each, 0, "s.py", 1) for each in names]


@pytest.mark.parametrize("first_only", [True, False])
def test_every_reading_finds_the_violations_that_the_obvious_version_finds(first_only, monkeypatch):
    # That is a judgement on the whole solver, not on a try. The corpus tests it.
    monkeypatch.setattr(counting, "_choices_without_propagation", lambda _nodes: [])
    seen = Counter()
    for seed in range(250):
        random = Random(seed)
        instance = random_instance(random)
        oracle, model = Oracle(instance), packed_model(instance)
        trace = random_trace(oracle, random)
        tries = [step[:2] for step in trace]
        steps = zip(levels(tries, events_of(instance, trace), Nesting.GIVEN), tries, strict=True)
        search = SearchTree(State(model), steps, first_only=first_only)
        for rule in Rule:
            for reading in readings_of(rule, model.features):
                found = sorted(visit.number for visit in count(reading, search.nodes).violations)
                assert found == oracle.violations(trace, reading, first_only), (seed, reading)
                seen[rule, reading.counting, reading.in_between] += len(found)
    assert min(seen.values()) >= 5, "the traces are too tame to test every reading"


NAMES = st.sampled_from(["A", "B", "red", "green", "None", "", 0, 1, 2, 6, -1, 10**30])
JUNK = st.builds(
    Event,
    NAMES,
    NAMES,
    st.none() | st.integers(-2, 8),
    st.integers(0, 4),
    st.just("s.py"),
    st.just(2),
)
ANSWERS = st.sampled_from([None, {}, [], "done", {"A": "red"}, {"A": 0}, [0], [[1, 3, 0, 2]]])


@settings(max_examples=250)
@given(st.integers(0, 10**6), st.lists(JUNK, max_size=2), ANSWERS, st.sampled_from([*Goal][:2]))
def test_a_malformed_trace_is_accused_only_of_what_the_obvious_version_sees(
    seed, junk, answer, goal
):
    random = Random(seed)
    instance = random_instance(random)
    oracle = Oracle(instance)
    events = events_of(instance, random_trace(oracle, random))
    for event in junk:
        events.insert(random.randint(0, len(events)), event)
    if random.random() < 0.6:
        observation = Observation(instance, Status.CUT_OFF, events, False, None)
    else:
        checked = check_answer(instance, goal, answer, "")
        observation = Observation(
            instance, Status.RETURNED, events, True, checked, checked.mistake and solve(instance)
        )
    findings = audit(Requirements(goal, tuple(Rule)), [observation], seed=0)

    readable = all(
        (event.variable in instance.variables and event.value in instance.values)
        or (oracle.board and event.variable == instance.n)
        for event in events
    )
    for rule, finding in findings.rules.items():
        assert finding.message
        example = finding.counterexample
        assert (example is not None) == (finding.verdict is RuleVerdict.VIOLATED)
        assert readable or finding.verdict is not RuleVerdict.USED
        if example and example.step:
            path = dict(example.path)
            assert readable and oracle.consistent(path)
            readings = readings_of(rule, packed_model(instance).features)
            assert any(oracle.breaks(each, path, *example.step, [], True) for each in readings)
        elif example:
            assert len(example.solution) == len(oracle.variables)
            assert oracle.consistent(dict(enumerate(example.solution)))
