"""Forward checking that prunes in wide constraints too, with two variables still unassigned."""

from judge_trace import trace


def narrow(name, value, domains, constraints):
    result = {n: list(values) for n, values in domains.items()}
    result[name] = [value]
    for scope, allowed in constraints:
        if name in scope:
            rows = [r for r in allowed if all(r[i] in result[n] for i, n in enumerate(scope))]
            for i, other in enumerate(scope):
                if other != name:
                    result[other] = [x for x in result[other] if x in {r[i] for r in rows}]
    return result


def backtrack(assignment, domains, constraints, neighbours):
    todo = [n for n in domains if n not in assignment]
    if not todo:
        return dict(assignment)
    todo.sort(key=lambda n: len([m for m in neighbours[n] if m not in assignment]), reverse=True)
    todo.sort(key=lambda n: len(domains[n]))
    name = todo[0]
    options = [(value, narrow(name, value, domains, constraints)) for value in domains[name]]
    options.sort(key=lambda option: -sum(len(option[1][n]) for n in todo))
    for value, narrowed in options:
        trace(name, value)
        if [] in narrowed.values():
            continue
        assignment[name] = value
        answer = backtrack(assignment, narrowed, constraints, neighbours)
        if answer:
            return answer
        del assignment[name]
    return None


def solve(domains, constraints):
    neighbours = {
        name: {n for scope, _ in constraints if name in scope for n in scope if n != name}
        for name in domains
    }
    return backtrack({}, domains, constraints, neighbours)
