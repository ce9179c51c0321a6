"""Runs a near miss on an instance, to learn whether the audit would catch it there."""

from collections.abc import Collection, Iterator
from random import Random

from judge.audit.findings import Try
from judge.audit.near_misses import Inference, NearMiss, Solver
from judge.audit.readings import Reading
from judge.audit.rules import count
from judge.audit.search import Search
from judge.audit.space import State, View
from judge.problems.terms import Goal, Rule

# Well inside a probe's cut-off, even for a solver that traces every value before testing it.
_MAX_TRIES = 60


def catches(
    miss: NearMiss, rules: Collection[Rule], goal: Goal, root: State, tie_break: int,
    readings: Collection[Reading],
) -> dict[Reading, int]:  # fmt: skip
    """The violations under each reading."""
    run = _Simulation(miss.solver(rules), goal, tie_break)
    ended = not any(run.explore(root, root.legal))
    search = Search(root, run.steps, first_only=goal is Goal.ONE)
    if miss.gives_up:
        lost = ended and any(solution not in search.reached for solution in root.solutions())
        return dict.fromkeys(readings, int(lost))
    return {each: len(count(each, search.visits).violations) for each in readings}


class _Simulation:
    """It traces after inference, which shows the least."""

    def __init__(self, solver: Solver, goal: Goal, tie_break: int) -> None:
        self.solver = solver
        self.goal = goal
        self.tie_break = tie_break
        self.random = Random(tie_break) if tie_break > 1 else None
        self.steps: list[tuple[int, Try]] = []
        self.lost = 0
        self.tries = 0

    def explore(self, state: State, domains: int) -> Iterator[bool]:
        """Yields True when the run is over."""
        solver, space = self.solver, state.space
        if not state.open:
            yield state.consistent and self.goal is Goal.ONE
            return
        waiting = self.shuffled(list(space.members(state.open)))
        variable = min(waiting, key=lambda v: solver.variable_key(state, domains, v))
        values = self.shuffled(space.values(domains if solver.tests else space.full, variable))
        values.sort(key=lambda x: solver.value_key(state, domains, variable, x))
        for value in values if solver.retries else values[:1]:
            self.tries += 1
            if self.tries > _MAX_TRIES:
                yield True
            child = state.child(variable, value)
            after = self.infer(child, domains)
            if after is not None:
                self.steps.append((state.depth, (variable, value)))
                yield from self.explore(child, after)

    def infer(self, child: State, domains: int) -> int | None:
        space, inference = child.space, self.solver.inference
        if inference is Inference.NONE:
            return child.legal
        if inference is Inference.ARCS:
            return None if child.refuted() else child.domains(View.ARCS)
        unpruned, domains = domains, domains & child.legal
        if inference is Inference.NOT_UNDONE:
            self.lost |= space.clashes[child.variable][child.value]
            domains &= ~self.lost | space.bit(child.variable, child.value)
            return None if space.emptied(domains) & child.open else domains
        if inference is Inference.UNHEEDED:
            return None if not child.consistent else self.until_emptied(child, unpruned)
        if inference is Inference.SWEEP:
            for variable in space.members(child.open):
                domains &= ~space.unsupported(domains, variable)
        return None if space.emptied(domains) else domains

    def until_emptied(self, child: State, domains: int) -> int:
        """AC-3, arc by arc in any order, as far as its first failure.

        MRV would stop at the emptied variable, but some orders empty one that is already assigned.
        """
        space = child.space
        if not child.refuted():
            return child.domains(View.ARCS)
        domains &= ~space.fields[child.variable] | space.bit(child.variable, child.value)
        arcs = [(other, child.variable) for other in space.members(space.around[child.variable])]
        while arcs and not space.emptied(domains):
            tail, head = arcs.pop(self.random.randrange(len(arcs)) if self.random else -1)
            if removed := domains & space.fields[tail] & space.unsupported(domains, head):
                domains &= ~removed
                arcs += [(each, tail) for each in space.members(space.around[tail]) if each != head]
        return domains

    def shuffled(self, items: list[int]) -> list[int]:
        """Tie-break 0 takes the first, 1 the last, and any other a random one."""
        if self.random:
            self.random.shuffle(items)
        return items[::-1] if self.tie_break == 1 else items
