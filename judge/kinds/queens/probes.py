"""The boards on which the rules are judged. With only one for each n, rules need larger n."""

from collections.abc import Collection, Iterator

from judge.core.probes import MAX_EVENTS, MAX_EVENTS_FOR_ALL, Probe
from judge.core.terms import Goal, Rule
from judge.kinds.queens.instance import BoardInstance

# A strong solver hardly backtracks on a small board, unless it must find every placement. Rarer
# still is a dead end that only the whole of arc consistency sees. Weights change the order of
# LCV only on the largest boards.
_LARGEST_FOR_ONE = {Rule.BACKTRACKING: 20, Rule.LCV: 30, Rule.AC3: 36}
_LARGEST_FOR_ALL = {Rule.BACKTRACKING: 10, Rule.MRV: 12, Rule.AC3: 14, Rule.LCV: 30}
# A random solver searches a board anew each time. These boards show the most for their cost.
_REPEATED_BOARDS = (10, 11, 12)
_REPEATS, _REPEATS_FOR_ARCS = 4, 50
_LARGEST_FOR_SLOW_SOLVERS = 8


def boards(goal: Goal, rules: Collection[Rule]) -> Iterator[Probe]:
    one = goal is Goal.ONE
    largest = _LARGEST_FOR_ONE if one else _LARGEST_FOR_ALL
    repeats = (_REPEATS_FOR_ARCS if Rule.AC3 in rules else _REPEATS) if one else 0
    for n in range(4, max(largest.get(rule, 0) for rule in rules) + 1):
        for repeat in range(1 + repeats * (n in _REPEATED_BOARDS)):
            yield Probe(
                BoardInstance(n),
                MAX_EVENTS if one else MAX_EVENTS_FOR_ALL,
                random_seed=repeat,
                extra=n > largest[Rule.BACKTRACKING],
                large=n > _LARGEST_FOR_SLOW_SOLVERS,
            )
