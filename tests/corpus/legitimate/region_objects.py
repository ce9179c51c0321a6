"""Each region is an object that holds its own colour and domain."""

from dataclasses import dataclass, field

from judge_trace import trace


@dataclass(eq=False)
class Region:
    name: str
    domain: list
    color: str = ""
    touching: list = field(default_factory=list)

    def open_neighbours(self):
        return [r for r in self.touching if not r.color]


def colour_in(regions):
    waiting = [r for r in regions if not r.color]
    if not waiting:
        return True
    here = min(waiting, key=lambda r: (len(r.domain), -len(r.open_neighbours())))
    hits = {c: [r for r in here.open_neighbours() if c in r.domain] for c in here.domain}
    for c in sorted(hits, key=lambda c: len(hits[c])):
        trace(here.name, c)
        here.color = c
        for r in hits[c]:
            r.domain.remove(c)
        if all(r.domain for r in hits[c]) and colour_in(regions):
            return True
        for r in hits[c]:
            r.domain.append(c)
    here.color = ""
    return False


def solve(neighbors, colors):
    world = {name: Region(name, list(colors)) for name in neighbors}
    for name, others in neighbors.items():
        world[name].touching = [world[o] for o in others]
    if colour_in(list(world.values())):
        return {r.name: r.color for r in world.values()}
    return None
