"""One integer per colour, with a bit for each region that may still take it."""

from judge_trace import trace


def solve(neighbors, colors):
    label = sorted(neighbors)
    n = len(label)
    near = [sum(1 << label.index(b) for b in neighbors[a]) for a in label]
    pick = [None] * n

    def rec(todo, planes):
        if not todo:
            return True
        size, _, v = min(
            (sum(p >> v & 1 for p in planes), -(near[v] & todo).bit_count(), v)
            for v in range(n)
            if todo >> v & 1
        )
        if size == 0:
            return False
        usable = [k for k, p in enumerate(planes) if p >> v & 1]
        usable.sort(key=lambda k: (planes[k] & near[v] & todo).bit_count())
        for k in usable:
            trace(label[v], colors[k])
            pick[v] = k
            after = tuple(p & ~near[v] if j == k else p for j, p in enumerate(planes))
            if rec(todo ^ 1 << v, after):
                return True
        pick[v] = None
        return False

    everyone = (1 << n) - 1
    if not rec(everyone, (everyone,) * len(colors)):
        return None
    return {label[v]: colors[pick[v]] for v in range(n)}
