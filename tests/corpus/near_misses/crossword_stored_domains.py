"""Makes the arcs consistent once. MRV then ranks domains that the search never prunes."""

import re

from judge_trace import trace


def solve(grid, words):
    cells = {}
    columns = ["".join(column) for column in zip(*grid, strict=True)]
    for number, text in enumerate(grid):
        for m in re.finditer("[.][.]+", text):
            cells[number, m.start(), "across"] = [(number, k) for k in range(m.start(), m.end())]
    for number, text in enumerate(columns):
        for m in re.finditer("[.][.]+", text):
            cells[m.start(), number, "down"] = [(k, number) for k in range(m.start(), m.end())]
    overlaps = [
        (x, cells[x].index(at), y, cells[y].index(at))
        for x in cells
        for y in cells
        for at in cells[x]
        if x != y and at in cells[y]
    ]
    domains = {x: [w for w in words if len(w) == len(cells[x])] for x in cells}
    queue = overlaps[:]
    while queue:
        x, i, y, j = queue.pop(0)
        keep = [w for w in domains[x] if w[i] in [v[j] for v in domains[y]]]
        if keep != domains[x]:
            domains[x] = keep
            queue += [arc for arc in overlaps if arc[2] == x]

    def consistent(a):
        return all(a[x][i] == a[y][j] for x, i, y, j in overlaps if x in a and y in a)

    def backtrack(assignment):
        if len(assignment) == len(cells):
            return assignment
        var = min((x for x in cells if x not in assignment), key=lambda x: len(domains[x]))
        for word in domains[var]:
            trace(var, word)
            new = assignment.copy()
            new[var] = word
            if consistent(new) and (result := backtrack(new)):
                return result
        return None

    return backtrack({})
