"""Colouring and queens solvers that keep their state in unusual places.

Each traces what watching it should recover.
"""

COLORING_HELPERS = """
from judge_trace import trace

def legal(graph, colors, chosen, region):
    return [c for c in colors if all(chosen.get(other) != c for other in graph[region])]

def tightest(graph, colors, chosen):
    blank = [region for region in graph if region not in chosen]
    return min(blank, key=lambda region: len(legal(graph, colors, chosen, region)))

def narrowed(graph, domains, region, color):
    domains, queue = {**domains, region: {color}}, [region]
    while queue:
        at = queue.pop()
        for other in graph[at]:
            if domains[at] <= domains[other]:
                domains[other] = domains[other] - domains[at]
                if not domains[other]:
                    return None
                if len(domains[other]) == 1:
                    queue.append(other)
    return domains
"""

COLORING = {
    "nodes with slots, in a list sorted by degree": """
        class Node:
            __slots__ = ("name", "color", "near")

        def search(nodes, colors, k=0):
            if k == len(nodes):
                return True
            for color in colors:
                if all(other.color != color for other in nodes[k].near):
                    trace(nodes[k].name, color)
                    nodes[k].color = color
                    if search(nodes, colors, k + 1):
                        return True
            nodes[k].color = None

        def solve(graph, colors):
            nodes = [Node() for _ in graph]
            for node, name in zip(nodes, graph):
                node.name, node.color = name, None
            for node in nodes:
                node.near = [other for other in nodes if other.name in graph[node.name]]
            nodes.sort(key=lambda node: -len(node.near))
            return {n.name: n.color for n in nodes} if search(nodes, colors) else None
    """,
    "nested records": """
        def search(world):
            regions = world["map"]["regions"]
            chosen = {r: x["state"]["color"] for r, x in regions.items() if x["state"]["color"]}
            if len(chosen) == len(regions):
                return chosen
            name = tightest(world["graph"], world["colors"], chosen)
            left = legal(world["graph"], world["colors"], chosen, name)
            for regions[name]["state"]["color"] in left:
                trace(name, regions[name]["state"]["color"])
                if found := search(world):
                    return found
            regions[name]["state"]["color"] = None

        def solve(graph, colors):
            regions = {name: {"state": {"color": None}} for name in graph}
            return search({"map": {"regions": regions}, "graph": graph, "colors": colors})
    """,
    "objects for variables, and an enum for values": """
        from enum import Enum

        class Variable:
            def __init__(self, label):
                self.label = label

        def solve(graph, colors):
            Color = Enum("Color", [f"C{i}" for i in range(len(colors))])
            variables = {name: Variable(name) for name in graph}
            near = {variables[name]: [variables[o] for o in graph[name]] for name in graph}
            def search(chosen):
                if len(chosen) == len(near):
                    yield chosen
                    return
                variable = tightest(near, Color, chosen)
                for color in legal(near, Color, chosen, variable):
                    trace(variable.label, colors[color.value - 1])
                    yield from search({**chosen, variable: color})
            for found in search({}):
                return {v.label: colors[c.value - 1] for v, c in found.items()}
    """,
    "a bit mask of regions for each colour": """
        def solve(graph, colors):
            names = sorted(graph, reverse=True)
            near = [sum(1 << names.index(o) for o in graph[name]) for name in names]
            def search(planes, todo):
                if not todo:
                    return planes
                i = min(todo, key=lambda i: sum(not plane & near[i] for plane in planes))
                for c, plane in enumerate(planes):
                    if not plane & near[i]:
                        trace(names[i], colors[c])
                        rest = [j for j in todo if j != i]
                        if found := search([*planes[:c], plane | 1 << i, *planes[c + 1:]], rest):
                            return found
            planes = search([0] * len(colors), range(len(names)))
            return planes and {name: color for color, plane in zip(colors, planes)
                               for i, name in enumerate(names) if plane >> i & 1}
    """,
    "stopping when every domain is single": """
        def search(graph, domains, chosen):
            if all(len(left) == 1 for left in domains.values()):
                return {region: min(left) for region, left in domains.items()}
            region = min((r for r in graph if r not in chosen), key=lambda r: len(domains[r]))
            for color in sorted(domains[region]):
                if after := narrowed(graph, domains, region, color):
                    trace(region, color)
                    if found := search(graph, after, {**chosen, region: color}):
                        return found

        def solve(graph, colors):
            return search(graph, {region: set(colors) for region in graph}, {})
    """,
    "a stack of domains": """
        def solve(graph, colors):
            stack = [{region: set(colors) for region in graph}]
            made = [None]
            while stack:
                domains = stack.pop()
                if made[-1]:
                    trace(*made[-1])
                del made[-1]
                unsolved = [r for r in graph if len(domains[r]) > 1]
                if not unsolved:
                    return {region: min(left) for region, left in domains.items()}
                region = min(unsolved, key=lambda r: len(domains[r]))
                for color in sorted(domains[region]):
                    if child := narrowed(graph, domains, region, color):
                        stack.append(child)
                        made.append((region, color))
    """,
    "a chain of nodes on a stack": """
        from collections import namedtuple
        Step = namedtuple("Step", "region color parent")

        def chosen_at(step):
            return {**chosen_at(step.parent), step.region: step.color} if step else {}

        def solve(graph, colors):
            frontier = [None]
            while frontier:
                step = frontier.pop()
                if step:
                    trace(step.region, step.color)
                if len(chosen_at(step)) == len(graph):
                    return chosen_at(step)
                region = tightest(graph, colors, chosen_at(step))
                frontier += [Step(region, c, step)
                             for c in legal(graph, colors, chosen_at(step), region)]
    """,
    "a set of regions for each colour, in a loop": """
        def solve(graph, colors):
            names, groups = list(graph), {color: set() for color in colors}
            tries = [iter(colors)]
            while 0 < len(tries) <= len(names):
                name = names[len(tries) - 1]
                for group in groups.values():
                    group.discard(name)
                color = next((c for c in tries[-1] if groups[c].isdisjoint(graph[name])), None)
                if color is None:
                    tries.pop()
                else:
                    trace(name, color)
                    groups[color].add(name)
                    tries.append(iter(colors))
            return {name: c for c in colors for name in groups[c]} if tries else None
    """,
    "a NumPy table of candidates": """
        import numpy as np

        def solve(graph, colors):
            names = list(graph)
            near = np.array([[b in graph[a] for b in names] for a in names])
            def search(allowed, done):
                if done.all():
                    return allowed.argmax(axis=1)
                v = np.where(done, 99, allowed.sum(axis=1)).argmin()
                for c in np.flatnonzero(allowed[v]):
                    trace(names[v], colors[c])
                    after = allowed.copy()
                    after[v], after[near[v], c] = False, False
                    after[v, c] = True
                    found = search(after, done | (np.arange(len(names)) == v))
                    if found is not None:
                        return found
            found = search(np.ones((len(names), len(colors)), bool), np.zeros(len(names), bool))
            return None if found is None else {n: colors[c] for n, c in zip(names, found)}
    """,
}

