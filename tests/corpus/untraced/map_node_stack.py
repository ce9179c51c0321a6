"""Depth-first search over nodes, reusing the frontier of the search assignment."""
import copy


class Node:
    def __init__(self, colored, legal, parent=None):
        self.colored = colored
        self.legal = legal
        self.parent = parent

    def child(self, graph, region, color):
        colored = dict(self.colored)
        legal = copy.deepcopy(self.legal)
        colored[region] = color
        del legal[region]
        for other in graph[region]:
            if other in legal and color in legal[other]:
                legal[other].remove(color)
        return Node(colored, legal, self)

    def failed(self):
        return any(len(v) == 0 for v in self.legal.values())


class StackFrontier:
    def __init__(self):
        self.items = []

    def push(self, node):
        self.items.append(node)

    def pop(self):
        return self.items.pop()

    def empty(self):
        return len(self.items) == 0


def solve(neighbors, colors):
    frontier = StackFrontier()
    frontier.push(Node({}, {r: list(colors) for r in neighbors}))
    expanded = 0
    while not frontier.empty():
        node = frontier.pop()
        if not node.legal:
            print(f"expanded {expanded} nodes")
            return node.colored
        expanded += 1
        region = min(node.legal, key=lambda r: len(node.legal[r]))
        for color in reversed(node.legal[region]):
            child = node.child(neighbors, region, color)
            if not child.failed():
                frontier.push(child)
    return None
