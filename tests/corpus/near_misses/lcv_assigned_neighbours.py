"""LCV counts clashes with assigned neighbours, which is 0 for every legal colour."""

from judge_trace import trace


def nconflicts(area, colour, world, marks):
    return sum(1 for other in world[area] if marks.get(other) == colour)


def attempt(areas, world, colours, marks):
    if not areas:
        return marks
    area = areas[0]
    for colour in sorted(colours, key=lambda c: nconflicts(area, c, world, marks)):
        if nconflicts(area, colour, world, marks):
            break
        trace(area, colour)
        marks[area] = colour
        if attempt(areas[1:], world, colours, marks) is not None:
            return marks
        del marks[area]
    return None


def solve(world, colours):
    return attempt(list(world), world, colours, {})
