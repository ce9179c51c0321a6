"""Map colouring: plain backtracking, then heuristics, then arc consistency."""

from collections import deque

from judge_trace import trace


def backtracking(neighbors, colors):
    regions = list(neighbors)
    assignment = {}

    def extend():
        if len(assignment) == len(regions):
            return True
        region = regions[len(assignment)]
        for color in colors:
            if all(assignment.get(other) != color for other in neighbors[region]):
                trace(region, color)
                assignment[region] = color
                if extend():
                    return True
                del assignment[region]
        return False

    return assignment if extend() else None


def heuristics(neighbors, colors):
    return Search(neighbors, colors, propagate=False).run()


def ac3(neighbors, colors):
    return Search(neighbors, colors, propagate=True).run()


class Search:
    def __init__(self, neighbors, colors, propagate):
        self.neighbors = neighbors
        self.propagate = propagate
        self.domains = {region: list(colors) for region in neighbors}
        self.assignment = {}

    def run(self):
        if len(self.assignment) == len(self.neighbors):
            return self.assignment
        region = self.choose_region()
        for color in self.order_colors(region):
            trace(region, color)
            self.assignment[region] = color
            removed = []
            if self.infer(region, color, removed) and self.run():
                return self.assignment
            for other, lost in removed:
                self.domains[other].append(lost)
            del self.assignment[region]
        return None

    def open_neighbors(self, region):
        return [other for other in self.neighbors[region] if other not in self.assignment]

    def choose_region(self):
        """Fewest colours left; among those, most uncoloured neighbours."""
        waiting = [region for region in self.neighbors if region not in self.assignment]
        fewest = min(len(self.domains[region]) for region in waiting)
        tied = [region for region in waiting if len(self.domains[region]) == fewest]
        return max(tied, key=lambda region: len(self.open_neighbors(region)))

    def order_colors(self, region):
        """First the colour that the fewest uncoloured neighbours could still take."""
        around = [self.domains[other] for other in self.open_neighbors(region)]
        return sorted(self.domains[region], key=lambda color: sum(color in d for d in around))

    def infer(self, region, color, removed):
        """Prune the neighbours' domains; False if one is left empty.

        On a map an arc loses its support only when its head is down to one colour, so
        AC-3's queue needs to hold just those regions.
        """
        queue = deque([(region, color)])
        while queue:
            head, taken = queue.popleft()
            for other in self.open_neighbors(head):
                domain = self.domains[other]
                if taken in domain:
                    domain.remove(taken)
                    removed.append((other, taken))
                    if not domain:
                        return False
                    if self.propagate and len(domain) == 1:
                        queue.append((other, domain[0]))
        return True
