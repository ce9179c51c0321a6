"""MRV and degree everywhere but at the first region, which is drawn at random."""

from random import choice

from judge_trace import trace


def solutions(nb, cs, sofar):
    todo = {
        x: [c for c in cs if all(sofar.get(y) != c for y in nb[x])] for x in nb if x not in sofar
    }
    if not todo:
        yield sofar
        return
    if sofar:
        x = max(todo, key=lambda x: (-len(todo[x]), len(todo.keys() & nb[x])))
    else:
        x = choice(list(todo))
    for c in todo[x]:
        trace(x, c)
        yield from solutions(nb, cs, {**sofar, x: c})


def solve(nb, cs):
    return next(solutions(nb, cs, {}), None)
