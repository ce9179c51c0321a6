class Colorer:
    def __init__(self, neighbors, colors):
        self.neighbors = neighbors
        self.domains = {region: list(colors) for region in neighbors}
        self.assignment = {}

    def revise(self, region, other):
        before = self.domains[region]
        self.domains[region] = [color for color in before if set(self.domains[other]) - {color}]
        return self.domains[region] != before

    def select(self):
        unassigned = [region for region in self.neighbors if region not in self.assignment]
        return min(unassigned, key=lambda region: len(self.domains[region]))

    def prune(self, region):
        for neighbor in self.neighbors[region]:
            if neighbor not in self.assignment:
                self.revise(neighbor, region)
        return all(self.domains.values())

    def search(self):
        if len(self.assignment) == len(self.neighbors):
            return True
        region, before = self.select(), self.domains
        for color in before[region]:
            self.assignment[region] = color
            self.domains = {**before, region: [color]}
            if self.prune(region) and self.search():
                return True
            del self.assignment[region]
        self.domains = before
        return False
