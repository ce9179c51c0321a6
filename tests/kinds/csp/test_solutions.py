"""The reference and the audit against python-constraint, which shares no code with them."""

from itertools import product
from random import Random

import constraint
import pytest

from judge.audit.model.packed import PackedModel, Pruning
from judge.audit.model.state import State
from judge.kinds.csp import reference_solver
from judge.kinds.csp.instance import CspInstance
from judge.kinds.csp.random_csps import RandomCsp
from judge.kinds.csp.timed import timed_csps
from judge.kinds.expected import every_solution, solve
from judge.kinds.generic.packing import NamedConstraint
from reference import Strategy, solutions

RULES = [
    (),
    ("forward_checking",),
    ("ac3",),
    ("mrv", "degree", "lcv", "forward_checking"),
    ("mrv", "lcv", "ac3"),
]


def random_instance(random):
    """Unequal domains of mixed types; scopes of one to four variables, which may repeat."""
    names = random.sample([0, 1, "a", "b", "c", "d"], random.randint(1, 6))
    domains = {n: random.sample([-1, 0, 1, "1", "x"], random.randint(1, 4)) for n in names}
    constraints = []
    for _ in range(random.randint(0, 7)):
        scope = tuple(random.sample(names, min(len(names), random.choice([1, 2, 2, 2, 3, 4]))))
        rows = {row for row in product(*map(domains.get, scope)) if random.random() < 0.75}
        is_different = len(scope) == 2 and random.random() < 0.3
        constraints.append(NamedConstraint(scope, None if is_different else rows))
    return CspInstance.named(domains, constraints)


def outside_solutions(domains, constraints):
    problem = constraint.Problem()
    numbers = {name: number for number, name in enumerate(domains)}  # It sorts the names.
    for name, values in domains.items():
        problem.addVariable(numbers[name], values)
    for scope, rows in constraints:
        problem.addConstraint(lambda *row, rows=rows: row in rows, list(map(numbers.get, scope)))
    return [tuple(found[n] for n in numbers.values()) for found in problem.getSolutions()]


def test_solutions_are_those_of_an_outside_solver():
    counts = set()
    for seed in range(150):
        instance = random_instance(Random(seed))
        domains, constraints = instance.arguments()
        expected = sorted(outside_solutions(domains, constraints), key=repr)
        counts.add(len(expected))

        start = State(PackedModel(instance))
        audited = start.model.solutions(start.domains(Pruning.ARCS))
        for numbered in (every_solution(instance), audited):
            named = [tuple(instance.values[x] for x in each) for each in numbered]
            assert sorted(named, key=repr) == expected, seed
        for rules in RULES:
            found = reference_solver.solve(
                lambda csp, rules=rules: solutions(csp, Strategy.using(rules)),
                "all",
                *instance.arguments(),
            )
            named = [tuple(map(each.get, domains)) for each in found]
            assert sorted(named, key=repr) == expected, (seed, rules)
    assert {0, 1, 2} < counts
    assert max(counts) > 50


@pytest.mark.parametrize("arity", [2, 3])
@pytest.mark.parametrize("solvable", [True, False])
def test_a_random_case_comes_from_the_seed_and_is_solvable_as_asked(arity, solvable):
    recipe = RandomCsp(7, 3, density=0.4, tightness=0.5, arity=arity, solvable=solvable)
    drawn = {recipe.draw(str(seed)) for seed in range(5)}
    assert len(drawn) == 5
    for instance in drawn:
        assert instance.arities == {arity}
        assert bool(outside_solutions(*instance.arguments())) is solvable


def test_one_timed_instance_has_a_solution_and_one_has_none():
    assert {solve(instance) is None for instance in timed_csps(False, 0)} == {True, False}
