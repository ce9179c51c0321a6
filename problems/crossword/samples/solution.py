"""A crossword filler: backtracking with MRV, degree, LCV, and forward checking or AC-3."""

from judge_trace import trace


def fill(grid, words):
    return Crossword(grid, keep_arcs_consistent=False).fill(words)


def fill_ac3(grid, words):
    return Crossword(grid, keep_arcs_consistent=True).fill(words)


def find_slots(grid):
    """The squares of each slot."""
    open_ = {(r, c) for r, row in enumerate(grid) for c, mark in enumerate(row) if mark == "."}
    slots = {}
    for r, c in sorted(open_):
        for direction, down, right in [("across", 0, 1), ("down", 1, 0)]:
            if (r - down, c - right) not in open_:
                run = [(r, c)]
                while (ahead := (run[-1][0] + down, run[-1][1] + right)) in open_:
                    run.append(ahead)
                if len(run) > 1:
                    slots[r, c, direction] = run
    return slots


class Crossword:
    def __init__(self, grid, keep_arcs_consistent):
        self.grid, self.keep_arcs_consistent = grid, keep_arcs_consistent
        self.slots = find_slots(grid)
        # For each slot and each that crosses it: the place of the shared letter in both.
        self.crossings = {
            slot: {
                other: (own.index(square), theirs.index(square))
                for other, theirs in self.slots.items()
                for square in own
                if other != slot and square in theirs
            }
            for slot, own in self.slots.items()
        }

    def fill(self, words):
        left = {slot: [w for w in words if len(w) == len(run)] for slot, run in self.slots.items()}
        if self.keep_arcs_consistent:
            left = self.prune(left, list(left))
        found = self.search(left, list(left))
        if found is None:
            return None
        rows = [list(row) for row in self.grid]
        for slot, (word,) in found.items():
            for (r, c), letter in zip(self.slots[slot], word, strict=True):
                rows[r][c] = letter
        return ["".join(row) for row in rows]

    def search(self, left, empty):
        if not all(left.values()):
            return None
        if not empty:
            return left
        slot = min(empty, key=lambda s: (len(left[s]), -len(self.crossings[s].keys() & empty)))
        rest = [other for other in empty if other != slot]
        for word in sorted(left[slot], key=lambda word: self.ruled_out(left, slot, word)):
            trace(slot, word)
            if found := self.search(self.prune({**left, slot: [word]}, [slot]), rest):
                return found
        return None

    def ruled_out(self, left, slot, word):
        crossings = self.crossings[slot].items()
        return sum(word[i] != each[j] for other, (i, j) in crossings for each in left[other])

    def prune(self, left, changed):
        while changed:
            slot = changed.pop()
            for other, (i, j) in self.crossings[slot].items():
                letters = {word[i] for word in left[slot]}
                kept = [word for word in left[other] if word[j] in letters]
                if len(kept) < len(left[other]):
                    left[other] = kept
                    if self.keep_arcs_consistent:
                        changed.append(other)
        return left
