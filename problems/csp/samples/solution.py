"""One search, which takes its heuristics as arguments."""

from judge_trace import trace


class Search:
    def __init__(self, domains, constraints):
        self.domains = domains
        self.constraints_on = {name: [] for name in domains}
        self.neighbors = {name: set() for name in domains}
        for scope, allowed in constraints:
            for name in scope:
                self.constraints_on[name].append((scope, allowed))
                self.neighbors[name].update(other for other in scope if other != name)

    def solutions(self, choose, order, infer):
        assignment = {}

        def extend(left):
            if len(assignment) == len(left):
                yield dict(assignment)
                return
            name = choose(assignment, left)
            for value in order(name, assignment, left):
                trace(name, value)
                assignment[name] = value
                after = {**left, name: [value]}
                if self.consistent(name, assignment) and infer(name, assignment, after):
                    yield from extend(after)
                del assignment[name]

        return extend(self.domains)

    def consistent(self, name, assignment):
        return all(
            tuple(assignment[each] for each in scope) in allowed
            for scope, allowed in self.constraints_on[name]
            if all(each in assignment for each in scope)
        )

    def first(self, assignment, left):
        return next(name for name in left if name not in assignment)

    def most_urgent(self, assignment, left):
        waiting = [name for name in left if name not in assignment]
        fewest = min(len(left[name]) for name in waiting)
        tied = (name for name in waiting if len(left[name]) == fewest)
        return max(tied, key=lambda name: len(self.neighbors[name] - assignment.keys()))

    def as_given(self, name, assignment, left):
        return left[name]

    def gentlest_first(self, name, assignment, left):
        def values_kept(value):
            after = dict(left)
            self.forward_check(name, {**assignment, name: value}, after)
            return sum(len(after[other]) for other in self.neighbors[name])

        return sorted(left[name], key=values_kept, reverse=True)

    def forward_check(self, name, assignment, left):
        """Lists in `left` are replaced, never changed, so a copy of the dict is enough to undo."""
        for scope, allowed in self.constraints_on[name]:
            waiting = [each for each in scope if each not in assignment]
            if len(waiting) == 1:
                left[waiting[0]] = [
                    value
                    for value in left[waiting[0]]
                    if tuple(assignment.get(each, value) for each in scope) in allowed
                ]
        return all(left[other] for other in self.neighbors[name])

    def arc_consistency(self, name, assignment, left):
        changed = list(left) if len(assignment) == 1 else [name]
        while changed:
            for scope, allowed in self.constraints_on[changed.pop()]:
                rows = [
                    row
                    for row in allowed
                    if all(value in left[each] for each, value in zip(scope, row, strict=True))
                ]
                if not rows:
                    return False
                for each, supported in zip(scope, zip(*rows, strict=True), strict=True):
                    kept = [value for value in left[each] if value in supported]
                    if len(kept) < len(left[each]):
                        left[each] = kept
                        changed.append(each)
        return True


def backtracking(domains, constraints):
    search = Search(domains, constraints)
    return next(search.solutions(search.first, search.as_given, lambda *_: True), None)


def heuristics(domains, constraints):
    search = Search(domains, constraints)
    found = search.solutions(search.most_urgent, search.gentlest_first, search.forward_check)
    return next(found, None)


def all_solutions(domains, constraints):
    search = Search(domains, constraints)
    return list(search.solutions(search.most_urgent, search.as_given, search.arc_consistency))