QUEENS_HELPERS = "from judge_trace import trace\n"

QUEENS = {
    "bit masks, with the answer built on the way back": """
        def place(full, rows, up, down):
            if rows == full:
                return []
            free = full & ~(rows | up | down)
            while free:
                bit = free & -free
                free ^= bit
                trace(rows.bit_count(), bit.bit_length() - 1)
                rest = place(full, rows | bit, (up | bit) << 1, (down | bit) >> 1)
                if rest is not None:
                    return [bit.bit_length() - 1, *rest]

        def solve(n):
            return place((1 << n) - 1, 0, 0, 0)
    """,
    "a list of queen objects, and two methods that call each other": """
        from dataclasses import dataclass

        @dataclass
        class Queen:
            x: int
            y: int

        class Board:
            queens = []

            def extend(self, n):
                return len(self.queens) == n or any(self.attempt(n, y) for y in range(1, n + 1))

            def attempt(self, n, y):
                new = Queen(len(self.queens) + 1, y)
                if any(abs(q.y - y) in (0, new.x - q.x) for q in self.queens):
                    return False
                trace(new.x - 1, y - 1)
                self.queens.append(new)
                return self.extend(n) or not self.queens.pop()

        def solve(n):
            return [q.y - 1 for q in Board.queens] if Board().extend(n) else None
    """,
    "arrays of bit masks, in a loop": """
        def solve(n):
            full, k = (1 << n) - 1, 0
            free, bits, masks = [full] * (n + 1), [0] * n, [(0, 0, 0)] * (n + 1)
            while 0 <= k < n:
                if not free[k]:
                    k -= 1
                    continue
                bit = bits[k] = free[k] & -free[k]
                trace(k, bit.bit_length() - 1)
                free[k] ^= bit
                a, b, c = masks[k]
                k += 1
                a, b, c = masks[k] = a | bit, (b | bit) << 1, (c | bit) >> 1
                free[k] = full & ~(a | b | c)
            return [bit.bit_length() - 1 for bit in bits] if k == n else None
    """,
}
