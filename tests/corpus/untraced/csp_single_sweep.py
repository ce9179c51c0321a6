import copy
from collections import deque


class CSP:
    def __init__(self):
        self.variables = []
        self.domains = {}
        self.pairs = {}
        self.calls = 0
        self.failures = 0

    def add_variable(self, name, domain):
        self.variables.append(name)
        self.domains[name] = list(domain)
        self.pairs[name] = {}

    def add_one_way(self, i, j, allowed):
        self.pairs[i][j] = self.pairs[i].get(j, allowed) & allowed

    def backtracking_search(self):
        assignment = copy.deepcopy(self.domains)
        return self.backtrack(assignment, [])

    def backtrack(self, assignment, done):
        self.calls += 1
        if len(done) == len(self.variables):
            return assignment
        var = min((v for v in self.variables if v not in done), key=lambda v: len(assignment[v]))
        for value in assignment[var]:
            trial = copy.deepcopy(assignment)
            trial[var] = [value]
            if self.ac3(trial, deque((j, var) for j in self.pairs[var])):
                result = self.backtrack(trial, done + [var])
                if result:
                    return result
        self.failures += 1
        return None

    def ac3(self, assignment, queue):
        while queue:
            i, j = queue.popleft()
            if self.revise(assignment, i, j) and len(assignment[i]) == 0:
                return False
        return True

    def revise(self, assignment, i, j):
        keep = [x for x in assignment[i] if any((x, y) in self.pairs[i][j] for y in assignment[j])]
        changed = len(keep) < len(assignment[i])
        assignment[i] = keep
        return changed


def solve(domains, constraints):
    csp = CSP()
    for name in domains:
        csp.add_variable(name, domains[name])
    for scope, allowed in constraints:
        if len(scope) == 1:
            csp.domains[scope[0]] = [x for x in csp.domains[scope[0]] if (x,) in allowed]
        else:
            csp.add_one_way(scope[0], scope[1], set(allowed))
            csp.add_one_way(scope[1], scope[0], {(b, a) for a, b in allowed})
    result = csp.backtracking_search()
    print("calls", csp.calls, "failures", csp.failures)
    return {name: values[0] for name, values in result.items()} if result else None
