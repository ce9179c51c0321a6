from copy import deepcopy

DEBUG = False


def log(*args):
    if DEBUG:
        print(*args)


def isComplete(assignment):
    return None not in assignment.values()


def selectVariable(assignment, domains, graph):
    unassigned = [s for s in graph if assignment[s] is None]
    smallest = min(len(domains[s]) for s in unassigned)
    tied = [s for s in unassigned if len(domains[s]) == smallest]
    tied.sort(key=lambda s: len(graph[s]), reverse=True)
    return tied[0]


def orderValues(state, assignment, domains, graph):
    # how many options do the neighbours keep?
    kept = {}
    for color in domains[state]:
        total = 0
        for n in graph[state]:
            if assignment[n] is None:
                total += len([c for c in domains[n] if c != color])
        kept[color] = total
    return sorted(kept, key=kept.get)


def forwardCheck(state, color, assignment, domains, graph):
    newDomains = deepcopy(domains)
    newDomains[state] = [color]
    for n in graph[state]:
        if assignment[n] is None and color in newDomains[n]:
            newDomains[n].remove(color)
            if newDomains[n] == []:
                return None
    return newDomains


def recursiveBacktracking(assignment, domains, graph, depth):
    if isComplete(assignment):
        return True, assignment
    state = selectVariable(assignment, domains, graph)
    for color in orderValues(state, assignment, domains, graph):
        log("  " * depth, state, color)
        attempt = deepcopy(assignment)
        attempt[state] = color
        newDomains = forwardCheck(state, color, attempt, domains, graph)
        if newDomains is None:
            continue
        found, result = recursiveBacktracking(attempt, newDomains, graph, depth + 1)
        if found:
            return True, result
    return False, None


def solve(neighbors, colors):
    start = dict.fromkeys(neighbors)
    found, result = recursiveBacktracking(start, {s: colors[:] for s in neighbors}, neighbors, 0)
    return result if found else None
