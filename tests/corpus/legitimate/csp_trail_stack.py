"""No recursion: a stack of choice points, and a trail of removed values."""

from judge_trace import trace


def solve(domains, constraints):
    names = list(domains)
    left = {name: set(values) for name, values in domains.items()}
    watching = {name: [c for c in constraints if name in c[0]] for name in names}
    assignment, trail = {}, []

    def check_forward(name):
        for scope, allowed in watching[name]:
            open_names = [n for n in scope if n not in assignment]
            if len(open_names) != 1:
                continue
            other = open_names[0]
            for x in list(left[other]):
                if tuple(assignment.get(n, x) for n in scope) not in allowed:
                    left[other].discard(x)
                    trail.append((other, x))
            if not left[other]:
                return False
        return True

    stack = [(names[0], iter(sorted(left[names[0]])), 0)]
    while stack:
        name, values, mark = stack[-1]
        while len(trail) > mark:
            other, x = trail.pop()
            left[other].add(x)
        value = next(values, None)
        if value is None:
            assignment.pop(name, None)
            stack.pop()
            continue
        trace(name, value)
        assignment[name] = value
        if check_forward(name):
            if len(stack) == len(names):
                return assignment
            following = names[len(stack)]
            stack.append((following, iter(sorted(left[following])), len(trail)))
    return None
