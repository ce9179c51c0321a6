"""The path is a list of (region, colour) pairs; MRV; collects every colouring or stops at one."""

from judge_trace import trace


def explore(path, neighbors, colors, found, limit):
    named = [region for region, _ in path]
    menus = [
        (region, [c for c in colors if not any((o, c) in path for o in neighbors[region])])
        for region in neighbors
        if region not in named
    ]
    if not menus:
        found.append(dict(path))
        return
    region, menu = min(menus, key=lambda item: len(item[1]))
    for color in menu:
        if len(found) == limit:
            return
        trace(region, color)
        path.append((region, color))
        explore(path, neighbors, colors, found, limit)
        path.pop()


def every(neighbors, colors):
    found = []
    explore([], neighbors, colors, found, None)
    return found


def solve(neighbors, colors):
    found = []
    explore([], neighbors, colors, found, 1)
    return found[0] if found else None
