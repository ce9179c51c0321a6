"""As in the textbook: all 81 cells are variables, givens with one value; AC-3 has a queue."""

from collections import deque

from judge_trace import trace

VARIABLES = [(r, c) for r in range(9) for c in range(9)]
NEIGHBORS = {
    a: [
        b
        for b in VARIABLES
        if a != b
        and (a[0] == b[0] or a[1] == b[1] or (a[0] // 3 == b[0] // 3 and a[1] // 3 == b[1] // 3))
    ]
    for a in VARIABLES
}


def ac3(domains, queue):
    while queue:
        xi, xj = queue.popleft()
        kept = [x for x in domains[xi] if domains[xj] != [x]]
        if len(kept) < len(domains[xi]):
            if not kept:
                return False
            domains[xi] = kept
            queue.extend((xk, xi) for xk in NEIGHBORS[xi] if xk != xj)
    return True


def backtrack(assignment, domains):
    if len(assignment) == 81:
        return assignment
    var = min((v for v in VARIABLES if v not in assignment), key=lambda v: len(domains[v]))
    for value in domains[var]:
        trace(var, value)
        assignment[var] = value
        local = {**domains, var: [value]}
        if ac3(local, deque((xk, var) for xk in NEIGHBORS[var])) and backtrack(assignment, local):
            return assignment
        del assignment[var]
    return None


def solve(grid):
    domains = {(r, c): [grid[r][c]] if grid[r][c] else list(range(1, 10)) for r, c in VARIABLES}
    arcs = deque((a, b) for a in VARIABLES for b in NEIGHBORS[a] if len(domains[b]) == 1)
    return backtrack({}, domains) if ac3(domains, arcs) else None
