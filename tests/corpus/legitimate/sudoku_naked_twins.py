"""Repeats elimination, only choice and naked twins until it stalls, then branches."""

from judge_trace import trace

BOXES = [(r, c) for r in range(9) for c in range(9)]
PLAIN = [[b for b in BOXES if b[axis] == k] for axis in (0, 1) for k in range(9)]
PLAIN += [[b for b in BOXES if b[0] // 3 * 3 + b[1] // 3 == k] for k in range(9)]
CROSS = [[(i, i) for i in range(9)], [(i, 8 - i) for i in range(9)]]


def eliminate(values, unit):
    for box in unit:
        if len(values[box]) == 1:
            for other in unit:
                if other != box:
                    values[other] = values[other].replace(values[box], "")


def only_choice(values, unit):
    for digit in "123456789":
        places = [box for box in unit if digit in values[box]]
        if len(places) == 1:
            values[places[0]] = digit


def naked_twins(values, unit):
    pairs = [values[box] for box in unit if len(values[box]) == 2]
    for pair in {pair for pair in pairs if pairs.count(pair) == 2}:
        for box in unit:
            if values[box] != pair:
                values[box] = values[box].replace(pair[0], "").replace(pair[1], "")


def search(values, units):
    before = None
    while before != values:
        before = dict(values)
        for strategy in (eliminate, only_choice, naked_twins):
            for unit in units:
                strategy(values, unit)
        if not all(values.values()):
            return False
    unsolved = [box for box in BOXES if len(values[box]) > 1]
    if not unsolved:
        return values
    box = min(unsolved, key=lambda b: len(values[b]))
    for digit in values[box]:
        trace(box, int(digit))
        if found := search({**values, box: digit}, units):
            return found
    return False


def solve(grid, units=PLAIN):
    return search({(r, c): str(grid[r][c] or "123456789") for r, c in BOXES}, units)


def diagonal(grid):
    return solve(grid, PLAIN + CROSS)
