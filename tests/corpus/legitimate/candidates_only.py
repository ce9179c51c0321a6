"""The only state is each region's candidates. Forced moves are never traced; degree counts
unsettled neighbours; LCV counts what the neighbours keep after propagation."""

from judge_trace import trace


def eliminate(cands, peers, cell, value):
    if value not in cands[cell]:
        return True
    cands[cell] = cands[cell] - {value}
    if len(cands[cell]) == 1:
        (last,) = cands[cell]
        return all(eliminate(cands, peers, p, last) for p in peers[cell])
    return bool(cands[cell])


def fill(cands, peers, cell, value):
    cands = dict(cands)
    ok = all(eliminate(cands, peers, cell, other) for other in cands[cell] - {value})
    return cands if ok else None


def search(cands, peers):
    unsure = {c for c in cands if len(cands[c]) > 1}
    if not unsure:
        return {c: min(vs) for c, vs in cands.items()}
    cell = min(unsure, key=lambda c: (len(cands[c]), -len(unsure.intersection(peers[c])), c))
    children = [(v, fill(cands, peers, cell, v)) for v in sorted(cands[cell])]
    children = [(v, child) for v, child in children if child]
    children.sort(key=lambda pair: -sum(len(pair[1][p]) for p in peers[cell]))
    for value, child in children:
        trace(cell, value)
        if answer := search(child, peers):
            return answer
    return None


def solve(peers, colors):
    if len(colors) == 1 and any(peers.values()):
        return None
    return search({cell: frozenset(colors) for cell in peers}, peers)
