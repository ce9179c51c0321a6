"""Draws a random index into the tied regions, then uses it on the list of all unassigned ones."""

import random

from judge_trace import trace


def pick(unassigned, sizes):
    tied = [v for v, size in zip(unassigned, sizes, strict=True) if size == min(sizes)]
    return unassigned[random.randrange(len(tied))]


def helper(graph, colors, sol):
    unassigned = [v for v in graph if sol[v] == ""]
    if unassigned == []:
        return sol
    legal = {v: [c for c in colors if c not in {sol[u] for u in graph[v]}] for v in unassigned}
    sizes = [len(legal[v]) for v in unassigned]
    if 0 in sizes:
        return None
    v = pick(unassigned, sizes)
    for c in legal[v]:
        trace(v, c)
        sol[v] = c
        if helper(graph, colors, sol):
            return sol
    sol[v] = ""
    return None


def solve(graph, colors):
    return helper(graph, colors, dict.fromkeys(graph, ""))
