"""One right solver of each kind, which the tests break a line at a time."""

import textwrap

MAPS = """
from judge_trace import trace

def solve(neighbors, colors):
    def propagate(domains, queue):
        while queue:
            region = queue.pop()
            for other in neighbors[region]:
                if domains[region][0] in domains[other]:
                    domains[other] = [c for c in domains[other] if c != domains[region][0]]
                    if not domains[other]:
                        return None
                    if len(domains[other]) == 1:
                        queue.append(other)
        return domains

    def search(given, domains):
        free = [r for r in neighbors if r not in given]
        if not free:
            return given
        degree = lambda r: sum(other in free for other in neighbors[r])
        region = min(free, key=lambda r: (len(domains[r]), -degree(r)))
        cost = lambda c: sum(c in domains[other] for other in neighbors[region] if other in free)
        for color in sorted(domains[region], key=cost):
            trace(region, color)
            pruned = propagate({**domains, region: [color]}, [region])
            if pruned and (answer := search({**given, region: color}, pruned)):
                return answer
        return None

    return search({}, {region: list(colors) for region in neighbors})
"""
EVERY_RULE = (
    "requires: [backtracking, mrv, degree, lcv, forward_checking, ac3], "
    "cases: [{map: australia, colors: 3}]"
)

QUEENS = """
from judge_trace import trace

def solve(n, rows=()):
    column = len(rows)
    if column == n:
        return rows
    for row in range(n):
        trace(column, row)
        if all(row != r and abs(row - r) != column - c for c, r in enumerate(rows)):
            if answer := solve(n, (*rows, row)):
                return answer
"""
BACKTRACKING = "requires: [backtracking], cases: [{n: 4}]"


def changed(source, old, new):
    assert source.count(old) == 1
    return textwrap.dedent(source.replace(old, new))


def line_of(source, text):
    return source[: source.index(text)].count("\n") + 1
