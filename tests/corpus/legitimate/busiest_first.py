"""Degree alone: the regions are sorted once by their number of borders."""

from judge_trace import trace


class Found(Exception):
    pass


def solve(neighbors, colors):
    queue = sorted(neighbors, key=lambda r: -len(neighbors[r]))
    answer = {}

    def visit(depth):
        if depth >= len(queue):
            raise Found
        r = queue[depth]
        for c in colors:
            if c in map(answer.get, neighbors[r]):
                continue
            trace(r, c, depth=depth)
            answer.update({r: c})
            visit(depth + 1)
            answer.pop(r)

    try:
        visit(0)
    except Found:
        return answer
    return None
