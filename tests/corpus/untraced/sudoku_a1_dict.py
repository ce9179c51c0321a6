"""The board is a dict with keys A1..I9, as in the course's driver."""
import copy
from queue import Queue

ROW = "ABCDEFGHI"
COL = "123456789"
CELLS = [r + c for r in ROW for c in COL]


def same_unit(a, b):
    if a[0] == b[0] or a[1] == b[1]:
        return True
    return (ROW.index(a[0]) // 3, COL.index(a[1]) // 3) == (ROW.index(b[0]) // 3, COL.index(b[1]) // 3)


PEERS = {a: [b for b in CELLS if a != b and same_unit(a, b)] for a in CELLS}


def revise(domains, xi, xj):
    if len(domains[xj]) == 1 and domains[xj][0] in domains[xi]:
        domains[xi].remove(domains[xj][0])
        return True
    return False


def AC3(domains, changed):
    q = Queue()
    for xj in changed:
        for xi in PEERS[xj]:
            q.put((xi, xj))
    while not q.empty():
        xi, xj = q.get()
        if revise(domains, xi, xj):
            if len(domains[xi]) == 0:
                return False
            if len(domains[xi]) == 1:
                for xk in PEERS[xi]:
                    q.put((xk, xi))
    return True


def backtrack(board, domains):
    empty = [k for k in CELLS if board[k] == 0]
    if not empty:
        return board
    key = min(empty, key=lambda k: len(domains[k]))
    for value in domains[key]:
        board[key] = value
        saved = copy.deepcopy(domains)
        saved[key] = [value]
        if AC3(saved, [key]):
            result = backtrack(board, saved)
            if result:
                return result
        board[key] = 0
    return False


def solve(grid):
    board = {ROW[r] + COL[c]: grid[r][c] for r in range(9) for c in range(9)}
    domains = {k: [v] if v else list(range(1, 10)) for k, v in board.items()}
    if not AC3(domains, [k for k in CELLS if board[k]]):
        return None
    solved = backtrack(board, domains)
    if not solved:
        return None
    return [[solved[r + c] for c in COL] for r in ROW]
