"""Flat cells with a bit mask each. Ties go to the cell with the most empty peers."""

from judge_trace import trace


def every(grid, signs):
    n = len(grid)
    less = {(a * n + b, c * n + d) for (a, b), (c, d) in signs}
    peers = [
        [q for q in range(n * n) if q != p and (q // n == p // n or q % n == p % n)]
        for p in range(n * n)
    ]
    cells = [digit for row in grid for digit in row]
    found = []

    def strike(masks, p, digit):
        bit = 1 << digit
        masks = masks[:]
        masks[p] &= bit
        for q in peers[p]:
            masks[q] &= ~bit
            if (p, q) in less:
                masks[q] &= -bit
            if (q, p) in less:
                masks[q] &= bit - 1
        return masks

    def dfs(masks):
        ranked = [
            (masks[p].bit_count(), -sum(cells[q] == 0 for q in peers[p]), p)
            for p in range(n * n)
            if not cells[p]
        ]
        if not ranked:
            found.append([cells[r * n : r * n + n] for r in range(n)])
            return
        p = min(ranked)[2]
        for digit in range(n, 0, -1):
            if masks[p] >> digit & 1:
                trace(divmod(p, n), digit)
                cells[p] = digit
                narrowed = strike(masks, p, digit)
                if 0 not in narrowed:
                    dfs(narrowed)
                cells[p] = 0

    start = [(1 << n + 1) - 2] * (n * n)
    for p, digit in enumerate(cells):
        if digit:
            start = strike(start, p, digit)
    if 0 not in start:
        dfs(start)
    return found
