def colors_left(map, state, domain, region):
    return [color for color in domain if all(state[other] != color for other in map[region])]


def search(map, state, domain, forward=False, mrv=False):
    uncolored = [region for region in map if state[region] == 0]
    if not uncolored:
        return True
    if mrv:
        uncolored.sort(key=lambda region: len(colors_left(map, state, domain, region)))
    region, *others = uncolored
    for color in colors_left(map, state, domain, region):
        state[region] = color
        dead_end = forward and not all(colors_left(map, state, domain, each) for each in others)
        if not dead_end and search(map, state, domain, forward, mrv):
            return True
        state[region] = 0
    return False


def backtrack(map, state, domain):
    print(state if search(map, state, domain) else "no solution")


def backtrack_fc(map, state, domain):
    print(state if search(map, state, domain, forward=True) else "no solution")


def backtrack_mrv(map, state, domain):
    print(state if search(map, state, domain, forward=True, mrv=True) else "no solution")
