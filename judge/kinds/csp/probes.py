"""The instances from which probes are chosen.

A probe asks for no more than any right solver can do, and leaves textbooks nothing to differ on
where that can be helped. It is connected and starts arc consistent. No constraint is on one
variable alone, and no two constraints share a pair of variables. Names are text, and each domain
is a rising list of ints from 1.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, partial
from itertools import combinations, count, product
from random import Random
from string import ascii_uppercase

from judge.core.probes import Candidate, ProbePool
from judge.core.terms import Goal
from judge.kinds.csp.instance import CspInstance
from judge.kinds.generic.packing import NamedConstraint

WIDEST = 3
"""What goes wrong on wider constraints goes wrong on three variables too."""
_VALUES = 5
_MOST_CANDIDATES = 400

Scope = tuple[int, ...]


@dataclass(frozen=True)
class _Recipe:
    variables: tuple[int, int]
    """The fewest and the most, once the first small candidates are past."""
    domain_sizes: tuple[int, ...]
    neighbors: tuple[float, float]
    """The least and the most, on average over the variables."""
    solutions: tuple[float, float]
    """The expected number, in powers of ten. It sets how tight the constraints are."""


_FOR_CHOICES = {
    Goal.ONE: _Recipe((12, 16), (2, 3, 3, 4, 4, 4, 5), (3.0, 4.5), (1.5, 4.0)),
    Goal.ALL: _Recipe((9, 13), (2, 3, 3, 4, 4, 4, 5), (3.0, 4.5), (0.5, 1.8)),
}
_FOR_DEAD_ENDS = _Recipe((11, 16), (3, 3, 4, 4, 5), (4.0, 6.5), (-1.0, 0.7))


@dataclass(frozen=True)
class _Shape:
    """An instance before its variables and values have names."""

    domains: list[list[int]]
    tables: dict[Scope, set[tuple[int, ...]]]


@cache
def pools(goal: Goal, arity: int) -> tuple[ProbePool, ProbePool]:
    """Loose constraints leave choices to get wrong, and tight ones lead to dead ends."""
    return (
        ProbePool(
            f"choices/{arity}",
            partial(_candidates, _FOR_CHOICES[goal], arity),
            for_dead_ends=False,
            solvable=3,
            unsolvable=0,
            most_candidates=_MOST_CANDIDATES,
        ),
        ProbePool(
            f"dead ends/{arity}",
            partial(_candidates, _FOR_DEAD_ENDS, arity),
            for_choices=False,
            solvable=3,
            unsolvable=4,
            most_candidates=_MOST_CANDIDATES,
        ),
    )


def _candidates(recipe: _Recipe, arity: int, random: Random) -> Iterator[Candidate]:
    """Small ones first, since they make the clearest counterexamples."""
    for number in count():
        size = min(6 + 2 * number, random.randint(*recipe.variables))
        yield partial(_named, _shape(recipe, size, arity, random))


def _shape(recipe: _Recipe, size: int, arity: int, random: Random) -> _Shape:
    sizes = random.choices(recipe.domain_sizes, k=size)
    domains = [random.sample(range(_VALUES), each) for each in sizes]
    pairs = min(round(size * random.uniform(*recipe.neighbors) / 2), math.comb(size, 2) * 2 // 3)
    scopes = _scopes(size, pairs, arity, random)
    looseness = (10 ** random.uniform(*recipe.solutions) / math.prod(sizes)) ** (1 / len(scopes))
    tables = {
        scope: _table([domains[variable] for variable in scope], min(looseness, 0.85), random)
        for scope in scopes
    }
    return _Shape(domains, tables)


def _scopes(size: int, pairs: int, arity: int, random: Random) -> list[Scope]:
    """They join all the variables, and about this many pairs of them."""
    scopes: list[Scope] = []
    joined: set[Scope] = set()

    def add(*scope: int) -> None:
        own = set(combinations(sorted(scope), 2))
        if not own & joined:
            scopes.append(scope)
            joined.update(own)

    for _ in range(size // 2 if arity > 2 else 0):
        add(*random.sample(range(size), arity))
    for variable in range(1, size):
        add(variable, random.randrange(variable))
    while len(joined) < pairs:
        add(*random.sample(range(size), 2))
    return scopes


def _table(domains: list[list[int]], looseness: float, random: Random) -> set[tuple[int, ...]]:
    """It allows about this share of the combinations, forbids one, and supports every value."""
    rows = list(product(*domains))
    random.shuffle(rows)
    longest = max(map(len, domains))
    turned = [random.sample(domain, len(domain)) for domain in domains]
    allowed = {tuple(domain[i % len(domain)] for domain in turned) for i in range(longest)}
    wanted = min(round(looseness * len(rows) + random.uniform(-0.5, 0.5)), len(rows) - 1)
    while len(allowed) < wanted:
        allowed.add(rows.pop())
    return allowed


def _named(shape: _Shape, random: Random) -> CspInstance:
    size = len(shape.domains)
    names = random.sample(ascii_uppercase, size)
    values = random.sample(range(1, _VALUES + 1), _VALUES)
    domains = {
        names[variable]: sorted(values[x] for x in shape.domains[variable])
        for variable in random.sample(range(size), size)
    }
    constraints = [
        NamedConstraint(
            tuple(names[variable] for variable in scope),
            [tuple([values[x] for x in row]) for row in rows],
        )
        for scope, rows in random.sample(list(shape.tables.items()), len(shape.tables))
    ]
    return CspInstance.named(domains, constraints)
