"""After propagation succeeds, every region with one colour left is assigned and traced at once."""

from judge_trace import trace


def propagate(doms, adj, start):
    work = [start]
    while work:
        x = work.pop()
        for y in adj[x]:
            if doms[x][0] in doms[y]:
                doms[y] = [c for c in doms[y] if c != doms[x][0]]
                if not doms[y]:
                    return False
                if len(doms[y]) == 1:
                    work.append(y)
    return True


def recurse(done, doms, adj):
    rest = [x for x in adj if x not in done]
    if not rest:
        return done
    rest.sort(key=lambda x: len(adj[x]), reverse=True)
    rest.sort(key=lambda x: len(doms[x]))
    x = rest[0]
    score = {c: sum(c in doms[y] for y in adj[x] if y not in done) for c in doms[x]}
    for c in sorted(score, key=score.get):
        trace(x, c)
        narrowed = doms | {x: [c]}
        if not propagate(narrowed, adj, x):
            continue
        more = done | {x: c}
        for y in rest[1:]:
            if len(narrowed[y]) == 1:
                trace(y, narrowed[y][0])
                more[y] = narrowed[y][0]
        out = recurse(more, narrowed, adj)
        if out is not None:
            return out
    return None


def solve(adj, colors):
    return recurse({}, {x: list(colors) for x in adj}, adj)
