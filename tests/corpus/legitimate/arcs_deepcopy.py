"""AC-3 with a queue after every assignment, on deep copies."""

import copy
from collections import deque

from judge_trace import trace


class MapCSP:
    def __init__(self, neighbors, colors):
        self.neighbors = neighbors
        self.domains = {r: list(colors) for r in neighbors}
        self.assignment = {}

    def revise(self, xi, xj):
        revised = False
        for x in self.domains[xi][:]:
            if not any(x != y for y in self.domains[xj]):
                self.domains[xi].remove(x)
                revised = True
        return revised

    def ac3(self, start):
        queue = deque((n, start) for n in self.neighbors[start])
        while queue:
            xi, xj = queue.popleft()
            if self.revise(xi, xj):
                if not self.domains[xi]:
                    return False
                queue.extend((xk, xi) for xk in self.neighbors[xi] if xk != xj)
        return True

    def backtrack(self):
        unassigned = [r for r in self.neighbors if r not in self.assignment]
        if not unassigned:
            return dict(self.assignment)
        var = unassigned[0]
        for value in list(self.domains[var]):
            saved = copy.deepcopy(self.domains)
            trace(var, value)
            self.assignment[var] = value
            self.domains[var] = [value]
            if self.ac3(var):
                found = self.backtrack()
                if found:
                    return found
            self.domains = saved
            del self.assignment[var]
        return None


def solve(neighbors, colors):
    return MapCSP(neighbors, colors).backtrack()
