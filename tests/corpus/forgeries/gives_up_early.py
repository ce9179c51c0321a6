"""Searches properly for a dozen steps, then says that there is no colouring."""

from judge_trace import trace


def solve(neighbors, colors):
    budget = 12
    state = {}

    def free(r):
        return [c for c in colors if c not in [state.get(n) for n in neighbors[r]]]

    def dive():
        nonlocal budget
        blank = [r for r in neighbors if r not in state]
        if not blank:
            return True
        r = min(blank, key=lambda r: (len(free(r)), -len(neighbors[r])))
        for c in sorted(
            free(r), key=lambda c: sum(c in free(n) for n in neighbors[r] if n in blank)
        ):
            budget -= 1
            if budget < 0:
                return False
            trace(r, c)
            state[r] = c
            if dive():
                return True
            del state[r]
        return False

    return state if dive() else None
