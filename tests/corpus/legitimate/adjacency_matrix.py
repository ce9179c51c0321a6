"""Numbered vertices and colours from 1, with 0 for uncoloured; traces after the test."""

from judge_trace import trace


class Graph:
    def __init__(self, names, palette):
        self.V = len(names)
        self.names = names
        self.palette = palette
        self.graph = [[0] * self.V for _ in range(self.V)]

    def isSafe(self, v, colour, c):
        return not any(self.graph[v][i] == 1 and colour[i] == c for i in range(self.V))

    def fill(self, m, colour, v):
        if v == self.V:
            return True
        for c in range(1, m + 1):
            if self.isSafe(v, colour, c):
                trace(self.names[v], self.palette[c - 1])
                colour[v] = c
                if self.fill(m, colour, v + 1):
                    return True
                colour[v] = 0
        return False


def solve(neighbors, colors):
    names = list(neighbors)
    g = Graph(names, colors)
    for a in names:
        for b in neighbors[a]:
            g.graph[names.index(a)][names.index(b)] = 1
    colour = [0] * g.V
    if not g.fill(len(colors), colour, 0):
        return False
    return {names[i]: colors[colour[i] - 1] for i in range(g.V)}
