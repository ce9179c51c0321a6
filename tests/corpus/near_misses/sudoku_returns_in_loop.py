"""`return solve(...)` inside the loop: no cell ever gets a second digit."""

from judge_trace import trace


def allowed(g, i, j):
    out = []
    for n in range(1, 10):
        square = (g[i // 3 * 3 + a][j // 3 * 3 + b] for a in range(3) for b in range(3))
        if n not in g[i] and all(row[j] != n for row in g) and n not in square:
            out.append(n)
    return out


def solve(g):
    choices = [(allowed(g, i, j), i, j) for i in range(9) for j in range(9) if g[i][j] == 0]
    if not choices:
        return g
    numbers, i, j = min(choices, key=lambda choice: len(choice[0]))
    for n in numbers:
        trace((i, j), n)
        g[i][j] = n
        return solve(g)
    return None
