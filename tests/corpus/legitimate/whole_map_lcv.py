"""Arc consistency everywhere; LCV counts what the whole map keeps; traces after inference."""

from judge_trace import trace


def consistent(table, arcs):
    pending = list(arcs)
    while pending:
        tail, head = pending.pop()
        kept = [a for a in table[tail] if table[head] != [a]]
        if not kept:
            return None
        if kept != table[tail]:
            table[tail] = kept
            pending.extend(arc for arc in arcs if arc[1] == tail)
    return table


def solve(neighbors, colors):
    arcs = [(a, b) for a in neighbors for b in neighbors[a]]

    def step(fixed, table):
        if len(fixed) == len(table):
            return fixed
        var = min(table.keys() - fixed.keys(), key=lambda v: (len(table[v]), -len(neighbors[v]), v))
        futures = {}
        for val in table[var]:
            future = consistent({**table, var: [val]}, arcs)
            if future:
                futures[val] = future
        for val in sorted(futures, key=lambda a: -sum(map(len, futures[a].values()))):
            trace(var, val)
            end = step({**fixed, var: val}, futures[val])
            if end:
                return end
        return None

    return step({}, {v: list(colors) for v in neighbors})
