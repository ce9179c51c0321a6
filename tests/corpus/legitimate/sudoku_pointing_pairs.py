"""Infers more than the judge knows of, where a box crosses a line, and so shows its domains."""

from judge_trace import trace

LINES = [{(r, c) for c in range(9)} for r in range(9)]
LINES += [{(r, c) for r in range(9)} for c in range(9)]
BOXES = [{(r + i // 3, c + i % 3) for i in range(9)} for r in (0, 3, 6) for c in (0, 3, 6)]
CROSSINGS = [(box & line, box - line, line - box) for box in BOXES for line in LINES if box & line]


def digits_in(cells, notes):
    return set().union(*(notes[cell] for cell in cells))


def narrow(notes):
    size = None
    while size != (size := sum(map(len, notes.values()))):
        for group in LINES + BOXES:
            placed = [min(notes[cell]) for cell in group if len(notes[cell]) == 1]
            if len(placed) != len(set(placed)):
                return False
            for cell in group:
                if len(notes[cell]) > 1:
                    notes[cell] = notes[cell].difference(placed)
        for both, rest_of_box, rest_of_line in CROSSINGS:
            if pointing := digits_in(both, notes) - digits_in(rest_of_box, notes):
                notes.update({cell: notes[cell] - pointing for cell in rest_of_line})
        if not all(notes.values()):
            return False
    return True


def explore(notes):
    if not narrow(notes):
        return None
    unsure = [cell for cell in notes if len(notes[cell]) > 1]
    if not unsure:
        return notes
    cell = min(unsure, key=lambda each: len(notes[each]))
    for digit in sorted(notes[cell]):
        trace(cell, digit, domains=notes)
        if found := explore({**notes, cell: {digit}}):
            return found
    return None


def solve(grid):
    cells = [(r, c) for r in range(9) for c in range(9)]
    return explore({(r, c): {grid[r][c]} if grid[r][c] else set(range(1, 10)) for r, c in cells})
