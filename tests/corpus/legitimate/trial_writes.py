"""LCV tries each colour in the live dict, counts what is left, and takes it out again."""

from judge_trace import trace


class Solver:
    def __init__(self, graph, colors):
        self.graph = graph
        self.colors = colors
        self.current = {}

    def available(self, node):
        used = [self.current[n] for n in self.graph[node] if n in self.current]
        return [c for c in self.colors if c not in used]

    def select(self):
        nodes = [n for n in self.graph if n not in self.current]
        fewest = min(len(self.available(n)) for n in nodes)
        nodes = [n for n in nodes if len(self.available(n)) == fewest]
        return max(nodes, key=lambda n: sum(m not in self.current for m in self.graph[n]))

    def order(self, node):
        freedom = {}
        for c in self.available(node):
            self.current[node] = c
            freedom[c] = sum(
                len(self.available(m)) for m in self.graph[node] if m not in self.current
            )
            del self.current[node]
        return sorted(freedom, key=freedom.get, reverse=True)

    def search(self):
        if len(self.current) == len(self.graph):
            return True
        node = self.select()
        for c in self.order(node):
            trace(node, c)
            self.current[node] = c
            if self.search():
                return True
            del self.current[node]
        return False


def solve(graph, colors):
    solver = Solver(graph, colors)
    return solver.current if solver.search() else None
