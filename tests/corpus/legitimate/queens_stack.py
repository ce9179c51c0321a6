"""A stack of partial boards, from the highest row down; traces at the pop."""

from judge_trace import trace


def boards(size):
    pile = [[]]
    while pile:
        board = pile.pop()
        if board:
            trace(len(board) - 1, board[-1])
        if len(board) == size:
            yield board
            continue
        for y in range(size):
            if not any(y - old in (0, gap, -gap) for gap, old in enumerate(reversed(board), 1)):
                pile.append([*board, y])


def solve(size):
    return next(boards(size), None)


def distinct(size):
    classes = {}
    for board in boards(size):
        squares = set(enumerate(board))
        forms = []
        for turn in range(8):
            squares = {(y, x) if turn % 2 else (x, size - 1 - y) for x, y in squares}
            forms.append(tuple(sorted(squares)))
        classes.setdefault(min(forms), board)
    return list(classes.values())
