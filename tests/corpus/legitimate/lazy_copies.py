"""A generator over fresh dicts."""

from judge_trace import trace


def extensions(partial, todo, borders, paints):
    if not todo:
        yield partial
        return
    head, *tail = todo
    taken = {partial[b] for b in borders[head] if b in partial}
    for paint in paints:
        if paint not in taken:
            trace(head, paint)
            yield from extensions({**partial, head: paint}, tail, borders, paints)


def every(borders, paints):
    return extensions({}, list(borders), borders, paints)


def solve(borders, paints):
    return next(every(borders, paints), None)
