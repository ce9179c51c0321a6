"""A general CSP class with plug-in inference and random tie-breaks."""

import random

from judge_trace import trace


class Problem:
    def __init__(self, peers, values):
        self.peers = peers
        self.live = {x: list(values) for x in peers}

    def cut(self, x, value, log):
        self.live[x].remove(value)
        log.append((x, value))

    def undo(self, log):
        for x, value in log:
            self.live[x].append(value)


def look_ahead(p, x, bound, log):
    for y in p.peers[x]:
        if y not in bound and bound[x] in p.live[y]:
            p.cut(y, bound[x], log)
            if not p.live[y]:
                return False
    return True


def maintain_arcs(p, x, bound, log):
    agenda = {(y, x) for y in p.peers[x]}
    while agenda:
        y, z = agenda.pop()
        unsupported = [a for a in p.live[y] if all(a == b for b in p.live[z])]
        for a in unsupported:
            p.cut(y, a, log)
        if not p.live[y]:
            return False
        if unsupported:
            agenda |= {(w, y) for w in p.peers[y] if w != z}
    return True


def shuffled(items):
    items = list(items)
    random.shuffle(items)
    return items


def run(p, bound, infer):
    free = [x for x in p.peers if x not in bound]
    if not free:
        return bound
    x = min(shuffled(free), key=lambda y: (len(p.live[y]), -sum(z in free for z in p.peers[y])))

    def damage(value):
        return sum(value in p.live[y] for y in p.peers[x] if y in free)

    for value in sorted(shuffled(p.live[x]), key=damage):
        trace(x, value)
        bound[x] = value
        log = []
        for other in [a for a in p.live[x] if a != value]:
            p.cut(x, other, log)
        if infer(p, x, bound, log) and run(p, bound, infer):
            return bound
        p.undo(log)
    bound.pop(x, None)
    return None


def solve(neighbors, colors):
    return run(Problem(neighbors, colors), {}, look_ahead)


def with_arcs(neighbors, colors):
    return run(Problem(neighbors, colors), {}, maintain_arcs)
