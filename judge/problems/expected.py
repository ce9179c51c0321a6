"""What the reference finds for an instance, worked out once."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from judge.core.errors import Flaw, ProblemError
from judge.core.terms import Goal, Rule
from judge.problems.instances import BoardInstance, Instance, MapInstance, Solution
from reference import (
    CSP,
    Counts,
    OutOfNodes,
    Strategy,
    distinct_placements,
    first_solution,
    solutions,
)

# Budgets are nodes times variables, so that they do not depend on the machine.
_SETTLE_WORK = 4_000_000
_COMPARE_WORK = 400_000
_RESTARTS = 12
MAX_SOLUTIONS = 20_000


@lru_cache(maxsize=1024)
def solve(instance: Instance) -> Solution | None:
    """A solution, or None if there is none. ProblemError if the reference cannot tell."""
    parts = [instance.csp()] if isinstance(instance, BoardInstance) else _islands(instance)
    found: dict[int, int] = {}
    for csp in parts:
        try:
            part = _settle(csp)
        except OutOfNodes:
            raise _too_hard(instance, "tell whether there is a solution") from None
        if part is None:
            return None
        found |= part
    return tuple(found[variable] for variable in range(len(found)))


@lru_cache(maxsize=256)
def every_solution(instance: Instance, goal: Goal = Goal.ALL) -> tuple[Solution, ...]:
    """All solutions or, for the goal `distinct`, one from each class."""
    if goal is Goal.DISTINCT:
        return tuple(distinct_placements(every_solution(instance, Goal.ALL)))
    if solve(instance) is None:
        return ()
    strategy = Strategy.using({Rule.MRV, Rule.FORWARD_CHECKING})
    counts = Counts(max_nodes=_SETTLE_WORK // len(instance.variables))
    found: list[Solution] = []
    try:
        for solution in solutions(instance.csp(), strategy, counts):
            found.append(tuple(solution.values()))
            if len(found) > MAX_SOLUTIONS:
                raise _too_hard(instance, f"list more than {MAX_SOLUTIONS:,} solutions")
    except OutOfNodes:
        raise _too_hard(instance, "list every solution") from None
    return tuple(sorted(found))


@lru_cache(maxsize=1024)
def reference_nodes(instance: Instance, goal: Goal, requires: tuple[Rule, ...]) -> int | None:
    """The values that the model solution tries; None where counting them would take long."""
    counts = Counts(max_nodes=_COMPARE_WORK // len(instance.variables))
    try:
        for _ in solutions(instance.csp(), Strategy.using(requires), counts):
            if goal is Goal.ONE:
                break
    except OutOfNodes:
        return None
    return counts.nodes - 1


def _settle(csp: CSP[int, int]) -> dict[int, int] | None:
    """An unlucky tie-break can cost thousands of times more, so try several briefly first."""
    heuristics = {Rule.MRV, Rule.DEGREE, Rule.FORWARD_CHECKING}
    size = len(csp.domains)
    for seed in range(_RESTARTS):
        try:
            return first_solution(csp, Strategy.using(heuristics, seed), Counts(max_nodes=4 * size))
        except OutOfNodes:
            continue
    return first_solution(csp, Strategy.using(heuristics), Counts(max_nodes=_SETTLE_WORK // size))


def _islands(instance: MapInstance) -> Iterator[CSP[int, int]]:
    """Each connected part, with the colours of one clique fixed: colours are interchangeable."""
    whole = instance.csp()
    around = [set(row) for row in instance.neighbors]
    unseen = set(whole.domains)
    while unseen:
        island = [min(unseen)]
        unseen.remove(island[0])
        for region in island:
            island += sorted(around[region] & unseen)
            unseen -= around[region]
        domains = {region: whole.domains[region] for region in island}
        clique = max((_clique(region, around) for region in island), key=len)
        for color, region in enumerate(clique):
            domains[region] = domains[region][color : color + 1]
        yield replace(whole, domains=domains)


def _clique(start: int, around: list[set[int]]) -> list[int]:
    clique, candidates = [start], set(around[start])
    while candidates:
        clique.append(max(candidates, key=lambda region: (len(around[region]), region)))
        candidates &= around[clique[-1]]
    return clique


def _too_hard(instance: Instance, what: str) -> ProblemError:
    message = f"For the case with {instance.describe()}, the reference cannot {what} in time."
    return ProblemError([Flaw("problem.yaml", None, message, "Use a smaller case.")])
