"""One solver for several kinds, whose heuristics, tie-break and slip are set from outside.

`slips.py` appends the settings. Ties go to the first or the last, as in most students' code,
which chance cannot help as it helps a random tie-break.
"""

from itertools import combinations, permutations, product

from judge_trace import trace

RULES, SLIP, TIES = (), "", 1


def coloring(neighbors, colors):
    differ = set(product(colors, colors)) - {(color, color) for color in colors}
    borders = [((a, b), differ) for a, b in combinations(neighbors, 2) if b in neighbors[a]]
    return csp({region: list(colors) for region in neighbors}, borders)


def queens(n):
    rows = list(permutations(range(n), 2))
    apart = {gap: {(x, y) for x, y in rows if abs(x - y) != gap} for gap in range(n)}
    pairs = [((a, b), apart[b - a]) for a, b in combinations(range(n), 2)]
    found = csp(dict.fromkeys(range(n), range(n)), pairs)
    return found and [found[column] for column in range(n)]


def sudoku(grid):
    side = int(len(grid) ** 0.5)
    return fill(grid, (), lambda cell: (cell[0] // side, cell[1] // side))


def futoshiki(grid, signs):
    return fill(grid, set(signs), lambda cell: cell)


def crossword(grid, words):
    def run(r, c, down, across):
        is_open = 0 <= r < len(grid) and 0 <= c < len(grid[r]) and grid[r][c] == "."
        return [(r, c), *run(r + down, c + across, down, across)] if is_open else []

    slots = {
        (r, c, way): run(r, c, down, across)
        for way, down, across in (("across", 0, 1), ("down", 1, 0))
        for r, c in product(range(len(grid)), range(len(grid[0])))
        if len(run(r, c, down, across)) > 1 and not run(r - down, c - across, down, across)
    }
    domains = {slot: [w for w in words if len(w) == len(slots[slot])] for slot in slots}
    crossings = [
        ((a, b), {(x, y) for x, y in product(domains[a], domains[b]) if x[i] == y[j]})
        for a, b in combinations(slots, 2)
        for (i, one), (j, other) in product(enumerate(slots[a]), enumerate(slots[b]))
        if one == other
    ]
    return csp(domains, crossings)


def fill(grid, signs, box):
    digits = range(1, len(grid) + 1)
    less = set(combinations(digits, 2))
    differ = less | {(y, x) for x, y in less}
    cells = list(product(range(len(grid)), repeat=2))
    constraints = [(sign, less) for sign in signs] + [
        ((a, b), differ)
        for a, b in combinations(cells, 2)
        if (a[0] == b[0] or a[1] == b[1] or box(a) == box(b)) and not {(a, b), (b, a)} & set(signs)
    ]
    givens = {(r, c): grid[r][c] for r, c in cells if grid[r][c]}
    found = csp(dict.fromkeys(cells, digits), constraints, givens)
    return found and [[found[r - 1, c - 1] for c in digits] for r in digits]


def csp(domains, constraints, givens=None):
    arcs = {name: {} for name in domains}
    for (a, b), allowed in constraints:
        for one, other, pairs in ((a, b, set(allowed)), (b, a, {(y, x) for x, y in allowed})):
            arcs[one][other] = arcs[one].get(other, pairs) & pairs
    left, givens = dict(domains), givens or {}
    for name, value in givens.items():
        if value not in left[name]:
            return None
        left = assigned(arcs, left, name, value)
    if "ac3" in RULES and not propagate(arcs, left, list(left)):
        return None
    return search(arcs, left, givens, 0)


def assigned(arcs, left, name, value):
    around = arcs[name]
    return {
        other: [x for x in values if (value, x) in around[other]] if other in around else values
        for other, values in left.items()
        if other != name
    }


def propagate(arcs, left, changed):
    while changed:
        name = changed.pop()
        for other, pairs in arcs[name].items():
            if other in left:
                kept = [y for y in left[other] if any((x, y) in pairs for x in left[name])]
                if len(kept) < len(left[other]):
                    left[other] = kept
                    changed += [other] * (SLIP != "no_requeue")
                if not kept:
                    return False
    return True


def choose(arcs, left, depth):
    def key(name):
        counts = "mrv" in RULES and not (SLIP == "mrv_not_at_the_end" and len(left) <= 4)
        by_degree = "degree" in RULES and not (SLIP == "degree_only_at_first" and depth)
        return counts * len(left[name]), -by_degree * len(arcs[name].keys() & left.keys())

    return min(list(left)[::TIES], key=key)


def order(arcs, left, name):
    def cost(value):
        weights = {"lcv_weighted_down": lambda n: 1 / n, "lcv_weighted_up": lambda n: n}
        weight = weights.get(SLIP, lambda n: 1)
        around = [(left[other], pairs) for other, pairs in arcs[name].items() if other in left]
        lost = (len(ys) for ys, pairs in around for y in ys if (value, y) not in pairs)
        return round(sum(map(weight, lost)), 9)

    given = left[name][::TIES]
    ranked = sorted(given, key=cost) if "lcv" in RULES else given
    if SLIP == "lcv_first_only":
        return sorted(given, key=lambda value: value != ranked[0])
    return ranked[:2] if SLIP == "two_values_only" else ranked


def search(arcs, left, assignment, depth):
    if not left:
        return assignment
    name = choose(arcs, left, depth)
    for value in order(arcs, left, name):
        trace(name, value)
        rest = assigned(arcs, left, name, value)
        changed = [other for other in rest if len(rest[other]) < len(left[other])]
        alive = all(rest.values()) and ("ac3" not in RULES or propagate(arcs, rest, changed))
        if alive and (found := search(arcs, rest, {**assignment, name: value}, depth + 1)):
            return found
    return None
