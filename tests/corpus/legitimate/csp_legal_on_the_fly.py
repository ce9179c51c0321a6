"""Stores no domains. A generator works out the legal values whenever it needs them."""

from collections import defaultdict

from judge_trace import trace


def solutions(domains, constraints):
    mine = defaultdict(list)
    near = defaultdict(set)
    for scope, allowed in constraints:
        for name in scope:
            mine[name].append((scope, allowed))
            near[name] |= set(scope) - {name}

    def legal(name, known):
        ready = [(s, rows) for s, rows in mine[name] if all(n == name or n in known for n in s)]
        return [
            x
            for x in domains[name]
            if all(tuple(known.get(n, x) for n in s) in rows for s, rows in ready)
        ]

    def room(name, value, known):
        after = known | {name: value}
        return sum(len(legal(other, after)) for other in near[name] if other not in known)

    def extend(known):
        free = [name for name in domains if name not in known]
        if not free:
            yield known
            return
        name = max(free, key=lambda n: (-len(legal(n, known)), len(near[n].difference(known))))
        for value in sorted(legal(name, known), key=lambda x: -room(name, x, known)):
            trace(name, value)
            yield from extend(known | {name: value})

    return extend({})


def solve(domains, constraints):
    return next(solutions(domains, constraints), None)


def every(domains, constraints):
    return list(solutions(domains, constraints))
