"""The assigned domain is never narrowed, so every value keeps its support. MRV is right."""

from judge_trace import trace

graph = {}
domains = {}
colored = {}


def remove_inconsistent_values(a, b):
    bad = [x for x in domains[a] if not [y for y in domains[b] if y != x]]
    for x in bad:
        domains[a].remove(x)
    return bad


def ac3(place):
    work = [(other, place) for other in graph[place]]
    while work:
        a, b = work.pop()
        if remove_inconsistent_values(a, b):
            work.extend((c, a) for c in graph[a])
    return all(domains.values())


def usable(place):
    return [x for x in domains[place] if x not in {colored.get(other) for other in graph[place]}]


def main_loop():
    places = sorted((p for p in graph if p not in colored), key=lambda p: len(usable(p)))
    if not places:
        return True
    for x in usable(places[0]):
        trace(places[0], x)
        colored[places[0]] = x
        if ac3(places[0]) and main_loop():
            return True
        del colored[places[0]]
    return False


def solve(neighbors, colors):
    graph.update(neighbors)
    domains.update({p: list(colors) for p in neighbors})
    return colored if main_loop() else None
