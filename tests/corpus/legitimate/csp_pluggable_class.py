"""A CSP class with pluggable choices, current domains, and a list of removals to undo."""

import random

from judge_trace import trace


class CSP:
    def __init__(self, domains, constraints):
        self.variables = list(domains)
        self.current = {v: list(values) for v, values in domains.items()}
        self.neighbors = {v: [] for v in domains}
        self.tables = {}
        for (a, b), allowed in constraints:
            self.tables.setdefault((a, b), []).append(allowed)
            self.tables.setdefault((b, a), []).append({(y, x) for x, y in allowed})
        for a, b in self.tables:
            self.neighbors[a].append(b)

    def agree(self, a, x, b, y):
        return all((x, y) in table for table in self.tables[a, b])

    def conflicts(self, var, value, assignment):
        return sum(
            1
            for other in self.neighbors[var]
            if other in assignment and not self.agree(var, value, other, assignment[other])
        )

    def suppose(self, var, value):
        removals = [(var, x) for x in self.current[var] if x != value]
        self.current[var] = [value]
        return removals

    def prune(self, var, value, removals):
        self.current[var].remove(value)
        removals.append((var, value))

    def restore(self, removals):
        for var, value in removals:
            self.current[var].append(value)


def choose(csp, assignment):
    waiting = [v for v in csp.variables if v not in assignment]
    random.shuffle(waiting)
    return min(
        waiting,
        key=lambda v: (len(csp.current[v]), -sum(n not in assignment for n in csp.neighbors[v])),
    )


def least_constraining(csp, var, assignment):
    def ruled_out(value):
        return sum(
            not csp.agree(var, value, other, y)
            for other in csp.neighbors[var]
            if other not in assignment
            for y in csp.current[other]
        )

    return sorted(csp.current[var], key=ruled_out)


def forward_checking(csp, var, value, assignment, removals):
    for other in csp.neighbors[var]:
        if other not in assignment:
            for y in csp.current[other][:]:
                if not csp.agree(var, value, other, y):
                    csp.prune(other, y, removals)
            if not csp.current[other]:
                return False
    return True


def mac(csp, var, value, assignment, removals):
    queue = {(other, var) for other in csp.neighbors[var]}
    while queue:
        a, b = queue.pop()
        before = len(csp.current[a])
        for x in csp.current[a][:]:
            if not any(csp.agree(a, x, b, y) for y in csp.current[b]):
                csp.prune(a, x, removals)
        if not csp.current[a]:
            return False
        if len(csp.current[a]) < before:
            queue.update((c, a) for c in csp.neighbors[a] if c != b)
    return True


def backtrack(csp, assignment, inference):
    if len(assignment) == len(csp.variables):
        return assignment
    var = choose(csp, assignment)
    for value in least_constraining(csp, var, assignment):
        if csp.conflicts(var, value, assignment) == 0:
            assignment[var] = value
            trace(var, value)
            removals = csp.suppose(var, value)
            if inference(csp, var, value, assignment, removals):
                result = backtrack(csp, assignment, inference)
                if result is not None:
                    return result
            csp.restore(removals)
    assignment.pop(var, None)
    return None


def solve(domains, constraints):
    return backtrack(CSP(domains, constraints), {}, forward_checking)


def with_arcs(domains, constraints):
    return backtrack(CSP(domains, constraints), {}, mac)
