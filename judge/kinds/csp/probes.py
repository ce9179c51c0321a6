"""The instances from which probes are chosen.

A probe asks for no more than the statement promises, and leaves textbooks little to differ on: see
`shapes`. Names are letters, and each domain is a rising list of ints from 1.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import chain, cycle
from random import Random
from string import ascii_uppercase

from judge.core.probes import Candidate, ProbePool
from judge.core.terms import Goal, Rule
from judge.kinds.csp.instance import CspInstance
from judge.kinds.csp.shapes import (
    VALUES,
    Recipe,
    Shape,
    close_calls,
    pigeonholes,
    ring,
    unequal_pigeonholes,
)
from judge.kinds.generic.packing import NamedConstraint

WIDEST = 3
"""What goes wrong on wider constraints goes wrong on three variables too."""
_MOST_CANDIDATES = 400
_CLOSE_CALL_EVENTS = 150
"""Enough for one descent, even if each value is traced before its test."""

_MakeShape = Callable[[int, Random], Shape]

# These come first, since they make the clearest counterexamples.
_SMALL: Sequence[_MakeShape] = [
    Recipe((n, n), (2, 3, 3, 4), (3, 4), (-0.5, 1.5)) for n in (6, 6, 7, 8, 8, 9)
]
# In turn: many choices after a failure; many ties and failures; much to propagate; a long chain.
_RECIPES: dict[Goal, Sequence[_MakeShape]] = {
    Goal.ONE: (
        Recipe((11, 14), (5, 6, 6), (4, 6), (7, 9), has_decoy=True),
        Recipe((16, 20), (4, 4, 5, 5), (5, 6.5), (6, 8), traps=1),
        Recipe((14, 18), (5, 6, 6), (4, 5), (6, 9), traps=2),
        ring,
    ),
    Goal.ALL: (
        Recipe((8, 10), (4, 5, 6), (4, 6), (2, 3.3), has_decoy=True),
        Recipe((10, 14), (3, 4, 4, 5), (4, 6), (1.5, 3), traps=0.5),
        Recipe((12, 16), (4, 5, 6), (4, 5), (3, 5), traps=1),
        ring,
    ),
}


@cache
def pool(goal: Goal, arity: int) -> ProbePool:
    def candidates(random: Random) -> Iterator[Candidate]:
        for recipe in chain(_SMALL, cycle(_RECIPES[goal])):
            yield partial(_named, recipe(arity, random))

    return ProbePool(f"csp/{arity}", candidates, most_candidates=_MOST_CANDIDATES)


def _built(make: Callable[[Random], Shape], random: Random) -> Iterator[Candidate]:
    while True:
        yield partial(_named, make(random))


DEAD_ENDS = ProbePool(
    "csp/dead_ends",
    partial(_built, pigeonholes),
    for_choices=False,
    for_dead_ends=False,
    solvable=0,
    unsolvable=2,
)
"""On these, even the strongest search is seen to go back."""
LATER_VALUES = ProbePool(
    "csp/later_values",
    partial(_built, unequal_pigeonholes),
    for_choices=False,
    for_dead_ends=False,
    built_for=frozenset({Rule.LCV}),
    solvable=0,
    unsolvable=5,
)
CLOSE_CALLS = ProbePool(
    "csp/close_calls",
    partial(_built, close_calls),
    for_dead_ends=False,
    built_for=frozenset({Rule.LCV}),
    extra=True,
    max_events=_CLOSE_CALL_EVENTS,
    solvable=6,
    unsolvable=0,
)


def _named(shape: Shape, random: Random) -> CspInstance:
    size = len(shape.domains)
    names = random.sample(ascii_uppercase, size)
    values = random.sample(range(1, VALUES + 1), VALUES)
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
