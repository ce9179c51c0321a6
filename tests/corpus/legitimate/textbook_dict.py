"""Plain recursion on one dict; traces before the test."""

from judge_trace import trace


def is_consistent(region, color, assignment, neighbors):
    return all(assignment.get(other) != color for other in neighbors[region])


def backtrack(assignment, neighbors, colors):
    if len(assignment) == len(neighbors):
        return assignment
    region = next(r for r in neighbors if r not in assignment)
    for color in colors:
        trace(region, color)
        if is_consistent(region, color, assignment, neighbors):
            assignment[region] = color
            result = backtrack(assignment, neighbors, colors)
            if result is not None:
                return result
            del assignment[region]
    return None


def solve(neighbors, colors):
    return backtrack({}, neighbors, colors)
