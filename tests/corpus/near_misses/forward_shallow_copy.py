"""Restores the domains from a shallow copy, which shares its sets."""

from judge_trace import trace


class MapColoring:
    def __init__(self, adjacency, colors):
        self.adjacency = adjacency
        self.domains = {k: set(colors) for k in adjacency}

    def infer(self, key, color, assignment):
        later = [k for k in self.adjacency[key] if k not in assignment]
        for k in later:
            self.domains[k].discard(color)
        return all(self.domains[k] for k in later)

    def backtrack(self, assignment):
        for key in self.adjacency:
            if key in assignment:
                continue
            for color in sorted(self.domains[key]):
                backup = self.domains.copy()
                assignment[key] = color
                trace(key, color)
                if self.infer(key, color, assignment) and self.backtrack(assignment):
                    return assignment
                self.domains = backup
                del assignment[key]
            return None
        return assignment


def solve(adjacency, colors):
    return MapColoring(adjacency, colors).backtrack({})
