"""All the other heuristics, and an AC-3 that nothing calls."""

from judge_trace import trace


def ac3(dom, nbrs):
    arcs = [(a, b) for a in nbrs for b in nbrs[a]]
    for a, b in arcs:
        if len(dom[b]) == 1 and dom[b] <= dom[a]:
            dom[a] -= dom[b]
            arcs += [(c, a) for c in nbrs[a]]
    return all(dom.values())


def rec(asg, dom, nbrs):
    todo = [x for x in nbrs if x not in asg]
    if not todo:
        return asg
    x = min(todo, key=lambda x: (len(dom[x]), -len(nbrs[x])))
    live = [y for y in nbrs[x] if y in todo]
    for c in sorted(dom[x], key=lambda c: ([c in dom[y] for y in live].count(True), c)):
        new = {**dom, **{y: dom[y] - {c} for y in live}}
        if all(new[y] for y in live):
            trace(x, c)
            if res := rec({**asg, x: c}, new, nbrs):
                return res
    return None


def solve(nbrs, colors):
    return rec({}, {x: set(colors) for x in nbrs}, nbrs)
