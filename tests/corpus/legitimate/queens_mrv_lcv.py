"""MRV and LCV with random ties; None marks an empty column."""

from random import random

from judge_trace import trace


class Board:
    def __init__(self, n):
        self.row_of = [None] * n
        self.squares = {c: set(range(n)) for c in range(n)}

    def victims(self, col, row):
        return [
            (c, r)
            for c, rows in self.squares.items()
            if c != col and self.row_of[c] is None
            for r in {row, row + c - col, row - c + col} & rows
        ]

    def complete(self):
        empty = [c for c, r in enumerate(self.row_of) if r is None]
        if not empty:
            return True
        col = min(empty, key=lambda c: len(self.squares[c]) + random())
        for row in sorted(self.squares[col], key=lambda r: len(self.victims(col, r)) + random()):
            lost = self.victims(col, row)
            trace(col, row)
            self.row_of[col] = row
            for c, r in lost:
                self.squares[c].remove(r)
            if self.complete():
                return True
            for c, r in lost:
                self.squares[c].add(r)
            self.row_of[col] = None
        return False


def solve(n):
    board = Board(n)
    return board.row_of if board.complete() else None
