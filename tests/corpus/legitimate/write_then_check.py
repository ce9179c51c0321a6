"""Writes a colour first and checks every border afterwards; None for uncoloured."""

from judge_trace import trace


def valid(state, edges):
    return all(state[a] is None or state[a] != state[b] for a, b in edges)


def solve(adj, cols):
    edges = [(a, b) for a in adj for b in adj[a] if a < b]
    state = dict.fromkeys(adj)

    def go():
        blanks = [k for k, v in state.items() if v is None]
        if not blanks:
            return True
        for c in reversed(cols):
            state[blanks[0]] = c
            trace(blanks[0], c)
            if valid(state, edges) and go():
                return True
        state[blanks[0]] = None
        return False

    return state if go() else None
