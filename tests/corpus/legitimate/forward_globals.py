"""Forward checking with global state; traces only once inference has succeeded."""

from judge_trace import trace

GRAPH = {}
RESULT = {}


def forward(domains, area, colour):
    new = {}
    for other, values in domains.items():
        if other == area:
            continue
        new[other] = [v for v in values if v != colour or other not in GRAPH[area]]
        if len(new[other]) == 0:
            return None
    return new


def dfs(domains):
    if len(domains) == 0:
        return True
    area = next(iter(domains))
    for colour in domains[area]:
        rest = forward(domains, area, colour)
        if rest is None:
            continue
        trace(area, colour)
        RESULT[area] = colour
        if dfs(rest):
            return True
        RESULT[area] = ""
    return False


def solve(graph, colours):
    global GRAPH, RESULT
    GRAPH = graph
    RESULT = dict.fromkeys(graph, "")
    if dfs({area: list(colours) for area in graph}):
        return RESULT
    return None
