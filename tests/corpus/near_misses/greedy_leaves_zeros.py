"""Never goes back: a region with no colour left stays at 0."""

from judge_trace import trace


def solve(neighbors, colors):
    color_of = dict.fromkeys(neighbors, 0)
    for district in neighbors:
        for color in colors:
            trace(district, color)
            if all(color_of[n] != color for n in neighbors[district]):
                color_of[district] = color
                break
    return color_of
