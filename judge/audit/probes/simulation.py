"""Runs a near miss on an instance, to learn whether the audit would catch it there."""

from collections import Counter
from collections.abc import Collection, Iterator
from itertools import islice
from random import Random

from judge.audit.model.packed import Pruning
from judge.audit.model.state import State
from judge.audit.probes.faulty_solvers import FaultySolver
from judge.audit.probes.near_misses import Inference, Solver
from judge.audit.rules.counting import count
from judge.audit.rules.later_values import dropped_solutions
from judge.audit.rules.readings import Reading
from judge.audit.trace.tree import SearchTree
from judge.core.model import Try
from judge.core.terms import Goal, Rule

SIMULATED_TRIES = 60
"""Well inside a probe's cut-off, even for a solver that traces every value before testing it."""
MIDDLE, FIRST, LAST = -1, 0, 1
"""Tie-breaks. Any other number seeds a random one."""


def catches(
    faulty: FaultySolver, goal: Goal, root: State, tie_break: int, readings: Collection[Reading],
    most: int, tries: int = SIMULATED_TRIES,
) -> dict[Reading, int]:  # fmt: skip
    """The violations under each reading, up to `most`."""
    simulation = _Simulation(faulty.solver, goal, tie_break, tries)
    ended = not any(simulation.explore(root, root.legal))
    tree = SearchTree(root, simulation.steps, first_only=goal is Goal.ONE)
    if ended:
        tree.conclude()
    if faulty.miss.most_values and goal is Goal.ONE:
        return dict.fromkeys(readings, len(list(islice(dropped_solutions(tree), most))))
    if faulty.miss.gives_up:
        solutions = root.model.solutions(root.domains(Pruning.ARCS))
        lost = ended and any(solution not in tree.reached for solution in solutions)
        return dict.fromkeys(readings, int(lost))
    nodes = tree.nodes
    if faulty.miss.rule in (Rule.DEGREE, Rule.LCV):  # Most steps are forced, and exempt from these.
        nodes = [n for n in nodes if root.model.count(n.before.legal, n.state.variable) > 1]
    found = {each: count(each, nodes, most).violations for each in readings}
    return {each: min(len(violations), most) for each, violations in found.items()}


class _Simulation:
    """A solver made to order. It traces after inference, which shows the audit the least."""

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
        """Yields True when the search is over."""
        solver, model = self.solver, state.model
        if not state.unassigned:
            yield state.consistent and self.goal is Goal.ONE
            return
        variable = self.shuffled(self.tied(state, domains), model.size)[0]
        values = model.values(domains if solver.tests else model.initial, variable)
        values = self.order(self.shuffled(values, model.width), state, domains, variable)
        for value in values[: solver.most_values]:
            self.tries_left -= 1
            if self.tries_left < 0:
                yield True
            child = state.child(variable, value)
            after = self.infer(child, domains)
            if after is not None:
                self.steps.append((state.depth, (variable, value)))
                yield from self.explore(child, after)
            self.unrestored |= state.ruled_out_by(variable, value)
            if solver.stale is Rule.DEGREE:
                self.lost_neighbors.update(model.members(model.neighbors[variable]))

    def tied(self, state: State, domains: int) -> list[int]:
        """The variables that it would take next."""
        solver = self.solver
        if solver.stale is Rule.MRV:
            domains &= ~self.unrestored
        model, candidates = state.model, state.unassigned
        if solver.fewest_first:
            fewest = (candidates & ~model.more_than(domains, n) for n in range(model.width + 1))
            candidates = next(filter(None, fewest))
        keys = {v: solver.variable_key(state, domains, v) for v in model.members(candidates)}
        if solver.stale is Rule.DEGREE:
            keys = {v: (*key[:-1], key[-1] + self.lost_neighbors[v]) for v, key in keys.items()}
        least = min(keys.values())
        return [variable for variable, key in keys.items() if key == least]

    def order(self, values: list[int], state: State, domains: int, variable: int) -> list[int]:
        if self.solver.stale is Rule.LCV:
            domains &= ~self.unrestored
        if len(values) < 2:
            return values
        ranked = sorted(values, key=lambda x: self.solver.value_key(state, domains, variable, x))
        return ranked if self.solver.sorts else sorted(values, key=lambda x: x != ranked[0])

    def infer(self, child: State, domains: int) -> int | None:
        model, inference = child.model, self.solver.inference
        if inference is Inference.NONE:
            return child.legal
        if inference is Inference.ARCS:
            return None if child.refuted() else child.domains(Pruning.ARCS)
        unpruned, domains = domains, domains & child.legal
        if inference is Inference.NOT_UNDONE:
            self.lost |= model.clashes[child.variable][child.value]
            domains &= ~self.lost | model.bit(child.variable, child.value)
            return None if model.emptied(domains) & child.unassigned else domains
        if inference is Inference.UNHEEDED:
            return None if not child.consistent else self.until_emptied(child, unpruned)
        if inference is Inference.SWEEP:
            for variable in model.members(child.unassigned):
                domains &= ~model.unsupported(domains, variable)
        if inference is Inference.BACKWARDS:
            domains = self.revised(child, domains, model.more_than(domains ^ unpruned, 0))
        if inference is Inference.ALL_BACKWARDS:
            domains = self.revised(child, domains, child.unassigned)
        return None if model.emptied(domains) else domains

    def revised(self, child: State, domains: int, queued: int) -> int:
        """Each variable that shrinks is checked against all its neighbours, but none against it."""
        model = child.model
        queue = list(model.members(queued & child.unassigned))
        for tail in queue:
            before = domains
            for head in model.members(
                model.neighbors[tail] & child.unassigned & model.able_to_prune(domains)
            ):
                domains &= ~(model.unsupported(domains, head) & model.fields[tail])
            if not domains & model.fields[tail]:
                break
            queue += [tail] * (domains != before)
        return domains

    def until_emptied(self, child: State, domains: int) -> int:
        """AC-3, arc by arc in any order, as far as its first failure.

        MRV would stop at the emptied variable, but some orders empty one that is already assigned.
        """
        model = child.model
        if not child.refuted():
            return child.domains(Pruning.ARCS)
        domains &= ~model.fields[child.variable] | model.bit(child.variable, child.value)
        arcs = [(other, child.variable) for other in model.members(model.neighbors[child.variable])]
        while arcs and not model.emptied(domains):
            tail, head = arcs.pop(self.random.randrange(len(arcs)) if self.random else -1)
            if removed := domains & model.fields[tail] & model.unsupported(domains, head):
                domains &= ~removed
                arcs += [
                    (each, tail) for each in model.members(model.neighbors[tail]) if each != head
                ]
        return domains

    def shuffled(self, items: list[int], size: int) -> list[int]:
        if self.random and len(items) > 1:
            self.random.shuffle(items)
        if self.tie_break == MIDDLE:
            items.sort(key=lambda item: abs(2 * item + 1 - size))
        return items[::-1] if self.tie_break == LAST else items
