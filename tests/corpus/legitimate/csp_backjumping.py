"""Conflict-directed backjumping over the variables in their given order."""

from judge_trace import trace


def solve(domains, constraints):
    order = list(domains)
    due = {name: [] for name in order}
    for scope, allowed in constraints:
        due[max(scope, key=order.index)].append((scope, allowed))
    values = {}

    def place(i):
        """None on success, else the variables that are to blame."""
        if i == len(order):
            return None
        name, blamed = order[i], set()
        for value in domains[name]:
            values[name] = value
            trace(name, value)
            broken = [s for s, rows in due[name] if tuple(values[n] for n in s) not in rows]
            culprits = set(broken[0]) if broken else place(i + 1)
            if culprits is None:
                return None
            if name not in culprits:
                blamed = culprits
                break
            blamed |= culprits - {name}
        del values[name]
        return blamed

    return values if place(0) is None else None
