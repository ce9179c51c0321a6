"""Prefers the colour used most so far."""

from judge_trace import trace


def solve(neighbors, colors):
    stack = [{}]
    while stack:
        state = stack.pop()
        if state:
            trace(*list(state.items())[-1])
        if len(state) == len(neighbors):
            return state
        possible = {}
        for name in neighbors:
            if name not in state:
                nearby = [state[n] for n in neighbors[name] if n in state]
                possible[name] = [c for c in colors if c not in nearby]
        name = min(possible, key=lambda n: len(possible[n]))
        for c in sorted(possible[name], key=list(state.values()).count):
            stack.append({**state, name: c})
    return None
