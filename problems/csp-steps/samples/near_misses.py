"""Each function colours the map rightly, and each has one slip in its idea."""

from judge_trace import trace


class Painter:
    def __init__(self, neighbors, colors):
        self.neighbors = neighbors
        self.colors = colors
        self.domains = {region: list(colors) for region in neighbors}
        self.paint = {}

    def legal(self, region):
        used = {self.paint.get(other) for other in self.neighbors[region]}
        return [color for color in self.colors if color not in used]

    def pick(self, waiting):
        return waiting[0]

    def order(self, region):
        return self.legal(region)

    def promising(self, region):
        return True

    def run(self):
        waiting = [region for region in self.neighbors if region not in self.paint]
        if not waiting:
            return self.paint
        region = self.pick(waiting)
        for color in self.order(region):
            trace(region, color)
            self.paint[region] = color
            if self.promising(region) and self.run():
                return self.paint
            del self.paint[region]
        return None


class Alphabetical(Painter):
    def pick(self, waiting):
        return min(waiting)


class Forward(Painter):
    def check(self, region):
        return all(self.legal(other) for other in self.neighbors[region] if other not in self.paint)

    def promising(self, region):
        self.check(region)
        return True


class Arcs(Forward):
    def promising(self, region):
        return self.check(region)


class FewestColors(Painter):
    def pick(self, waiting):
        return min(waiting, key=lambda region: len(self.domains[region]))


class Degree(Painter):
    def pick(self, waiting):
        return min(waiting, key=lambda region: len(self.neighbors[region]))


class LeastConstraining(Painter):
    def order(self, region):
        around = [self.legal(other) for other in self.neighbors[region] if other not in self.paint]
        return sorted(self.legal(region), key=lambda c: sum(c in d for d in around), reverse=True)


def plain(neighbors, colors):
    return Alphabetical(neighbors, colors).run()


def forward(neighbors, colors):
    return Forward(neighbors, colors).run()


def arcs(neighbors, colors):
    return Arcs(neighbors, colors).run()


def mrv(neighbors, colors):
    return FewestColors(neighbors, colors).run()


def degree(neighbors, colors):
    return Degree(neighbors, colors).run()


def lcv(neighbors, colors):
    return LeastConstraining(neighbors, colors).run()
