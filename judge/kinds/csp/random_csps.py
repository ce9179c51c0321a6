"""Instances drawn from the seed, so that no solver can know them in advance."""

import math
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from random import Random

from judge.core.errors import ProblemError
from judge.core.messages import Message
from judge.kinds.csp.instance import CspInstance
from judge.kinds.expected import solve
from judge.kinds.generic import limits
from judge.kinds.generic.packing import NamedConstraint

_TIGHTENING = 0.05


@dataclass(frozen=True)
class RandomCsp:
    variables: int
    values: int
    density: float
    """The share of all scopes of this arity that have a constraint."""
    tightness: float
    """The share of its combinations that each constraint forbids."""
    arity: int
    solvable: bool

    @property
    def arities(self) -> set[int]:
        return {self.arity}

    @property
    def constraints(self) -> int:
        return max(1, round(self.density * math.comb(self.variables, self.arity)))

    def check_size(self) -> None:
        """Raises InvalidInstance."""
        limits.check_constraints(self.constraints)
        limits.check_combinations([self.values] * self.arity)
        limits.check_rows(0, self.constraints * self.values**self.arity)

    def describe(self) -> Message:
        return Message("csp.random_size", variables=self.variables, count=self.constraints)

    def draw(self, seed: str) -> CspInstance:
        return _draw(self, seed)


@lru_cache(maxsize=128)
def _draw(recipe: RandomCsp, seed: str) -> CspInstance:
    """One that is to be solvable never forbids a hidden solution. Another is made tight enough."""
    random = Random(seed)
    names = [f"x{number + 1}" for number in range(recipe.variables)]
    values = range(1, recipe.values + 1)
    hidden = {name: random.choice(values) for name in names}
    combinations = list(product(values, repeat=recipe.arity))
    tables: dict[tuple[str, ...], list[tuple[int, ...]]] = {}
    while len(tables) < recipe.constraints:
        scope = tuple(names[i] for i in sorted(random.sample(range(len(names)), recipe.arity)))
        if scope not in tables:
            own = tuple(hidden[name] for name in scope)
            rows = random.sample(combinations, len(combinations))
            tables[scope] = sorted(rows, key=own.__ne__) if recipe.solvable else rows
    tightness = recipe.tightness
    while True:
        kept = max(int(recipe.solvable), round((1 - tightness) * len(combinations)))
        constraints = [NamedConstraint(scope, rows[:kept]) for scope, rows in tables.items()]
        instance = CspInstance.named(dict.fromkeys(names, values), constraints)
        if recipe.solvable or _is_unsolvable(instance):
            return instance
        tightness += _TIGHTENING


def _is_unsolvable(instance: CspInstance) -> bool:
    try:
        return solve(instance) is None
    except ProblemError:
        return False  # Too hard to tell, and a tighter one is easier.
