"""Tries every region that ties for MRV and degree, in a loop with its own stack, giving depth."""

from judge_trace import trace


def moves(board, neighbors, colors):
    free = {
        r: [c for c in colors if c not in {board.get(n) for n in neighbors[r]}]
        for r in neighbors
        if r not in board
    }
    rank = {r: (len(cs), -sum(n in free for n in neighbors[r])) for r, cs in free.items()}
    top = min(rank.values())
    return [(r, c) for r in free if rank[r] == top for c in free[r]]


def solve(neighbors, colors):
    board = {}
    levels = [moves(board, neighbors, colors)]
    while levels:
        if not levels[-1]:
            levels.pop()
            if board:
                board.popitem()
            continue
        region, color = levels[-1].pop(0)
        trace(region, color, depth=len(board))
        board[region] = color
        if len(board) == len(neighbors):
            return board
        levels.append(moves(board, neighbors, colors))
    return None
