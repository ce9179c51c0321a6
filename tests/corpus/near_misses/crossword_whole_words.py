"""Its LCV counts the neighbours that hold the same word, and never looks at the letters.

In `fewest_crossings`, the degree has the wrong sign too.
"""

from judge_trace import trace


def read_slots(grid):
    def is_open(r, c):
        return 0 <= r < len(grid) and 0 <= c < len(grid[r]) and grid[r][c] != "#"

    slots = {}
    for name, (dr, dc) in {"down": (1, 0), "across": (0, 1)}.items():
        for r in range(len(grid)):
            for c in range(len(grid[r])):
                if is_open(r, c) and is_open(r + dr, c + dc) and not is_open(r - dr, c - dc):
                    slots[r, c, name] = {}
                    k = 0
                    while is_open(r + k * dr, c + k * dc):
                        slots[r, c, name][r + k * dr, c + k * dc] = k
                        k += 1
    return slots


def place(slots, domains, chosen, sign):
    if not domains:
        return chosen

    def crossing(slot):
        return [s for s in domains if s != slot and slots[s].keys() & slots[slot].keys()]

    slot = min(domains, key=lambda s: (len(domains[s]), sign * len(crossing(s))))
    near = crossing(slot)
    for word in sorted(domains[slot], key=lambda w: sum(w in domains[s] for s in near)):
        trace(slot, word)
        smaller = {s: ws for s, ws in domains.items() if s != slot}
        for s in near:
            (at,) = slots[s].keys() & slots[slot].keys()
            smaller[s] = [w for w in domains[s] if w[slots[s][at]] == word[slots[slot][at]]]
        if [] not in smaller.values():
            result = place(slots, smaller, {**chosen, slot: word}, sign)
            if result:
                return result
    return None


def solve(grid, words, sign=-1):
    slots = read_slots(grid)
    domains = {s: [w for w in words if len(w) == len(slots[s])] for s in slots}
    return place(slots, domains, {}, sign)


def fewest_crossings(grid, words):
    return solve(grid, words, sign=1)
