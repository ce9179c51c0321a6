import heapq


class Solver(object):
    def __init__(self, graph, colors):
        self.graph = graph
        self.colors = colors
        self.groups = {c: set() for c in colors}  # colour -> the regions painted with it
        self.todo = set(graph)
        self.history = []

    def available(self, node):
        return [c for c in self.colors if self.groups[c].isdisjoint(self.graph[node])]

    def pick(self):
        heap = []
        for node in self.todo:
            degree = len(self.todo.intersection(self.graph[node]))
            heapq.heappush(heap, (len(self.available(node)), degree, node))
        return heapq.heappop(heap)[2]

    def run(self):
        if not self.todo:
            return True
        node = self.pick()
        self.todo.remove(node)
        for c in self.available(node):
            self.groups[c].add(node)
            self.history.append("%s -> %s" % (node, c))
            if all(self.available(n) for n in self.graph[node] if n in self.todo):
                if self.run():
                    return True
            self.groups[c].remove(node)
        self.todo.add(node)
        return False


def solve(neighbors, colors):
    s = Solver(neighbors, colors)
    if s.run():
        return {node: c for c, nodes in s.groups.items() for node in nodes}
