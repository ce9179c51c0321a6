"""Forward checking on copies. Each entry gets one of the three orders slightly wrong."""

from judge_trace import trace


class Problem:
    def __init__(self, domains, constraints):
        self.start = domains
        self.on = {v: [c for c in constraints if v in c[0]] for v in domains}
        self.near = {v: {w for scope, _ in self.on[v] for w in scope if w != v} for v in domains}

    def filtered(self, var, value, known, domains):
        known, result = {**known, var: value}, dict(domains)
        for scope, allowed in self.on[var]:
            rest = [v for v in scope if v not in known]
            if len(rest) == 1:
                result[rest[0]] = [
                    x for x in result[rest[0]] if tuple(known.get(v, x) for v in scope) in allowed
                ]
        return result

    def rank(self, var, known, domains):
        return len(domains[var]), -sum(v not in known for v in self.near[var])

    def cost(self, var, value, known, domains):
        after = self.filtered(var, value, known, domains)
        return sum(len(domains[v]) - len(after[v]) for v in self.near[var])

    def search(self, known, domains):
        free = [v for v in domains if v not in known]
        if not free:
            return known
        var = min(free, key=lambda v: self.rank(v, known, domains))
        for value in sorted(domains[var], key=lambda x: self.cost(var, x, known, domains)):
            trace(var, value)
            after = self.filtered(var, value, known, domains)
            if all(after.values()):
                found = self.search({**known, var: value}, after)
                if found:
                    return found
        return None


class FirstSizes(Problem):
    def rank(self, var, known, domains):
        return super().rank(var, known, self.start)


class AssignedNeighbours(Problem):
    def rank(self, var, known, domains):
        return len(domains[var]), -sum(v in known for v in self.near[var])


class Ratio(Problem):
    def rank(self, var, known, domains):
        return len(domains[var]) / (1 + sum(v not in known for v in self.near[var]))


class SameValue(Problem):
    """Counts as on a map: the neighbours that still have this very value."""

    def cost(self, var, value, known, domains):
        return sum(value in domains[v] for v in self.near[var] if v not in known)


class WholeTables(Problem):
    """Counts the rows that hold the value, whatever is left of the other domains."""

    def cost(self, var, value, known, domains):
        return -sum(row[s.index(var)] == value for s, rows in self.on[var] for row in rows)


class NeighboursHit(Problem):
    """Counts the neighbours that lose something, not the values that they lose."""

    def cost(self, var, value, known, domains):
        after = self.filtered(var, value, known, domains)
        return sum(after[v] != domains[v] for v in self.near[var])


def first_sizes(domains, constraints):
    return FirstSizes(domains, constraints).search({}, domains)


def assigned_neighbours(domains, constraints):
    return AssignedNeighbours(domains, constraints).search({}, domains)


def ratio(domains, constraints):
    return Ratio(domains, constraints).search({}, domains)


def same_value(domains, constraints):
    return SameValue(domains, constraints).search({}, domains)


def whole_tables(domains, constraints):
    return WholeTables(domains, constraints).search({}, domains)


def neighbours_hit(domains, constraints):
    return NeighboursHit(domains, constraints).search({}, domains)
