"""Takes a cell with at most one digit if there is one, and otherwise just the first blank."""

from judge_trace import trace


def fits(s, p):
    r, c = p // 9, p % 9
    top = 27 * (r // 3) + 3 * (c // 3)
    seen = (
        s[9 * r : 9 * r + 9]
        + s[c::9]
        + s[top : top + 3]
        + s[top + 9 : top + 12]
        + s[top + 18 : top + 21]
    )
    return [d for d in "123456789" if d not in seen]


def run(s):
    if "0" not in s:
        return s
    p = next((p for p in range(81) if s[p] == "0" and len(fits(s, p)) < 2), s.index("0"))
    for d in fits(s, p):
        trace(divmod(p, 9), int(d))
        if done := run(s[:p] + d + s[p + 1 :]):
            return done
    return None


def solve(grid):
    return run("".join(str(v) for row in grid for v in row))
