"""Watching needs no kind: it follows solvers of problems that are described only here."""

from dataclasses import dataclass
from functools import cache
from itertools import combinations, product
from random import Random
from textwrap import dedent
from types import SimpleNamespace

import pytest

from judge.audit.verdicts import Requirements, audit
from judge.core.instance import Instance
from judge.core.model import Model, NotEqual, Table
from judge.core.probes import Probe
from judge.core.signature import Signature
from judge.core.terms import Goal, Language, Rule, RuleVerdict
from judge.grading.probing import run_probes
from judge.grading.watching import watch_probes
from judge.kinds.coloring.instance import MapInstance
from judge.kinds.queens.instance import BoardInstance
from judge.problems.model import Limits
from judge.sandbox.protocol import Program
from tests.corpus.catalog import without_trace
from tests.corpus.watched_solvers import (
    GENERAL,
    GENERAL_HELPERS,
    SUDOKU,
    SUDOKU_CHOICES,
    SUDOKU_HELPERS,
)
from tests.corpus.watched_styles import COLORING, COLORING_HELPERS, QUEENS, QUEENS_HELPERS

CELLS = tuple(product(range(9), repeat=2))


@dataclass(frozen=True)
class Puzzle(Instance):
    digits: tuple[int, ...]
    variables = CELLS
    values = range(1, 10)

    def model(self):
        units = [(r, c, (r // 3, c // 3)) for r, c in CELLS]
        pairs = combinations(range(81), 2)
        peers = [(a, b) for a, b in pairs if any(map(lambda x, y: x == y, units[a], units[b]))]
        givens = {cell: digit - 1 for cell, digit in enumerate(self.digits) if digit}
        return Model([range(9)] * 81, list(map(NotEqual, peers)), givens)

    def arguments(self):
        return [[list(self.digits[i : i + 9]) for i in range(0, 81, 9)]]

    def read_answer(self, answer):
        return tuple(digit - 1 for row in answer for digit in row)


def puzzle(seed, givens):
    random = Random(seed)
    names, kept = random.sample(range(1, 10), 9), random.sample(CELLS, givens)
    return Puzzle(tuple(names[(3 * r + r // 3 + c) % 9] * ((r, c) in kept) for r, c in CELLS))


@dataclass(frozen=True)
class Tables(Instance):
    """Variables and values of every type, unequal domains, and scopes of two and three."""

    seed: int
    variables = ("exam", 7, (0, "x"), "b", ("day", 2), 0, "room")
    values = (0, 1, 5, "north", ("mon", 9), -2)

    @cache  # noqa: B019
    def model(self):
        random = Random(self.seed)
        domains = [random.sample(range(6), random.randint(2, 4)) for _ in self.variables]
        scopes = [tuple(random.sample(range(7), width)) for width in (2, 2, 2, 2, 2, 3, 3)]
        tables = []
        for scope in scopes:
            rows = product(*(domains[variable] for variable in scope))
            tables.append(Table(scope, frozenset(row for row in rows if random.random() < 0.6)))
        return Model(domains, tables)

    def arguments(self):
        model, names, values = self.model(), self.variables, self.values
        domains = {names[v]: [values[x] for x in left] for v, left in enumerate(model.domains)}
        constraints = [
            (tuple(names[v] for v in scope), {tuple(values[x] for x in row) for row in rows})
            for scope, rows in model.constraints
        ]
        return [domains, constraints]


def graph(seed):
    random = Random(seed)
    names = random.sample("ABCDEFGHIJKLMNOP", 12)
    borders = random.sample(list(combinations(names, 2)), 23)
    near = {name: [b if a == name else a for a, b in borders if name in (a, b)] for name in names}
    return MapInstance.named(near, ["red", "green", "blue"])


MAPS = [graph(seed) for seed in range(6)]
BOARDS = [BoardInstance(n) for n in (4, 5, 6, 8)]
# The first falls to propagation alone.
PUZZLES = [puzzle(0, 70), *(puzzle(seed, 30) for seed in (10, 16, 24, 1, 25))]
TABLES = [Tables(seed) for seed in range(5)]


def observed(source, instances, sandbox, *rules):
    """What its trace line shows, and what watching shows without it."""
    task = SimpleNamespace(
        entry="solve",
        signature=Signature.python(*"ab"[: len(instances[0].arguments())]),
        kind=SimpleNamespace(
            arguments=lambda instance: instance.arguments(),
            answer_to_check=lambda instance, goal, answer: answer,
        ),
        goal=Goal.ONE,
        requires=(Rule.BACKTRACKING, *rules),
        limits=Limits(),
    )
    probes = [Probe(instance, 150) for instance in instances]

    def opened(text):
        packages = sandbox.install(["numpy"]) if "numpy" in text else ()
        program = Program(Language.PYTHON, {"s.py": text.encode()}, packages=packages)
        return sandbox.open(program, Limits.memory_mb)

    with opened(source) as session:
        traced = run_probes(session, task, probes, slow_failures=1)
    with opened(without_trace(source)) as session:
        return traced, watch_probes(session, task, probes)


def tries(observations):
    return [[event[:2] for event in each.events] for each in observations]


@pytest.mark.parametrize("style", [*SUDOKU, *SUDOKU_CHOICES])
def test_a_sudoku_solver_is_seen_to_make_the_tries_that_it_would_trace(style, sandbox):
    source = SUDOKU_HELPERS + dedent((SUDOKU | SUDOKU_CHOICES)[style])
    rules = [Rule.MRV] if style in SUDOKU_CHOICES else []
    traced, watched = observed(source, PUZZLES, sandbox, *rules)
    assert tries(watched) == tries(traced)


def test_a_walk_is_followed_past_many_givens(sandbox):
    late = Puzzle(puzzle(0, 81).digits[:45] + (0,) * 36)
    source = SUDOKU_HELPERS + dedent(SUDOKU["a walk over every cell, the givens too"])
    traced, watched = observed(source, [late, *PUZZLES[1:3]], sandbox)
    assert tries(watched) == tries(traced)


@pytest.mark.parametrize("style", GENERAL)
def test_a_general_solver_is_seen_to_make_the_tries_that_it_would_trace(style, sandbox):
    traced, watched = observed(GENERAL_HELPERS + dedent(GENERAL[style]), TABLES, sandbox)
    assert tries(watched) == tries(traced)


@pytest.mark.parametrize("style", [*COLORING, *QUEENS])
def test_the_state_may_live_anywhere_and_have_any_names(style, sandbox):
    if style in COLORING:
        traced, watched = observed(COLORING_HELPERS + dedent(COLORING[style]), MAPS, sandbox)
    else:
        traced, watched = observed(QUEENS_HELPERS + dedent(QUEENS[style]), BOARDS, sandbox)
    assert tries(watched) == tries(traced)


def mrv_verdict(observations):
    required = Requirements(Goal.ONE, (Rule.BACKTRACKING, Rule.MRV))
    return audit(required, observations, seed=0).rules[Rule.MRV].verdict


def test_calls_that_only_pass_a_given_do_not_hide_a_broken_rule(sandbox):
    source = SUDOKU_HELPERS + dedent(SUDOKU["a walk over every cell, the givens too"])
    _, watched = observed(source, PUZZLES, sandbox, Rule.MRV)
    assert mrv_verdict(watched) is RuleVerdict.VIOLATED


@pytest.mark.parametrize("style", SUDOKU_CHOICES)
def test_a_broken_rule_shows_in_the_choices_alone(style, sandbox):
    first_for_least = "min = lambda items, key=None: next(iter(items))\n"
    source = first_for_least + dedent(SUDOKU_CHOICES[style])
    traced, watched = observed(SUDOKU_HELPERS + source, PUZZLES, sandbox, Rule.MRV)
    assert mrv_verdict(traced) is RuleVerdict.VIOLATED
    assert mrv_verdict(watched) is RuleVerdict.VIOLATED


def test_the_tries_that_fail_at_once_are_seen_where_the_calls_show_too_few(sandbox):
    style = dedent(COLORING["stopping when every domain is single"])
    style = style.replace("if r not in chosen", "if len(domains[r]) > 1")
    before_the_test = style.replace("            trace(region, color)\n", "").replace(
        "        if after :=", "        trace(region, color)\n        if after :="
    )
    traced, watched = observed(COLORING_HELPERS + before_the_test, MAPS[2:3] + MAPS[:1], sandbox)
    assert tries(watched) == tries(traced)
