"""Arc consistency by repeated sweeps over bit masks; settled regions are never traced."""

from judge_trace import trace


def sweep(masks, links):
    dirty = True
    while dirty:
        dirty = False
        for a, b in links:
            if masks[a].bit_count() == 1 and masks[b] & masks[a]:
                masks[b] &= ~masks[a]
                if masks[b] == 0:
                    return False
                dirty = True
    return True


def solve(neighbors, colors):
    ids = list(neighbors)
    links = [(i, ids.index(b)) for i, a in enumerate(ids) for b in neighbors[a]]

    def branch(masks):
        i = next((i for i, m in enumerate(masks) if m.bit_count() > 1), None)
        if i is None:
            return masks
        for bit, name in enumerate(colors):
            if masks[i] >> bit & 1:
                trace(ids[i], name)
                child = masks.copy()
                child[i] = 1 << bit
                if sweep(child, links) and (done := branch(child)):
                    return done
        return None

    start = [(1 << len(colors)) - 1] * len(ids)
    end = branch(start) if sweep(start, links) else None
    return end and {ids[i]: colors[m.bit_length() - 1] for i, m in enumerate(end)}
