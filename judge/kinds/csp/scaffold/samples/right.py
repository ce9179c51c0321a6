"""MRV with degree for its ties, LCV and forward checking, on constraints of any width."""

from judge_trace import trace


def solve(domains, constraints):
    constraints_on = {name: [] for name in domains}
    start = dict(domains)
    for scope, allowed in constraints:
        for name in scope:
            constraints_on[name].append((scope, allowed))
        if len(scope) == 1:
            start[scope[0]] = [value for value in start[scope[0]] if (value,) in allowed]
    neighbors = {
        name: {other for scope, _ in constraints_on[name] for other in scope} - {name}
        for name in domains
    }

    def forward_check(name, chosen, left):
        """The domains once `name` has its value in `chosen`."""
        left = dict(left)
        for scope, allowed in constraints_on[name]:
            waiting = [other for other in scope if other not in chosen]
            if len(waiting) == 1:
                left[waiting[0]] = [
                    value
                    for value in left[waiting[0]]
                    if tuple(chosen.get(each, value) for each in scope) in allowed
                ]
        return left

    def search(chosen, left):
        waiting = [name for name in domains if name not in chosen]
        if not waiting:
            return chosen
        name = min(waiting, key=lambda n: (len(left[n]), -len(neighbors[n] - chosen.keys())))
        after = {value: forward_check(name, {**chosen, name: value}, left) for value in left[name]}
        for value in sorted(after, key=lambda x: -sum(len(after[x][n]) for n in neighbors[name])):
            trace(name, value)
            if all(after[value].values()) and (
                found := search({**chosen, name: value}, after[value])
            ):
                return found
        return None

    return search({}, start)
