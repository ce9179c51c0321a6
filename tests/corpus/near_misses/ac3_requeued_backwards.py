"""After revising Xi it queues (Xi, Xk), where (Xk, Xi) is needed."""

from collections import deque

from judge_trace import trace


def solve(neighbors, colors):
    possible = {r: set(colors) for r in neighbors}
    final = {}
    history = []

    def drop(r, c):
        possible[r].remove(c)
        history.append((r, c))

    def arc_consistency(r):
        arcs = deque([(n, r) for n in neighbors[r]])
        while arcs:
            xi, xj = arcs.popleft()
            for c in list(possible[xi]):
                if possible[xj] == {c}:
                    drop(xi, c)
                    if not possible[xi]:
                        return False
                    arcs.extend((xi, xk) for xk in neighbors[xi] if xk != xj)
        return True

    def colour(rest):
        if not rest:
            return True
        r = rest[0]
        for c in sorted(possible[r]):
            mark = len(history)
            final[r] = c
            trace(r, c)
            for other in possible[r] - {c}:
                drop(r, other)
            if arc_consistency(r) and colour(rest[1:]):
                return True
            while len(history) > mark:
                n, old = history.pop()
                possible[n].add(old)
            del final[r]
        return False

    return final if colour(tuple(neighbors)) else None
