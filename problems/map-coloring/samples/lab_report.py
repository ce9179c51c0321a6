"""Lab 2: colouring the districts with backtracking, MRV, LCV and AC3."""

import copy

from judge_trace import trace


def can_use(neighbors, result, region, color):
    return all(result[other] != color for other in neighbors[region])


def backtracking(neighbors, colors):
    result = dict.fromkeys(neighbors, 0)
    fill(neighbors, colors, result, list(neighbors))
    return result


def fill(neighbors, colors, result, todo):
    if not todo:
        return
    for color in colors:
        if can_use(neighbors, result, todo[0], color):
            trace(todo[0], color)
            result[todo[0]] = color
            fill(neighbors, colors, result, todo[1:])
            return


def MRV(domains, result):
    """All the regions with the fewest colours left."""
    todo = [region for region in domains if region not in result]
    fewest = min(len(domains[region]) for region in todo)
    return [region for region in todo if len(domains[region]) == fewest]


def LCV(domains, result, region):
    """The colour that has been used least so far constrains least."""
    used = list(result.values())
    return sorted(domains[region], key=used.count)


def forward_check(neighbors, domains, result, region, color):
    for other in neighbors[region]:
        if other not in result and color in domains[other]:
            domains[other].remove(color)
            if not domains[other]:
                return False
    return True


def AC3(neighbors, domains):
    """Every region must have a colour that each neighbour can live with."""
    for region in neighbors:
        for other in neighbors[region]:
            if not domains[region] or not domains[other]:
                return False
    return True


def search(neighbors, domains, result, use_ac3):
    if len(result) == len(neighbors):
        return result
    for region in MRV(domains, result):
        for color in LCV(domains, result, region):
            trace(region, color)
            new_domains = copy.deepcopy(domains)
            new_result = dict(result)
            new_result[region] = color
            if not forward_check(neighbors, new_domains, new_result, region, color):
                continue
            if use_ac3 and not AC3(neighbors, new_domains):
                continue
            found = search(neighbors, new_domains, new_result, use_ac3)
            if found:
                return found
    return None


def heuristics(neighbors, colors):
    return search(neighbors, {region: list(colors) for region in neighbors}, {}, False)


def ac3(neighbors, colors):
    return search(neighbors, {region: list(colors) for region in neighbors}, {}, True)
