"""Whatever bytes a solver's process writes, the host gets a Run that can be stored."""

import json
from dataclasses import asdict

from hypothesis import given, settings
from hypothesis import strategies as st

from judge.core.runs import Status
from judge.core.signature import Parameter, Signature
from judge.core.terms import Language
from judge.sandbox.languages import LANGUAGES
from judge.sandbox.outcome import Outcome, read_run
from judge.sandbox.protocol import Watch
from tests.sandbox.solvers import HONEST, call, program

ATOMS = st.one_of(
    st.none(),
    st.booleans(),
    st.integers(-3, 9),
    st.integers(),
    st.floats(),
    st.sampled_from(["solver.py", "\ud800", "\0", "cpu", "memory", "starved"]),
)
KEYS = st.sampled_from(
    ["cause", "hints", "frames", "detail", "limit", "$repr", "dict", "tuple", "\ud800"]
)
VALUES = st.recursive(ATOMS, lambda inner: st.lists(inner) | st.dictionaries(KEYS, inner))
ROWS = st.lists(ATOMS | st.lists(ATOMS, min_size=3, max_size=6), max_size=6)
WORDS = st.sampled_from(
    ["trace", "tries", "answer", "crash", "cut", "watched", "seconds", "changed", "domains"]
)
LINES = st.builds(
    lambda word, value: f"{word} {json.dumps(value)}".encode(),
    WORDS,
    VALUES | ROWS | st.dictionaries(KEYS, ROWS),
) | st.binary(max_size=20)


def read(records, language=Language.PYTHON, cpu_seconds=0.1, printed=b"", **options):
    outcome = Outcome(0, "", cpu_seconds, 0, len(printed), records, printed)
    return read_run(outcome, call(**options), program(HONEST), LANGUAGES[language])


@settings(max_examples=200)
@given(st.lists(LINES, max_size=4), st.sampled_from(Language), st.sampled_from([None, 0.1]))
def test_any_records_give_a_storable_run(lines, language, cpu_seconds):
    records = b"\n".join([b"ready", *lines, b""])
    run = read(records, language, cpu_seconds, records, max_events=3, watch=Watch([0], [0]))
    stored = json.dumps(asdict(run), allow_nan=False, ensure_ascii=False).encode()
    assert rb"\u0000" not in stored.replace(rb"\\", b"")
    assert len(run.events) <= min(3, run.tries)
    assert (run.crash is None) == (run.status in (Status.RETURNED, Status.CUT_OFF))


@settings(max_examples=100)
@given(st.lists(LINES, max_size=3))
def test_any_records_give_a_run_where_types_and_domains_are_asked_for(lines):
    signature = Signature((Parameter("grid", in_place=True),), exact_types=True)
    run = read(b"\n".join([b"ready", *lines, b""]), max_events=3, domains=True, signature=signature)
    assert len(list(run.domains())) == len(run.events)
    assert run.changed.keys() <= {"grid"}


def test_an_answer_before_the_input_was_asked_for_does_not_count():
    assert read(b"answer [1]\n").status is Status.LOAD_ERROR
    assert read(b"ready\nanswer [1]\n").answer == [1]


def test_millions_of_tiny_items_are_refused_unparsed():
    assert read(b"ready\nanswer [" + b"[]," * 3_000_000 + b"0]\n").status is Status.OUTPUT_LIMIT
