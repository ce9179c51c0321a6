"""Takes the wrong end of the sorted list. Its forward checking is right."""

from judge_trace import trace


def solve(neighbors, colors):
    def descend(picked, left):
        if not left:
            return picked
        target = sorted(left, key=lambda r: len(left[r])).pop()
        for c in sorted(left[target]):
            trace(target, c)
            smaller = {
                r: cs - {c} if r in neighbors[target] else cs
                for r, cs in left.items()
                if r != target
            }
            if set() in smaller.values():
                continue
            whole = descend(picked | {target: c}, smaller)
            if whole:
                return whole
        return None

    return descend({}, {r: set(colors) for r in neighbors})
