"""Runs a near miss on an instance, to learn whether the audit would catch it there."""

from collections import Counter
from collections.abc import Collection, Iterator
from random import Random

from judge.audit.findings import Try
from judge.audit.near_misses import Inference, Solver
from judge.audit.readings import Reading
from judge.audit.rules import count
from judge.audit.search import Search
from judge.audit.space import State, View
from judge.audit.suspects import Suspect
from judge.core.terms import Goal, Rule

MAP_TRIES = 60
"""Well inside a map's cut-off, even for a solver that traces every value before testing it."""
MIDDLE, FIRST, LAST = -1, 0, 1
"""Tie-breaks. Any other number seeds a random one."""


def catches(
    suspect: Suspect, goal: Goal, root: State, tie_break: int, readings: Collection[Reading],
    most: int, tries: int = MAP_TRIES,
) -> dict[Reading, int]:  # fmt: skip
    """The violations under each reading, up to `most`."""
    run = _Simulation(suspect.solver, goal, tie_break, tries)
    ended = not any(run.explore(root, root.legal))
    search = Search(root, run.steps, first_only=goal is Goal.ONE)
    if suspect.miss.gives_up:
        lost = ended and any(solution not in search.reached for solution in root.solutions())
        return dict.fromkeys(readings, int(lost))
    found = {each: count(each, search.visits, most).violations for each in readings}
    return {each: min(len(violations), most) for each, violations in found.items()}


class _Simulation:
    """It traces after inference, which shows the least."""

    def __init__(self, solver: Solver, goal: Goal, tie_break: int, tries: int) -> None:
        self.solver = solver
        self.goal = goal
        self.tie_break = tie_break
        self.random = Random(tie_break) if tie_break > LAST else None
        self.steps: list[tuple[int, Try]] = []
        self.lost = 0
        self.unrestored = 0
        self.lost_neighbors: Counter[int] = Counter()
        self.tries_left = tries

    def explore(self, state: State, domains: int) -> Iterator[bool]:
        """Yields True when the run is over."""
        solver, space = self.solver, state.space
        if not state.open:
            yield state.consistent and self.goal is Goal.ONE
            return
        variable = self.shuffled(self.tied(state, domains), space.size)[0]
        values = space.values(domains if solver.tests else space.full, variable)
        values = self.order(self.shuffled(values, space.width), state, domains, variable)
        for value in values if solver.retries else values[:1]:
            self.tries_left -= 1
            if self.tries_left < 0:
                yield True
            child = state.child(variable, value)
            after = self.infer(child, domains)
            if after is not None:
                self.steps.append((state.depth, (variable, value)))
                yield from self.explore(child, after)
            self.unrestored |= space.clashes[variable][value]
            if solver.stale is Rule.DEGREE:
                self.lost_neighbors.update(space.members(space.around[variable]))

    def tied(self, state: State, domains: int) -> list[int]:
        """The variables that it would take next."""
        solver = self.solver
        if solver.stale is Rule.MRV:
            domains &= ~self.unrestored
        keys = {v: solver.variable_key(state, domains, v) for v in state.space.members(state.open)}
        if solver.stale is Rule.DEGREE:
            keys = {v: (*key[:-1], key[-1] + self.lost_neighbors[v]) for v, key in keys.items()}
        least = min(keys.values())
        return [variable for variable, key in keys.items() if key == least]

    def order(self, values: list[int], state: State, domains: int, variable: int) -> list[int]:
        if self.solver.stale is Rule.LCV:
            domains &= ~self.unrestored
        return sorted(values, key=lambda x: self.solver.value_key(state, domains, variable, x))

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
        if inference is Inference.BACKWARDS:
            domains = self.revised(child, domains, space.more_than(domains ^ unpruned, 0))
        if inference is Inference.ALL_BACKWARDS:
            domains = self.revised(child, domains, child.open)
        return None if space.emptied(domains) else domains

    def revised(self, child: State, domains: int, queued: int) -> int:
        """Each variable that shrinks is checked against all its neighbours, but none against it."""
        space = child.space
        queue = list(space.members(queued & child.open))
        for tail in queue:
            before = domains
            for head in space.members(space.around[tail] & child.open & space.narrow(domains)):
                domains &= ~(space.unsupported(domains, head) & space.fields[tail])
            if not domains & space.fields[tail]:
                break
            queue += [tail] * (domains != before)
        return domains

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

    def shuffled(self, items: list[int], size: int) -> list[int]:
        if self.random:
            self.random.shuffle(items)
        if self.tie_break == MIDDLE:
            items.sort(key=lambda item: abs(2 * item + 1 - size))
        return items[::-1] if self.tie_break == LAST else items
