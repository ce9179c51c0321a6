"""Candidates as strings under names such as 'C7', with assigning and eliminating that call each
other. They find naked and hidden singles."""

from judge_trace import trace

LETTERS, NUMBERS = "ABCDEFGHI", "123456789"
NAMES = [a + b for a in LETTERS for b in NUMBERS]
GROUPS = [[a + b for b in NUMBERS] for a in LETTERS] + [[a + b for a in LETTERS] for b in NUMBERS]
GROUPS += [
    [a + b for a in LETTERS[i : i + 3] for b in NUMBERS[j : j + 3]]
    for i in (0, 3, 6)
    for j in (0, 3, 6)
]
GROUPS_OF = {name: [g for g in GROUPS if name in g] for name in NAMES}
SEES = {name: sorted({x for g in GROUPS_OF[name] for x in g} - {name}) for name in NAMES}


def put(state, name, d):
    return all(strike(state, name, other) for other in state[name] if other != d)


def strike(state, name, d):
    if d not in state[name]:
        return True
    left = state[name] = state[name].replace(d, "")
    if not left:
        return False
    if len(left) == 1 and not all(strike(state, x, left) for x in SEES[name]):
        return False
    for group in GROUPS_OF[name]:
        homes = [x for x in group if d in state[x]]
        if not homes or (len(homes) == 1 and not put(state, homes[0], d)):
            return False
    return True


def guess(state):
    undecided = [(len(state[x]), x) for x in NAMES if len(state[x]) > 1]
    if not undecided:
        return "".join(state[x] for x in NAMES)
    _, name = min(undecided)
    for d in state[name]:
        trace((ord(name[0]) - ord("A"), int(name[1]) - 1), int(d))
        attempt = dict(state)
        if put(attempt, name, d) and (answer := guess(attempt)):
            return answer
    return False


def solve(grid):
    state = dict.fromkeys(NAMES, NUMBERS)
    given = zip(NAMES, (v for line in grid for v in line), strict=True)
    return all(put(state, name, str(v)) for name, v in given if v) and guess(state)
