"""Solvers that are hard to watch: each must end rightly judged, or unproven."""

from dataclasses import replace
from textwrap import dedent

import pytest

from judge.audit.evidence import Observation
from judge.audit.trace.recovery import Recovery
from judge.audit.verdicts import Requirements, audit
from judge.core.answers import CheckedAnswer
from judge.core.probes import Probe
from judge.core.runs import Status
from judge.core.terms import Goal, Rule, RuleVerdict
from judge.grading.probing import run_probes
from judge.grading.watching import watch_probes
from judge.intake.submission import submission_from_files
from judge.kinds.queens.instance import BoardInstance
from judge.problems.loading import load_problem
from judge.problems.model import Limits
from tests.corpus.catalog import trials
from tests.corpus.marking import grade_source

FIRST = load_problem("queens").tasks[0]
BOARDS = [Probe(BoardInstance(n), 100) for n in (4, 5, 6)]
# Every queen that plain backtracking places on a board of 4, as (column, row).
PLACED = [(0, 0), (1, 2), (1, 3), (2, 1), (0, 1), (1, 3), (2, 0), (3, 2)]
FREE = """
def free(rows, n):
    k = len(rows)
    return [r for r in range(n) if all(abs(r - s) not in (0, k - c) for c, s in enumerate(rows))]
"""


def trial_of(solver, entry="solve"):
    return next(t for t in trials() if (t.solver, t.entry) == (solver, entry))


def watch(source, sandbox, probes=BOARDS):
    program = submission_from_files({"queens.py": (dedent(source) + FREE).encode()})
    with sandbox.open(program, Limits.memory_mb) as session:
        return watch_probes(session, replace(FIRST, entry="solve"), probes)


def tries(attempt):
    return [(event.variable, event.value) for event in attempt.events]


@pytest.mark.parametrize(
    "solver",
    [
        "queens_append",
        "queens_three_sets",
        "queens_bits",
        "queens_while",
        "queens_never_cleared",
        "queens_grid",
    ],
)
def test_the_same_search_is_recovered_from_any_container(solver, sandbox):
    attempts = watch(trial_of(solver).source(traced=False), sandbox)
    assert tries(attempts[0]) == PLACED
    assert all(attempt.watched and attempt.complete for attempt in attempts)


def test_a_last_step_that_is_only_yielded_is_filled_in(sandbox):
    source = """
        def queens(n, state=()):
            for row in free(state, n):
                if len(state) == n - 1:
                    yield (row,)
                else:
                    yield from ((row, *rest) for rest in queens(n, (*state, row)))
        def solve(n):
            return next(queens(n), None)
    """
    assert tries(watch(source, sandbox)[0]) == PLACED


def test_a_long_search_is_cut_off(sandbox):
    source = trial_of("queens_append").source(traced=False)
    last = watch(source, sandbox, [*BOARDS, Probe(BoardInstance(20), 50)])[-1]
    assert (last.status, last.complete, len(last.events)) == (Status.CUT_OFF, False, 50)


SEARCH = """
def search(rows, n, order=list):
    if len(rows) == n:
        return rows
    for row in order(free(rows, n)):
        if found := search([*rows, row], n, order):
            return found
"""


@pytest.mark.parametrize(
    "solve",
    [
        pytest.param("search([], n); return search([], n)", id="searches twice"),
        pytest.param("search([], n); return KNOWN[n]", id="answers from elsewhere"),
        pytest.param("return search([], n) if n < 6 else KNOWN[n]", id="searches only at first"),
        pytest.param("return search([], n)[n]", id="crashes"),
    ],
)
def test_what_is_not_one_search_for_the_answer_is_not_followed(solve, sandbox):
    known = "KNOWN = {4: [2, 0, 3, 1], 5: [1, 4, 2, 0, 3], 6: [1, 3, 5, 0, 2, 4]}\n"
    assert watch(f"{known}{SEARCH}def solve(n): return search([], n)", sandbox)
    assert watch(f"{known}{SEARCH}def solve(n): {solve}", sandbox) is None


def test_a_failure_is_waited_for_once(sandbox):
    class Counting:
        calls = 0

        def run(self, call):
            self.calls += 1
            return session.run(replace(call, cpu_seconds=0.1))

    program = submission_from_files({"queens.py": b"def first(n):\n while True: pass"})
    counting = Counting()
    with sandbox.open(program, Limits.memory_mb) as session:
        assert watch_probes(counting, FIRST, BOARDS) is None
    assert counting.calls == 1


def test_a_table_for_the_timed_size_earns_no_speed_points(sandbox):
    trial = trial_of("queens_append", "every")
    source = trial.source(traced=False) + dedent("""
        honest, TABLE = every, every(8)
        def every(n):
            return TABLE if n == 8 else honest(n)
    """)
    result = grade_source(source, trial, sandbox, timed=True)
    assert {part.name: part.score for part in result.parts}["speed"] == 0


