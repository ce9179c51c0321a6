"""The instances on which solvers are timed: those where tie-breaks hardly change the work."""

from functools import lru_cache
from itertools import product
from random import Random

from judge.kinds.csp.instance import CspInstance
from judge.kinds.generic.packing import NamedConstraint

_VARIABLES = 48
_VALUES = 12
_LOOSENESS = 0.7


@lru_cache(maxsize=64)
def timed_csps(in_order: bool, seed: int) -> tuple[CspInstance, ...]:
    """One with solutions and one without. `in_order` is for a task with `fixed_order`."""
    random = Random(f"{seed}/timed")
    return tuple(_ring(solvable, in_order, random) for solvable in random.sample([True, False], 2))


def _ring(solvable: bool, in_order: bool, random: Random) -> CspInstance:
    """A ring in which any one value forces the values of the variables beside it.

    So each legal search goes once round the ring for each value of its first variable. Only there
    does it learn whether the ends fit: they do for every value, or for none. Loose constraints
    between variables that are two apart give work to inference, and decide nothing.
    """
    names = [f"v{number}" for number in random.sample(range(100, 1000), _VARIABLES)]
    values = range(1, _VALUES + 1)
    forced = [random.sample(values, _VALUES) for _ in names]
    constraints = []
    for here, distance in product(range(_VARIABLES), (1, 2)):
        there = (here + distance) % _VARIABLES
        shift = int(there < here and not solvable)
        rows = set(zip(forced[here], forced[there][shift:] + forced[there][:shift], strict=True))
        if distance == 2:
            rows |= {row for row in product(values, values) if random.random() < _LOOSENESS}
        constraints.append(NamedConstraint((names[here], names[there]), rows))
    random.shuffle(constraints)
    order = names if in_order else random.sample(names, _VARIABLES)
    return CspInstance.named(dict.fromkeys(order, values), constraints)
