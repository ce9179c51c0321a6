"""A hidden single is a cell with one digit left, so the search takes it next like any other."""

from judge_trace import trace

ROWS = [[9 * r + c for c in range(9)] for r in range(9)]
COLS = [[9 * r + c for r in range(9)] for c in range(9)]
BLOCKS = [[k + 9 * (i // 3) + i % 3 for i in range(9)] for k in (0, 3, 6, 27, 30, 33, 54, 57, 60)]
UNITS = ROWS + COLS + BLOCKS
PEERS = [{q for unit in UNITS if p in unit for q in unit} for p in range(81)]


def next_move(flat):
    cand = {p: set(range(1, 10)) - {flat[q] for q in PEERS[p]} for p in range(81) if flat[p] == 0}
    p = min(cand, key=lambda p: len(cand[p]))
    if len(cand[p]) > 1:
        for unit in UNITS:
            for d in range(1, 10):
                spots = [q for q in unit if d in cand.get(q, ())]
                if len(spots) == 1:
                    return spots[0], {d}
    return p, cand[p]


def dfs(flat):
    if 0 not in flat:
        return True
    p, digits = next_move(flat)
    for d in digits:
        trace((p // 9, p % 9), d)
        flat[p] = d
        if dfs(flat):
            return True
    flat[p] = 0
    return False


def solve(grid):
    flat = [d for row in grid for d in row]
    return flat if dfs(flat) else None
