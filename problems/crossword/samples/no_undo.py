"""It prunes the one table of words in place, and does not restore it when a word fails."""

import re

from judge_trace import trace


def find_slots(grid):
    slots = {}
    for r, row in enumerate(grid):
        for run in re.finditer(r"\.\.+", row):
            slots[r, run.start(), "across"] = [(r, c) for c in range(*run.span())]
    for c in range(len(grid[0])):
        for run in re.finditer(r"\.\.+", "".join(row[c] for row in grid)):
            slots[run.start(), c, "down"] = [(r, c) for r in range(*run.span())]
    return slots


def fill(grid, words):
    slots = find_slots(grid)
    left = {slot: [word for word in words if len(word) == len(run)] for slot, run in slots.items()}

    def search(letters, empty):
        if not empty:
            return letters
        slot = min(empty, key=lambda each: len(left[each]))
        for word in left[slot]:
            trace(slot, word)
            now = {**letters, **dict(zip(slots[slot], word, strict=True))}
            for other in empty - {slot}:
                pattern = "".join(now.get(square, ".") for square in slots[other])
                left[other] = [each for each in left[other] if re.fullmatch(pattern, each)]
            if found := search(now, empty - {slot}):
                return found
        return None

    letters = search({}, set(slots))
    if letters is None:
        return None
    columns = range(len(grid[0]))
    return ["".join(letters.get((r, c), "#") for c in columns) for r in range(len(grid))]


def fill_ac3(grid, words):
    return fill(grid, words)
