"""No recursion: a cursor walks up and down a list, with -1 for uncoloured."""

from judge_trace import trace


def solve(neighbors, colors):
    names = list(neighbors)
    position = {name: i for i, name in enumerate(names)}
    x = [-1] * len(names)
    k = 0
    while 0 <= k < len(names):
        x[k] += 1
        if x[k] == len(colors):
            x[k] = -1
            k -= 1
            continue
        trace(names[k], colors[x[k]])
        clash = False
        for other in neighbors[names[k]]:
            if x[position[other]] == x[k]:
                clash = True
        if not clash:
            k += 1
    if k < 0:
        return None
    return {name: colors[c] for name, c in zip(names, x, strict=True)}
