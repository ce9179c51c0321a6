"""One pass over all the arcs, starting at the assigned region; nothing is queued again."""

from judge_trace import trace


class Network:
    def __init__(self, neighbors):
        self.arcs = [(a, b) for a, bs in neighbors.items() for b in bs]
        self.nodes = list(neighbors)

    def one_pass(self, values, node):
        queue = [arc for arc in self.arcs if arc[1] == node] + self.arcs
        while queue:
            a, b = queue.pop(0)
            if len(values[b]) == 1:
                values[a] = [v for v in values[a] if v not in values[b]]
            if not values[a]:
                return None
        return values

    def label(self, labels, values):
        if len(labels) == len(self.nodes):
            return labels
        node = self.nodes[len(labels)]
        for v in values[node]:
            trace(node, v)
            reduced = self.one_pass(values | {node: [v]}, node)
            final = reduced and self.label(labels | {node: v}, reduced)
            if final:
                return final
        return None


def solve(neighbors, colors):
    return Network(neighbors).label({}, dict.fromkeys(neighbors, colors))
