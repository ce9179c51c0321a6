"""Takes the variables in alphabetical order, and prunes without looking for an empty domain."""

from judge_trace import trace


def solve(domains, constraints):
    names = sorted(domains)

    def go(assignment, left):
        if len(assignment) == len(names):
            return assignment
        name = names[len(assignment)]
        for value in left[name]:
            trace(name, value)
            known = {**assignment, name: value}
            after = dict(left)
            for scope, allowed in constraints:
                rest = [n for n in scope if n not in known]
                if name in scope and len(rest) == 1:
                    after[rest[0]] = [
                        x
                        for x in after[rest[0]]
                        if tuple(known.get(n, x) for n in scope) in allowed
                    ]
            if result := go(known, after):
                return result
        return None

    return go({}, domains)
