"""The packed state against a plain one of sets, on random problems of any shape."""

from dataclasses import dataclass
from itertools import combinations, product
from random import Random

import pytest

from judge.audit.model import packed
from judge.audit.model.packed import PackedModel, Pruning, Undecided
from judge.audit.model.state import State
from judge.core.instance import Instance
from judge.core.model import Model, NotEqual, Table


@dataclass(frozen=True)
class AnyProblem(Instance):
    given_model: Model
    width: int

    variables = property(lambda self: range(len(self.given_model.domains)))
    values = property(lambda self: range(self.width))

    def model(self):
        return self.given_model

    def arguments(self):
        return []


def random_problem(random):
    size, width = random.randint(2, 6), random.randint(1, 5)
    domains = [sorted(random.sample(range(width), random.randint(1, width))) for _ in range(size)]
    constraints = []
    for _ in range(random.randint(0, 7)):
        scope = tuple(random.sample(range(size), min(size, random.choice([2, 2, 2, 3, 4]))))
        if len(scope) == 2 and random.random() < 0.3:
            constraints.append(NotEqual(scope, random.choice([(0,), (0, 1), (-2, 0, 2)])))
        else:
            rows, share = product(*(domains[v] for v in scope)), random.uniform(0.5, 1)
            constraints.append(Table(scope, frozenset(r for r in rows if random.random() < share)))
    givens = {0: domains[0][0]} if random.random() < 0.3 else {}
    return AnyProblem(Model(domains, constraints, givens), width)


def legal(model, assigned):
    def fits(variable, value):
        values = {**assigned, variable: value}
        decided = [c for c in model.constraints if variable in c.scope and {*c.scope} <= {*values}]
        return all(each.allows([values[v] for v in each.scope]) for each in decided)

    return [
        {assigned[v]} if v in assigned else {x for x in domain if fits(v, x)}
        for v, domain in enumerate(model.domains)
    ]


def propagated(model, left, singles_only):
    left, before = list(left), None
    while left != before and all(left):
        before = list(left)
        for each in model.constraints:
            for place, variable in enumerate(each.scope):
                if not singles_only or all(len(left[v]) == 1 for v in {*each.scope} - {variable}):
                    rows = filter(each.allows, product(*(left[v] for v in each.scope)))
                    left[variable] = {row[place] for row in rows}
    return left


def unpacked(state, pruning):
    return [set(state.model.values(state.domains(pruning), v)) for v in range(state.model.size)]


def test_domains_and_solutions_are_those_of_the_plain_version():
    pruned_by_arcs = refuted = 0
    for seed in range(600):
        random = Random(seed)
        problem = random_problem(random)
        model, state = problem.model(), State(PackedModel(problem))
        assigned = dict(model.givens)
        while True:
            left = legal(model, assigned)
            assert unpacked(state, Pruning.LEGAL) == left, seed
            for pruning in (Pruning.SINGLES, Pruning.ARCS):
                expected = propagated(model, left, pruning is Pruning.SINGLES)
                assert state.refuted(pruning) == (not all(expected)), seed
                assert state.refuted(pruning) or unpacked(state, pruning) == expected, seed
            solutions = [s for s in product(*map(sorted, left)) if not model.broken_constraint(s)]
            assert sorted(state.model.solutions(state.domains(Pruning.ARCS))) == solutions, seed
            pruned_by_arcs += all(expected) and expected != left
            refuted += all(left) and not all(expected)
            steps = [(v, x) for v in problem.variables if v not in assigned for x in problem.values]
            for variable, value in steps:
                assert state.child(variable, value).consistent == (value in left[variable]), seed
                if value in model.domains[variable]:
                    assert bool(state.opponents(variable, value)) != (value in left[variable]), seed
            if not (steps := [(v, x) for v, x in steps if x in left[v]]):
                break
            variable, value = random.choice(steps)
            assigned[variable], state = value, state.child(variable, value)
    assert min(pruned_by_arcs, refuted) > 50, "the problems are too tame"


def unit(*domains):
    variables = range(len(domains))
    constraints = [NotEqual(pair) for pair in combinations(variables, 2)]
    model = Model(domains, constraints, units=[tuple(variables)])
    return State(PackedModel(AnyProblem(model, len(domains))))


def test_hidden_singles_and_naked_twins():
    hidden = unit([0, 1, 2], [0, 1, 2], [0, 1, 2], [0, 1, 3])
    assert unpacked(hidden, Pruning.HIDDEN_SINGLES)[3] == {3}
    assert unpacked(hidden, Pruning.TWINS)[3] == {0, 1, 3}
    twins = unit([0, 1], [0, 1], [0, 1, 2, 3], [0, 1, 2, 3])
    assert unpacked(twins, Pruning.TWINS) == [{0, 1}, {0, 1}, {2, 3}, {2, 3}]
    assert unpacked(twins, Pruning.HIDDEN_SINGLES)[3] == {0, 1, 2, 3}
    crowded = unit([0, 1], [0, 1], [0, 1])
    assert not crowded.refuted(Pruning.ARCS)
    assert crowded.refuted(Pruning.HIDDEN_SINGLES) and crowded.refuted(Pruning.TWINS)


def test_a_search_that_runs_out_of_nodes_is_not_taken_for_no_solution(monkeypatch):
    state = unit(*[range(5)] * 6)
    assert state.solution() is None
    monkeypatch.setattr(packed, "_SOLVER_NODES", 10)
    with pytest.raises(Undecided):
        state.solution()