FORCING = """
def left(v, a, g, cs):
    return [c for c in cs if all(a.get(u) != c for u in g[v])]

def pick(a, g, cs):
    blank = [v for v in g if v not in a]
    forced = [v for v in blank if len(left(v, a, g, cs)) < 2]
    return (forced or blank)[0], bool(forced)
"""
PROPAGATION_WRITES = {
    "into the live dict": """
        def propagate(a, g, cs):
            while len(a) < len(g):
                v, forced = pick(a, g, cs)
                if not forced:
                    break
                if not left(v, a, g, cs):
                    return False
                a[v] = left(v, a, g, cs)[0]
            return True

        def solve(g, cs, a={}):
            if len(a) == len(g):
                return a
            v, _ = pick(a, g, cs)
            for c in left(v, a, g, cs):
                b = {**a, v: c}
                if propagate(b, g, cs) and (found := solve(g, cs, b)):
                    return found
    """,
    "by a recursive call of its own": """
        def solve(g, cs, a={}):
            if len(a) == len(g):
                return a
            v, forced = pick(a, g, cs)
            options = left(v, a, g, cs)
            if forced:
                return solve(g, cs, {**a, v: options[0]}) if options else None
            for c in options:
                if found := solve(g, cs, {**a, v: c}):
                    return found
    """,
    "in a round of the search loop": """
        def solve(g, cs):
            stack = [{}]
            while stack:
                a = stack.pop()
                if len(a) == len(g):
                    return a
                v, _ = pick(a, g, cs)
                stack += [{**a, v: c} for c in left(v, a, g, cs)]
    """,
}


@pytest.mark.parametrize("how", PROPAGATION_WRITES)
def test_values_set_by_propagation_are_never_held_against_ac3(how, sandbox):
    trial = replace(trial_of("arcs_sweeps"), requires=(Rule.BACKTRACKING, Rule.AC3))
    result = grade_source(FORCING + dedent(PROPAGATION_WRITES[how]), trial, sandbox)
    assert all(case.verdict == "accepted" for case in result.cases)
    assert RuleVerdict.VIOLATED not in {finding.verdict for finding in result.rules.values()}


def report(moves):
    logs = [{"names": ["rows"], "guessed": False, "choices_only": False, "moves": moves}]
    return [{"name": "search", "file": "queens.py", "is_loop": False, "visits": 8, "logs": logs}]


def recover(watched):
    recovery = Recovery()
    marking = CheckedAnswer(solutions=((1, 3, 0, 2),))
    recovery.add(Observation(BoardInstance(4), Status.RETURNED, (), True, marking), watched)
    return recovery.best()


MOVES = [[column, column, row, 7] for column, row in PLACED]


def test_a_sound_report_becomes_a_trace():
    (attempt,) = recover(report(MOVES))[0].observations
    assert tries(attempt) == PLACED
    assert attempt.events[3][2:] == (2, 0, "queens.py", 7)


@pytest.mark.parametrize(
    "watched",
    [
        None,
        {"moves": MOVES},
        report("moves"),
        report(MOVES[4:]),
        report(MOVES[:4]),
        report(MOVES[:2] + MOVES),
        *(
            report([*MOVES, bad])
            for bad in (
                [0, 4, 0, 7],
                [0, 0, 4, 7],
                [0, 0, -1, 7],
                [9, 0, 2, 7],
                [1, 0, 2, 7],
                [0, "0", 2, 7],
                [0, 0, 2],
            )
        ),
    ],
)
def test_an_unsound_report_is_not_believed(watched):
    assert recover(watched) == []


def test_a_trace_line_in_another_process_is_explained(sandbox):
    source = dedent("""
        import multiprocessing
        from judge_trace import trace

        def search(n, rows=()):
            if len(rows) == n:
                return rows
            for row in free(rows, n):
                trace(len(rows), row)
                if found := search(n, (*rows, row)):
                    return found

        def solve(n):
            ours, theirs = multiprocessing.Pipe()
            fork = multiprocessing.get_context("fork")
            fork.Process(target=lambda: theirs.send(search(n))).start()
            return ours.recv()
    """)
    program = submission_from_files({"queens.py": (source + FREE).encode()})
    probes = [*BOARDS, Probe(BoardInstance(8), 20)]
    with sandbox.open(program, Limits.memory_mb) as session:
        observations = run_probes(session, replace(FIRST, entry="solve"), probes, slow_failures=1)
    assert {each.status for each in observations} == {Status.RETURNED}
    findings = audit(Requirements(Goal.ONE, (Rule.BACKTRACKING,)), observations, seed=0)
    finding = findings.rules[Rule.BACKTRACKING]
    assert (finding.verdict, finding.message.code) == (RuleVerdict.UNPROVEN, "audit.other_process")


@pytest.mark.parametrize("pick", ["min", "max"])
def test_two_recursive_calls_are_judged_by_the_one_that_chooses(pick, sandbox):
    source = FORCING + dedent(PROPAGATION_WRITES["by a recursive call of its own"])
    source = source.replace(
        "(forced or blank)[0]", f"{pick}(forced or blank, key=lambda v: len(left(v, a, g, cs)))"
    )
    trial = replace(trial_of("arcs_sweeps"), requires=(Rule.BACKTRACKING, Rule.MRV))
    rules = grade_source(source, trial, sandbox).rules
    assert rules[Rule.BACKTRACKING].verdict is RuleVerdict.USED
    assert rules[Rule.MRV].verdict is (RuleVerdict.USED if pick == "min" else RuleVerdict.VIOLATED)
