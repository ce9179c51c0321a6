"""Step functions as students write them, right and wrong, for any kind.

They know the problem only as names and a test for each constraint, so they share no code with the
audit.
"""

import random
from functools import cache
from itertools import product

from judge.core.terms import Rule, Step

MRV, DEGREE, ORDER, LCV = Rule.MRV, Rule.DEGREE, Rule.FIXED_ORDER, Rule.LCV
FORWARD, AC3 = Rule.FORWARD_CHECKING, Rule.AC3


@cache
class Puzzle:
    def __init__(self, instance):
        model, names = instance.model(), instance.variables
        self.numbers = {value: number for number, value in enumerate(instance.values)}
        self.domains = {
            name: [instance.values[x] for x in domain]
            for name, domain in zip(names, model.domains, strict=True)
        }
        self.constraints = {name: [] for name in names}
        for constraint in model.constraints:
            scope = tuple(names[variable] for variable in constraint.scope)
            for name in scope:
                self.constraints[name].append((scope, constraint))
        self.neighbors = {
            name: [names[other] for other in sorted(others)]
            for name, others in zip(names, model.neighbors(), strict=True)
        }
        self.shared = {
            (name, other): [each for each in self.constraints[name] if other in each[0]]
            for name in names
            for other in self.neighbors[name]
        }

    def allows(self, constraint, values):
        return constraint.allows([self.numbers[value] for value in values])

    def holds(self, constraints, values):
        return all(
            self.allows(constraint, [values[name] for name in scope])
            for scope, constraint in constraints
            if all(name in values for name in scope)
        )

    def fits(self, name, value, assignment):
        return self.holds(self.constraints[name], {**assignment, name: value})

    def clashes(self, name, value, other, other_value, assignment):
        values = {**assignment, name: value, other: other_value}
        return not self.holds(self.shared[name, other], values)

    def free_neighbors(self, name, assignment):
        return [other for other in self.neighbors[name] if other not in assignment]


def selecting(key):
    def select(puzzle, assignment, remaining):
        free = [name for name in remaining if name not in assignment]
        return min(free, key=lambda name: key(puzzle, assignment, remaining, name))

    return select


def degree(puzzle, assignment, name):
    return len(puzzle.free_neighbors(name, assignment))


def open_constraints(puzzle, assignment, name):
    scopes = (scope for scope, _ in puzzle.constraints[name])
    return sum(any(each != name and each not in assignment for each in scope) for scope in scopes)


def forced_first(puzzle, assignment, remaining):
    forced = [name for name in remaining if name not in assignment and len(remaining[name]) == 1]
    return forced[-1] if forced else mrv_then_degree(puzzle, assignment, remaining)


def ordering(key):
    def order(puzzle, assignment, remaining, name):
        return sorted(remaining[name], key=lambda x: key(puzzle, assignment, remaining, name, x))

    return order


def ruled_out(puzzle, assignment, remaining, name, value, among=None):
    others = puzzle.free_neighbors(name, assignment) if among is None else among
    return sum(
        puzzle.clashes(name, value, other, y, assignment)
        for other in others
        for y in remaining[other]
    )


def still_consistent(puzzle, assignment, remaining, name, value):
    after = {**assignment, name: value}
    others = puzzle.free_neighbors(name, assignment)
    return sum(puzzle.fits(other, y, after) for other in others for y in remaining[other])


def best_first(puzzle, assignment, remaining, name):
    best = lcv(puzzle, assignment, remaining, name)[0]
    return [best, *(value for value in remaining[name] if value != best)]


def prune(puzzle, assignment, remaining, name):
    for other in puzzle.free_neighbors(name, assignment):
        remaining[other] = [y for y in remaining[other] if puzzle.fits(other, y, assignment)]


def forward(puzzle, assignment, remaining, name):
    remaining = dict(remaining)
    prune(puzzle, assignment, remaining, name)
    return remaining if all(remaining.values()) else None


def forward_in_place(puzzle, assignment, remaining, name):
    prune(puzzle, assignment, remaining, name)
    return all(remaining.values())


def forward_unreported(puzzle, assignment, remaining, name):
    prune(puzzle, assignment, remaining, name)
    return remaining


def forward_removing_in_loop(puzzle, assignment, remaining, name):
    for other in puzzle.free_neighbors(name, assignment):
        for value in remaining[other]:
            if not puzzle.fits(other, value, assignment):
                remaining[other].remove(value)
    return all(remaining.values())


def forward_too_eager(puzzle, assignment, remaining, name):
    after = forward(puzzle, assignment, remaining, name)
    return (
        after
        if after and all(len(after[v]) > 1 or after[v] == remaining[v] for v in after)
        else None
    )


def revise(puzzle, remaining, tail, head):
    def supported(value, scope, constraint):
        choices = ([value] if name == tail else remaining[name] for name in scope)
        return any(puzzle.allows(constraint, row) for row in product(*choices))

    before = remaining[tail]
    remaining[tail] = [
        x for x in before if all(supported(x, *each) for each in puzzle.shared[tail, head])
    ]
    return remaining[tail] != before


