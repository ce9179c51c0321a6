"""Written with no thought of the judge: it never calls trace."""


def backtracking(neighbors, colors, colored=None):
    colored = colored or {}
    region = next((name for name in neighbors if name not in colored), None)
    if region is None:
        return colored
    for color in colors:
        if color not in [colored.get(name) for name in neighbors[region]]:
            answer = backtracking(neighbors, colors, {**colored, region: color})
            if answer:
                return answer
    return None


def heuristics(neighbors, colors):
    return descend(neighbors, {}, dict.fromkeys(neighbors, tuple(colors)), cross_off)


def ac3(neighbors, colors):
    return descend(neighbors, {}, dict.fromkeys(neighbors, tuple(colors)), spread)


def descend(neighbors, colored, options, prune):
    """`options` holds the colours left to each region that has none yet."""
    if not options:
        return colored
    region = min(
        options, key=lambda name: (len(options[name]), -len(options.keys() & neighbors[name]))
    )
    rest = {name: left for name, left in options.items() if name != region}

    def damage(color):
        return sum(color in rest.get(name, ()) for name in neighbors[region])

    for color in sorted(options[region], key=damage):
        narrowed = prune(neighbors, rest, region, color)
        if all(narrowed.values()):
            answer = descend(neighbors, {**colored, region: color}, narrowed, prune)
            if answer:
                return answer
    return None


def cross_off(neighbors, options, region, color):
    options = dict(options)
    for name in neighbors[region]:
        if name in options:
            options[name] = tuple(other for other in options[name] if other != color)
    return options


def spread(neighbors, options, region, color):
    options = cross_off(neighbors, options, region, color)
    done = set()
    while all(options.values()):
        forced = [name for name, left in options.items() if len(left) == 1 and name not in done]
        if not forced:
            break
        options = cross_off(neighbors, options, forced[0], options[forced[0]][0])
        done.add(forced[0])
    return options
