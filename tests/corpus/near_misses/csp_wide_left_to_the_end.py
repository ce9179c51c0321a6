"""Propagates binary constraints only. A wider one is tested once all its variables have values."""

from judge_trace import trace


def propagate(domains, pairs):
    changed = True
    while changed:
        changed = False
        for (a, b), allowed in pairs:
            rows = [(x, y) for x, y in allowed if x in domains[a] and y in domains[b]]
            if not rows:
                return False
            firsts, seconds = {x for x, _ in rows}, {y for _, y in rows}
            changed = changed or firsts != domains[a] or seconds != domains[b]
            domains[a], domains[b] = firsts, seconds
    return True


def solve(domains, constraints):
    pairs = [c for c in constraints if len(c[0]) == 2]
    others = [c for c in constraints if len(c[0]) != 2]
    names = list(domains)
    chosen = {}

    def step(i, left):
        if i == len(names):
            return True
        name = names[i]
        for value in sorted(left[name]):
            chosen[name] = value
            trace(name, value)
            complete = [(s, rows) for s, rows in others if set(s) <= set(chosen)]
            if all(tuple(chosen[n] for n in s) in rows for s, rows in complete):
                after = {**left, name: {value}}
                if propagate(after, pairs) and step(i + 1, after):
                    return True
            del chosen[name]
        return False

    return chosen if step(0, {n: set(values) for n, values in domains.items()}) else None
