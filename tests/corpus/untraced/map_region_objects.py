import time


class Region:
    def __init__(self, name, palette):
        self.name = name
        self.color = None
        self.options = list(palette)
        self.adjacent = []

    def blank_neighbours(self):
        return [r for r in self.adjacent if r.color is None]

    def __repr__(self):
        return "%s(%s)" % (self.name, self.color)


class Map:
    def __init__(self, borders, palette):
        self.regions = [Region(name, palette) for name in borders]
        lookup = {r.name: r for r in self.regions}
        for r in self.regions:
            for other in borders[r.name]:
                r.adjacent.append(lookup[other])
        self.backtracks = 0

    def next_region(self):
        best = None
        for r in self.regions:
            if r.color is not None:
                continue
            if best is None or len(r.options) < len(best.options):
                best = r
            elif len(r.options) == len(best.options):
                if len(r.blank_neighbours()) > len(best.blank_neighbours()):
                    best = r
        return best

    def paint(self):
        region = self.next_region()
        if region == None:
            return True
        scored = []
        for c in region.options:
            scored.append((len([n for n in region.blank_neighbours() if c in n.options]), c))
        scored.sort()
        for _, c in scored:
            region.color = c
            touched = [n for n in region.blank_neighbours() if c in n.options]
            for n in touched:
                n.options.remove(c)
            if all(n.options for n in touched) and self.paint():
                return True
            for n in touched:
                n.options.append(c)
            region.color = None
            self.backtracks += 1
        return False


def solve(neighbors, colors):
    t0 = time.time()
    m = Map(neighbors, colors)
    ok = m.paint()
    print("took", time.time() - t0, "backtracks", m.backtracks)
    if not ok:
        return None
    return {r.name: r.color for r in m.regions}
