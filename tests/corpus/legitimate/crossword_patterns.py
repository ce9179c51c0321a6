"""No domains are kept: the words of a slot are those that match the letters on the board."""

from itertools import groupby

from judge_trace import trace


def runs(board):
    lines = [("across", [(r, c) for c in range(len(row))]) for r, row in enumerate(board)]
    lines += [("down", [(r, c) for r in range(len(board))]) for c in range(len(board[0]))]
    for direction, line in lines:
        for black, group in groupby(line, key=lambda at: board[at[0]][at[1]] == "#"):
            squares = list(group)
            if not black and len(squares) >= 2:
                yield (*squares[0], direction), squares


def solve(grid, words):
    board = [list(row) for row in grid]
    todo = dict(runs(board))
    placed = {}

    def matches(slot):
        pattern = [board[r][c] for r, c in todo[slot]]
        return [
            word
            for word in words
            if len(word) == len(pattern)
            and all(mark in (".", letter) for mark, letter in zip(pattern, word, strict=True))
        ]

    def write(slot, letters):
        for (r, c), letter in zip(todo[slot], letters, strict=True):
            board[r][c] = letter

    def go():
        best, options = None, None
        for slot in todo:
            if slot not in placed:
                found = matches(slot)
                if options is None or len(found) <= len(options):
                    best, options = slot, found
        if best is None:
            return True
        before = [board[r][c] for r, c in todo[best]]
        for word in options:
            trace(best, word)
            placed[best] = word
            write(best, word)
            if go():
                return True
            write(best, before)
            placed.pop(best)
        return False

    return ["".join(row) for row in board] if go() else None
