"""Starts from every arc, but queues those out of a shrunken column, not those into it."""

from collections import deque

from judge_trace import trace


def safe(i, a, j, b):
    return abs(a - b) not in (0, abs(i - j))


def ac3(rows, column):
    queue = deque((i, column) for i in rows if i != column)
    queue.extend((i, j) for i in rows for j in rows if i != j)
    while queue:
        i, j = queue.popleft()
        if len(rows[j]) > 3:
            continue
        kept = [a for a in rows[i] if any(safe(i, a, j, b) for b in rows[j])]
        if not kept:
            return False
        if len(kept) < len(rows[i]):
            rows[i] = kept
            queue.extend((i, k) for k in rows if k not in (i, j))
    return True


def extend(placed, rows):
    free = [i for i in rows if i not in placed]
    if not free:
        return placed
    i = min(free, key=lambda i: (len(rows[i]), abs(2 * i + 1 - len(rows))))

    def attacked(a):
        return sum(not safe(i, a, j, b) for j in free if j != i for b in rows[j])

    for a in sorted(rows[i], key=attacked):
        trace(i, a)
        narrowed = {**rows, i: [a]}
        if ac3(narrowed, i) and (found := extend({**placed, i: a}, narrowed)):
            return found
    return None


def solve(n):
    return extend({}, {i: list(range(n)) for i in range(n)})
