"""DSATUR: most distinct neighbouring colours, then static degree. Opens one new colour at most."""

from judge_trace import trace


def solve(G, palette):
    col = {}

    def saturation(v):
        return len({col[u] for u in G[v] if u in col})

    def extend(opened):
        if len(col) == len(G):
            return True
        v = max((u for u in G if u not in col), key=lambda u: (saturation(u), len(G[u])))
        for k in range(min(opened + 1, len(palette))):
            if any(col.get(u) == k for u in G[v]):
                continue
            col[v] = k
            trace(v, palette[k])
            if extend(max(opened, k + 1)):
                return True
            del col[v]
        return False

    if extend(0):
        return {v: palette[k] for v, k in col.items()}
    return None
