class Colorer:
    def __init__(self, neighbors, colors):
        self.neighbors = neighbors
        self.domains = {region: list(colors) for region in neighbors}
        self.assignment = {}

    def revise(self, region, other):
        """Remove each colour of `region` that leaves `other` none. Return whether any went."""
        raise NotImplementedError

    def select(self):
        """Return an unassigned region with the fewest colours left."""
        raise NotImplementedError

    def prune(self, region):
        """Check forward from a region that was just coloured. Return False at a dead end."""
        raise NotImplementedError

    def search(self):
        """Complete `self.assignment`, using the methods above. Return whether you could."""
        raise NotImplementedError
