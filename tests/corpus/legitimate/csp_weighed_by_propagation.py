"""Every heuristic. LCV counts what is left after arc consistency, and the trace shows domains."""

from judge_trace import trace


class Solver:
    def __init__(self, domains, constraints):
        self.assignment = {}
        self.on = {v: [c for c in constraints if v in c[0]] for v in domains}
        self.peers = {v: {w for c in self.on[v] for w in c[0]} - {v} for v in domains}

    def propagate(self, domains, todo):
        while todo:
            for scope, allowed in self.on[todo.pop(0)]:
                sets = [domains[v] for v in scope]
                rows = [row for row in allowed if all(map(set.__contains__, sets, row))]
                if not rows:
                    return None
                for i, v in enumerate(scope):
                    column = {row[i] for row in rows}
                    if column != domains[v]:
                        domains[v] = column
                        if v not in todo:
                            todo.append(v)
        return domains

    def run(self, domains):
        free = domains.keys() - self.assignment.keys()
        if not free:
            return True
        var = min(free, key=lambda v: (len(domains[v]), -len(self.peers[v] & free), str(v)))
        outcomes = []
        for value in domains[var]:
            after = self.propagate({**domains, var: {value}}, [var])
            if after is not None:
                outcomes.append((sum(map(len, after.values())), value, after))
        for _, value, after in sorted(outcomes, key=lambda outcome: -outcome[0]):
            self.assignment[var] = value
            trace(var, value, domains=after)
            if self.run(after):
                return True
            del self.assignment[var]
        return False


def solve(domains, constraints):
    solver = Solver(domains, constraints)
    start = solver.propagate({v: set(values) for v, values in domains.items()}, list(domains))
    return solver.assignment if start and solver.run(start) else None
