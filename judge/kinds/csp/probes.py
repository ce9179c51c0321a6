"""The instances from which probes are chosen.

A probe asks for no more than any right solver can do, and leaves textbooks nothing to differ on
where that can be helped. It is connected and starts arc consistent. No constraint is on one
variable alone, and no two constraints share a pair of variables. Names are text, and each domain
is a rising list of ints from 1.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import combinations, cycle, islice, permutations, product
from random import Random
from string import ascii_uppercase

from judge.core.probes import Candidate, ProbePool
from judge.core.terms import Goal
from judge.kinds.csp.instance import CspInstance
from judge.kinds.generic.packing import NamedConstraint

WIDEST = 3
"""What goes wrong on wider constraints goes wrong on three variables too."""
_VALUES = 6
_MOST_CANDIDATES = 400

Scope = tuple[int, ...]


@dataclass(frozen=True)
class _Recipe:
    variables: tuple[int, int]
    """The fewest and the most."""
    domain_sizes: tuple[int, ...]
    neighbors: tuple[float, float]
    """The least and the most, on average over the variables."""
    solutions: tuple[float, float]
    """The expected number, in powers of ten. It sets how tight the constraints are."""
    traps: float = 0
    """How many for each variable: see `_set_trap`."""
    has_decoy: bool = False
    """See `_add_decoy`."""


_SMALL = _Recipe((6, 9), (2, 3, 3, 4), (3, 4), (-0.5, 1.5))
_SMALL_SIZES = (6, 6, 7, 8, 8, 9)
# In turn: many choices after a first failure; many ties and failures; long propagations.
_RECIPES = {
    Goal.ONE: (
        _Recipe((11, 14), (5, 6, 6), (4, 6), (7, 9), has_decoy=True),
        _Recipe((16, 20), (4, 4, 5, 5), (5, 6.5), (6, 8), traps=1),
        _Recipe((14, 18), (5, 6, 6), (4, 5), (6, 9), traps=2),
    ),
    Goal.ALL: (
        _Recipe((8, 10), (4, 5, 6), (4, 6), (2, 3.3), has_decoy=True),
        _Recipe((10, 14), (3, 4, 4, 5), (4, 6), (1.5, 3), traps=0.5),
        _Recipe((12, 16), (4, 5, 6), (4, 5), (3, 5), traps=1),
    ),
}


@dataclass(frozen=True)
class _Shape:
    """An instance before its variables and values have names."""

    domains: list[list[int]]
    tables: dict[Scope, set[tuple[int, ...]]]


@cache
def pool(goal: Goal, arity: int) -> ProbePool:
    candidates = partial(_candidates, _RECIPES[goal], arity)
    return ProbePool(f"csp/{arity}", candidates, most_candidates=_MOST_CANDIDATES)


def _candidates(recipes: Sequence[_Recipe], arity: int, random: Random) -> Iterator[Candidate]:
    """Small ones first, since they make the clearest counterexamples."""
    for size in _SMALL_SIZES:
        yield partial(_named, _shape(_SMALL, size, arity, random))
    for recipe in cycle(recipes):
        yield partial(_named, _shape(recipe, random.randint(*recipe.variables), arity, random))


def _shape(recipe: _Recipe, size: int, arity: int, random: Random) -> _Shape:
    sizes = random.choices(recipe.domain_sizes, k=size)
    domains = [random.sample(range(_VALUES), each) for each in sizes]
    pairs = min(round(size * random.uniform(*recipe.neighbors) / 2), math.comb(size, 2) * 2 // 3)
    scopes = _scopes(size, pairs, arity, random)
    looseness = (10 ** random.uniform(*recipe.solutions) / math.prod(sizes)) ** (1 / len(scopes))
    tables = {
        scope: _table([domains[variable] for variable in scope], min(looseness, 0.92), random)
        for scope in scopes
    }
    shape = _Shape(domains, tables)
    smallest_first = sorted(range(size), key=sizes.__getitem__)
    for variable in islice(cycle(smallest_first), round(size * recipe.traps)):
        _set_trap(shape, variable, random)
    if recipe.has_decoy:
        _add_decoy(shape, random)
    return shape


def _set_trap(shape: _Shape, variable: int, random: Random) -> None:
    """Makes one value of the variable look harmless, and yet belong to no solution.

    It leaves to two neighbours only values that their own constraint does not allow together. So
    even a search with every heuristic has to go back, and still has choices to make afterwards.
    """
    domains, tables = shape.domains, shape.tables
    pairs = [scope for scope in tables if len(scope) == 2]
    around = {scope[scope[0] == variable]: scope for scope in pairs if variable in scope}
    triangles = [scope for scope in pairs if around.keys() >= set(scope)]
    if not triangles:
        return
    bait, ends = random.choice(domains[variable]), random.choice(triangles)
    left = {end: random.sample(domains[end], len(domains[end]) // 2) for end in ends}
    changed = {ends: tables[ends] - set(product(*left.values()))}
    for other, scope in around.items():
        place = scope.index(variable)
        rows = product([bait], left.get(other, domains[other]))
        changed[scope] = {row for row in tables[scope] if row[place] != bait}
        changed[scope] |= {row[::-1] if place else row for row in rows}
    for scope, rows in changed.items():
        if any({row[i] for row in rows} != set(domains[each]) for i, each in enumerate(scope)):
            return
    tables |= changed


def _add_decoy(shape: _Shape, random: Random) -> None:
    """Adds a variable that MRV takes first, with a value that LCV tries first and that fails.

    That value rules out values all over the instance which the other one leaves. A solver that
    does not restore its counts then makes every later choice from wrong ones.
    """
    domains, tables = shape.domains, shape.tables
    others = range(len(domains))
    decoy, first, second = range(len(domains), len(domains) + 3)
    bait, right = random.sample(range(_VALUES), 2)
    for place, other in enumerate(random.sample(others, len(others) - 2)):
        values = random.sample(domains[other], len(domains[other]))
        lost = random.randint(1, len(values) // 2 - 1)
        # The bait takes four values from the pair below, and the right value only two.
        under_bait = values[lost - (place < 3) :]
        tables[decoy, other] = {*product([bait], under_bait), *product([right], values[:-lost])}
    # Under the bait, two more variables that must differ have the same one value left.
    shared, *rest = random.sample(range(_VALUES), 3)
    domains += [[bait, right], [shared, *rest], [shared, *rest]]
    tables[first, second] = set(permutations([shared, *rest], 2))
    for each in (first, second):
        tables[decoy, each] = {(bait, shared), *product([right], rest)}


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
        # Two neighbours of one variable: dead ends come from short cycles.
        middle = random.randrange(size)
        around = [a + b - middle for a, b in sorted(joined) if middle in (a, b)]
        if len(around) > 1:
            add(*random.sample(around, 2))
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
