"""What the reference finds for an instance, worked out once."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

import reference
from judge.audit.model.packed import Undecided, packed_model
from judge.core.errors import Flaw, ProblemError
from judge.core.instance import Instance
from judge.core.messages import Message
from judge.core.model import Model, NotEqual, Solution
from judge.core.terms import Goal, Rule
from reference import CSP, Counts, OutOfNodes, Strategy, first_solution, solutions

# Budgets are nodes times variables, so that they do not depend on the machine.
_SOLVING_WORK = 4_000_000
_COUNTING_WORK = 400_000
_RESTARTS = 12
MAX_SOLUTIONS = 20_000


@lru_cache(maxsize=128)
def model_of(instance: Instance) -> Model:
    return instance.model()


def as_csp(instance: Instance) -> CSP[int, int]:
    """The instance as the reference takes it. Givens are applied, and are no longer variables."""
    model = model_of(instance)
    givens = {variable: [value] for variable, value in model.givens.items()}
    domains = {variable: givens.get(variable, own) for variable, own in enumerate(model.domains)}
    constraints = [reference.Constraint(each.scope, each.allows) for each in model.constraints]
    csp = reference.from_constraints(domains, constraints)
    if all(isinstance(each, NotEqual) and each.offsets == (0,) for each in model.constraints):
        csp = replace(csp, allows=reference.differ)  # The same, and twice as fast.
    return reference.assuming(csp, model.givens)


@lru_cache(maxsize=1024)
def solve(instance: Instance) -> Solution | None:
    """A solution, or None if there is none. ProblemError if the reference cannot tell."""
    if any(len(each.scope) > 2 for each in model_of(instance).constraints):
        # Forward checking is slow to see that a wide constraint cannot be kept.
        with suppress(Undecided):
            packed = packed_model(instance)
            return _checked(instance, packed.some_solution(packed.initial))
    found = dict(model_of(instance).givens)
    for csp in _independent_parts(instance):
        try:
            part = _first_solution(csp)
        except OutOfNodes:
            raise _too_hard(Message("answers.cannot_solve", size=instance.describe())) from None
        if part is None:
            return None
        found |= part
    return _checked(instance, tuple(found[variable] for variable in range(len(found))))


def _checked(instance: Instance, solution: Solution | None) -> Solution | None:
    """The givens may clash with each other."""
    return None if solution is None or model_of(instance).broken_constraint(solution) else solution


def is_decided(instance: Instance) -> bool:
    """Whether an answer of "no solution" can be checked."""
    try:
        solve(instance)
    except ProblemError:
        return False
    return True


@lru_cache(maxsize=256)
def every_solution(instance: Instance, goal: Goal = Goal.ALL) -> tuple[Solution, ...]:
    """All solutions or, for the goal `distinct`, one from each class."""
    model, size = model_of(instance), instance.describe()
    if goal is Goal.DISTINCT:
        return tuple(sorted(set(map(model.symmetry.representative, every_solution(instance)))))
    if solve(instance) is None:
        return ()
    strategy = Strategy.using({Rule.MRV, Rule.FORWARD_CHECKING})
    counts = Counts(max_nodes=_SOLVING_WORK // len(instance.variables))
    found: list[Solution] = []
    try:
        for values in solutions(as_csp(instance), strategy, counts):
            values |= model.givens
            found.append(tuple(values[variable] for variable in range(len(values))))
            if len(found) > MAX_SOLUTIONS:
                raise _too_hard(Message("answers.too_many", size=size, most=MAX_SOLUTIONS))
    except OutOfNodes:
        raise _too_hard(Message("answers.cannot_list", size=size)) from None
    return tuple(sorted(found))


@lru_cache(maxsize=1024)
def reference_nodes(instance: Instance, goal: Goal, requires: tuple[Rule, ...]) -> int | None:
    """The values that the reference tries; None where counting them would take long."""
    counts = Counts(max_nodes=_COUNTING_WORK // len(instance.variables))
    try:
        for _ in solutions(as_csp(instance), Strategy.using(requires), counts):
            if goal is Goal.ONE:
                break
    except OutOfNodes:
        return None
    return counts.nodes - 1


def _first_solution(csp: CSP[int, int]) -> dict[int, int] | None:
    """An unlucky tie-break can cost thousands of times more, so try several briefly first."""
    heuristics = {Rule.MRV, Rule.DEGREE, Rule.FORWARD_CHECKING}
    size = len(csp.domains)
    for seed in range(_RESTARTS):
        try:
            return first_solution(csp, Strategy.using(heuristics, seed), Counts(max_nodes=4 * size))
        except OutOfNodes:
            continue
    return first_solution(csp, Strategy.using(heuristics), Counts(max_nodes=_SOLVING_WORK // size))


def _independent_parts(instance: Instance) -> Iterator[CSP[int, int]]:
    """Each connected part. Where values are interchangeable, those of one clique are fixed."""
    whole = as_csp(instance)
    neighbors = {variable: set(others) for variable, others in whole.neighbors.items()}
    unseen = set(whole.domains)
    while unseen:
        part = [min(unseen)]
        unseen.remove(part[0])
        for variable in part:
            part += sorted(neighbors[variable] & unseen)
            unseen -= neighbors[variable]
        domains = {variable: whole.domains[variable] for variable in part}
        if model_of(instance).symmetry.values_are_interchangeable:
            clique = max((_clique(variable, neighbors) for variable in part), key=len)
            for value, variable in enumerate(clique):
                domains[variable] = domains[variable][value : value + 1]
        yield replace(whole, domains=domains)


def _clique(start: int, neighbors: dict[int, set[int]]) -> list[int]:
    clique, candidates = [start], set(neighbors[start])
    while candidates:
        clique.append(max(candidates, key=lambda variable: (len(neighbors[variable]), variable)))
        candidates &= neighbors[clique[-1]]
    return clique


def _too_hard(message: Message) -> ProblemError:
    return ProblemError([Flaw("problem.yaml", None, message, Message("answers.smaller_case"))])
