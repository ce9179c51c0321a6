"""Lab 2. A CSP class in the manner of the textbook, with the strategies passed in."""
from collections import defaultdict


class CSP:
    def __init__(self, variables, domains, neighbors, constraint):
        self.variables = list(variables)
        self.domains = domains
        self.neighbors = neighbors
        self.constraint = constraint
        self.curr_domains = None
        self.nassigns = 0

    def assign(self, var, val, assignment):
        assignment[var] = val
        self.nassigns += 1

    def unassign(self, var, assignment):
        assignment.pop(var, None)

    def nconflicts(self, var, val, assignment):
        return sum(1 for o in self.neighbors[var]
                   if o in assignment and not self.constraint(var, val, o, assignment[o]))

    def start_pruning(self):
        if self.curr_domains is None:
            self.curr_domains = {v: list(self.domains[v]) for v in self.variables}

    def suppose(self, var, value):
        removals = [(var, a) for a in self.curr_domains[var] if a != value]
        self.curr_domains[var] = [value]
        return removals

    def prune(self, var, value, removals):
        self.curr_domains[var].remove(value)
        removals.append((var, value))

    def restore(self, removals):
        for var, value in removals:
            self.curr_domains[var].append(value)


def mrv_degree(assignment, csp):
    free = [v for v in csp.variables if v not in assignment]
    return min(free, key=lambda v: (len(csp.curr_domains[v]),
                                    -sum(n not in assignment for n in csp.neighbors[v])))


def lcv(var, assignment, csp):
    cost = defaultdict(int)
    for n in csp.neighbors[var]:
        if n not in assignment:
            for value in csp.curr_domains[n]:
                cost[value] += 1
    return sorted(csp.curr_domains[var], key=lambda value: cost[value])


def mac(csp, var, value, assignment, removals):
    queue = {(x, var) for x in csp.neighbors[var]}
    while queue:
        xi, xj = queue.pop()
        revised = False
        for x in csp.curr_domains[xi][:]:
            if all(not csp.constraint(xi, x, xj, y) for y in csp.curr_domains[xj]):
                csp.prune(xi, x, removals)
                revised = True
        if revised:
            if not csp.curr_domains[xi]:
                return False
            queue |= {(xk, xi) for xk in csp.neighbors[xi] if xk != xj}
    return True


def backtracking_search(csp, select, order, inference):
    def backtrack(assignment):
        if len(assignment) == len(csp.variables):
            return assignment
        var = select(assignment, csp)
        for value in order(var, assignment, csp):
            if 0 == csp.nconflicts(var, value, assignment):
                csp.assign(var, value, assignment)
                removals = csp.suppose(var, value)
                if inference(csp, var, value, assignment, removals):
                    result = backtrack(assignment)
                    if result is not None:
                        return result
                csp.restore(removals)
        csp.unassign(var, assignment)
        return None

    csp.start_pruning()
    return backtrack({})


def solve(neighbors, colors):
    csp = CSP(neighbors, {r: colors for r in neighbors}, neighbors, lambda A, a, B, b: a != b)
    answer = backtracking_search(csp, mrv_degree, lcv, mac)
    print("assignments:", csp.nassigns)
    return answer
