"""A stack of flat states, each with the move that is still to be made in it. MRV and AC-3."""

from judge_trace import trace

LINKED = [
    [
        j
        for j in range(81)
        if j != i
        and (i // 9 == j // 9 or i % 9 == j % 9 or (i // 27, i % 9 // 3) == (j // 27, j % 9 // 3))
    ]
    for i in range(81)
]


def settle(state, fresh):
    while fresh:
        i = fresh.pop()
        for j in LINKED[i]:
            if state[i] <= state[j]:
                state[j] = state[j] - state[i]
                if not state[j]:
                    return False
                if len(state[j]) == 1:
                    fresh.append(j)
    return True


def every(grid):
    start = [{v} if v else set(range(1, 10)) for line in grid for v in line]
    stack = [(start, None, None)]
    while stack:
        state, i, v = stack.pop()
        if i is None:
            fresh = [k for k in range(81) if len(state[k]) == 1]
        else:
            trace((i // 9, i % 9), v)
            state, fresh = [*state[:i], {v}, *state[i + 1 :]], [i]
        if not settle(state, fresh):
            continue
        wide = [k for k in range(81) if len(state[k]) > 1]
        if wide:
            k = min(wide, key=lambda k: len(state[k]))
            stack += [(state, k, v) for v in state[k]]
        else:
            yield [min(only) for only in state]


def solve(grid):
    return next(every(grid), None)
