"""Sorts by what the neighbours keep, smallest first: the most constraining value."""

from judge_trace import trace


class Search:
    def __init__(self, edges, hues):
        self.edges = edges
        self.options = {v: frozenset(hues) for v in edges}
        self.result = {}

    def unassigned(self, vs):
        return [v for v in vs if v not in self.result]

    def kept(self, v, hue):
        return sum(len(self.options[w] - {hue}) for w in self.unassigned(self.edges[v]))

    def __call__(self):
        vs = self.unassigned(self.edges)
        if not vs:
            return self.result
        v = min(vs, key=lambda v: (len(self.options[v]), -len(self.unassigned(self.edges[v]))))
        before = dict(self.options)
        for _, hue in sorted((self.kept(v, h), h) for h in self.options[v]):
            self.result[v] = hue
            for w in self.unassigned(self.edges[v]):
                self.options[w] -= {hue}
            trace(v, hue)
            if self():
                return self.result
            self.options = dict(before)
            del self.result[v]
        return None


def solve(edges, hues):
    return Search(edges, hues)()
