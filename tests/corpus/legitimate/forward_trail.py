"""Forward checking on sets, undone from a list of removals."""

from judge_trace import trace


def solve(neighbors, colors):
    order = list(neighbors)
    domain = {v: set(colors) for v in order}
    chosen = {}

    def prune(v, c, removed):
        for w in neighbors[v]:
            if w not in chosen and c in domain[w]:
                domain[w].discard(c)
                removed.append(w)
                if not domain[w]:
                    return False
        return True

    def search(i):
        if i == len(order):
            return True
        v = order[i]
        for c in sorted(domain[v]):
            trace(v, c)
            chosen[v] = c
            removed = []
            if prune(v, c, removed) and search(i + 1):
                return True
            for w in removed:
                domain[w].add(c)
            chosen.pop(v)
        return False

    return chosen if search(0) else None
