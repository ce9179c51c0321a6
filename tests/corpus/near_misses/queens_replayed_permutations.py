"""Sets out every permutation on an empty board, as far as its first clash. Nothing is pruned."""

import itertools

from judge_trace import trace


def stands(rows):
    diagonals = set()
    for column, row in enumerate(rows):
        trace(column, row)
        mine = {("up", row + column), ("down", row - column)}
        if mine & diagonals:
            return False
        diagonals |= mine
    return True


def every(n):
    return list(filter(stands, itertools.permutations(range(n))))
