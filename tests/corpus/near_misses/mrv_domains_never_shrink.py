"""MRV on domains that nothing ever prunes, so only the degree tie-break acts."""

from judge_trace import trace


class CSP:
    def __init__(self, neighbors, colors):
        self.variables = list(neighbors)
        self.domains = {v: list(colors) for v in neighbors}
        self.constraints = neighbors

    def mrv(self, assignment):
        unassigned = [v for v in self.variables if v not in assignment]
        return min(unassigned, key=lambda v: (len(self.domains[v]), -len(self.constraints[v])))

    def search(self, assignment):
        if len(assignment) == len(self.variables):
            return assignment
        first = self.mrv(assignment)
        for value in self.domains[first]:
            local = assignment.copy()
            local[first] = value
            trace(first, value)
            if all(local.get(other) != value for other in self.constraints[first]):
                result = self.search(local)
                if result is not None:
                    return result
        return None


def solve(neighbors, colors):
    return CSP(neighbors, colors).search({})
