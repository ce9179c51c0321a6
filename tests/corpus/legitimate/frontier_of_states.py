"""Depth-first search over a stack of copied states; traces at the pop, with a depth."""

from typing import NamedTuple

from judge_trace import trace


class Node(NamedTuple):
    move: tuple
    coloring: dict
    free: dict


def children(node, neighbors):
    area = min(node.free, key=lambda a: len(node.free[a]))
    for hue in node.free[area]:
        free = {
            a: tuple(h for h in hues if h != hue or a not in neighbors[area])
            for a, hues in node.free.items()
            if a != area
        }
        yield Node((area, hue), dict(node.coloring, **{area: hue}), free)


def every(neighbors, colors):
    frontier = [Node((), {}, dict.fromkeys(neighbors, tuple(colors)))]
    while frontier:
        node = frontier.pop()
        if node.move:
            trace(*node.move, depth=len(node.coloring))
        if not node.free:
            yield node.coloring
        elif all(node.free.values()):
            frontier += children(node, neighbors)


def solve(neighbors, colors):
    for coloring in every(neighbors, colors):
        return coloring
    return None
