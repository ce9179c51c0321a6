"""A general binary solver, in which the givens are variables like any other."""

import operator
from itertools import permutations

from judge_trace import trace


def make_consistent(domains, relation, agenda):
    while agenda:
        x, y = agenda.pop()
        supported = [a for a in domains[x] if any(relation[x][y](a, b) for b in domains[y])]
        if not supported:
            return False
        if supported != domains[x]:
            domains[x] = supported
            agenda |= {(z, x) for z in relation[x] if z != y}
    return True


def extend(assignment, domains, relation):
    free = [x for x in domains if x not in assignment]
    if not free:
        return assignment
    x = min(free, key=lambda v: len(domains[v]))

    def conflicts(a):
        return sum(not relation[x][y](a, b) for y in free if y in relation[x] for b in domains[y])

    for a in sorted(domains[x], key=conflicts):
        trace(x, a)
        local = dict(domains)
        local[x] = [a]
        if make_consistent(local, relation, {(y, x) for y in relation[x]}):
            result = extend(assignment | {x: a}, local, relation)
            if result:
                return result
    return None


def solve(grid, signs):
    domains = {}
    for r, row in enumerate(grid):
        for c, given in enumerate(row):
            domains[r, c] = [given] if given else list(range(1, len(grid) + 1))
    relation = {x: {} for x in domains}
    for x, y in permutations(domains, 2):
        if x[0] == y[0] or x[1] == y[1]:
            relation[x][y] = operator.ne
    for x, y in signs:
        relation[x][y], relation[y][x] = operator.lt, operator.gt
    if not make_consistent(domains, relation, {(x, y) for x in relation for y in relation[x]}):
        return None
    return extend({}, domains, relation)