def arc_consistency(requeue, everywhere=False):
    def infer(puzzle, assignment, remaining, name):
        heads = [name, *(each for each in remaining if each not in assignment and everywhere)]
        queue = [(tail, head) for head in heads for tail in puzzle.free_neighbors(head, assignment)]
        for tail, head in queue:
            if revise(puzzle, remaining, tail, head):
                if not remaining[tail]:
                    return None
                others = puzzle.free_neighbors(tail, assignment)
                queue += [arc for other in others for arc in requeue(other, tail)]
        return remaining

    return infer


mrv_then_degree = selecting(lambda p, a, r, v: (len(r[v]), -degree(p, a, v)))
first_unassigned = selecting(lambda p, a, r, v: 0)
lcv = ordering(ruled_out)
ac3 = arc_consistency(lambda other, tail: [(other, tail)])
_ties = random.Random(0)

SELECT, VALUES, INFER = Step.SELECT_VARIABLE, Step.ORDER_VALUES, Step.INFER

RIGHT = {
    "first": (SELECT, [ORDER], first_unassigned),
    "mrv, random ties": (SELECT, [MRV], selecting(lambda p, a, r, v: (len(r[v]), _ties.random()))),
    "mrv and degree": (SELECT, [MRV, DEGREE], mrv_then_degree),
    "forced first": (SELECT, [MRV, DEGREE], forced_first),
    "degree by constraints": (
        SELECT,
        [MRV, DEGREE],
        selecting(lambda p, a, r, v: (len(r[v]), -open_constraints(p, a, v))),
    ),
    "degree alone": (SELECT, [DEGREE], selecting(lambda p, a, r, v: -degree(p, a, v))),
    "lcv": (VALUES, [LCV], lcv),
    "lcv, random ties": (VALUES, [LCV], ordering(lambda *s: (ruled_out(*s), _ties.random()))),
    "most left consistent": (VALUES, [LCV], ordering(lambda *s: -still_consistent(*s))),
    "forward": (INFER, [FORWARD], forward),
    "forward in place": (INFER, [FORWARD], forward_in_place),
    "forward, nothing returned": (INFER, [FORWARD], prune),
    "ac3 for forward": (INFER, [FORWARD], ac3),
    "ac3": (INFER, [FORWARD, AC3], ac3),
}

# With the rule that each breaks, and its diagnosis where that is the same on every kind.
WRONG = {
    "first for mrv": (SELECT, [MRV], first_unassigned, MRV, "first_unassigned"),
    "mrv for order": (
        SELECT,
        [ORDER],
        selecting(lambda p, a, r, v: len(r[v])),
        ORDER,
        "fewest_values_first",
    ),
    "largest": (
        SELECT,
        [MRV],
        selecting(lambda p, a, r, v: -len(r[v])),
        MRV,
        "largest_domain_first",
    ),
    "recounts": (
        SELECT,
        [MRV],
        selecting(lambda p, a, r, v: sum(p.fits(v, x, a) for x in p.domains[v])),
        MRV,
        "counts_legal_values",
    ),
    "assigned too": (SELECT, [MRV], lambda p, a, r: min(r, key=lambda v: len(r[v])), MRV, None),
    "degree above mrv": (
        SELECT,
        [MRV, DEGREE],
        selecting(lambda p, a, r, v: (-degree(p, a, v), len(r[v]))),
        MRV,
        "degree_above_mrv",
    ),
    "no degree": (
        SELECT,
        [MRV, DEGREE],
        selecting(lambda p, a, r, v: len(r[v])),
        DEGREE,
        "degree_absent",
    ),
    "lowest degree": (
        SELECT,
        [MRV, DEGREE],
        selecting(lambda p, a, r, v: (len(r[v]), degree(p, a, v))),
        DEGREE,
        "lowest_degree_first",
    ),
    "given order": (VALUES, [LCV], lambda p, a, r, v: r[v], LCV, "order_unchanged"),
    "reversed": (
        VALUES,
        [LCV],
        ordering(lambda *s: -ruled_out(*s)),
        LCV,
        "most_constraining_first",
    ),
    "assigned neighbours": (
        VALUES,
        [LCV],
        ordering(lambda p, a, r, v, x: ruled_out(p, a, r, v, x, p.neighbors[v])),
        LCV,
        None,
    ),
    "first domains": (
        VALUES,
        [LCV],
        ordering(lambda p, a, r, v, x: ruled_out(p, a, p.domains, v, x)),
        LCV,
        None,
    ),
    "best first only": (VALUES, [LCV], best_first, LCV, "only_first_value_ordered"),
    "no pruning": (INFER, [FORWARD], lambda p, a, r, v: r, FORWARD, "prunes_nothing"),
    "stub": (INFER, [FORWARD], lambda p, a, r, v: None, FORWARD, "always_fails"),
    "unreported": (INFER, [FORWARD], forward_unreported, FORWARD, "failure_not_reported"),
    "too eager": (INFER, [FORWARD], forward_too_eager, FORWARD, "fails_at_one_value"),
    "forward for ac3": (INFER, [FORWARD, AC3], forward, AC3, "same_as_forward_checking"),
    "no requeue": (
        INFER,
        [FORWARD, AC3],
        arc_consistency(lambda other, tail: [], everywhere=True),
        AC3,
        "no_requeue",
    ),
    "requeued backwards": (
        INFER,
        [FORWARD, AC3],
        arc_consistency(lambda other, tail: [(tail, other)]),
        AC3,
        None,
    ),
}
