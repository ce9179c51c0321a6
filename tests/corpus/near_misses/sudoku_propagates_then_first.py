"""Propagates naked and hidden singles well, and then guesses in the first open cell."""

from judge_trace import trace

UNITS = [range(9 * k, 9 * k + 9) for k in range(9)] + [range(k, 81, 9) for k in range(9)]
UNITS += [[k // 3 * 27 + k % 3 * 3 + i // 3 * 9 + i % 3 for i in range(9)] for k in range(9)]


def reduce(m):
    old = None
    while old != m:
        old = m[:]
        for unit in UNITS:
            done = [m[i] for i in unit if m[i] & m[i] - 1 == 0]
            if len(set(done)) < len(done) or 0 in done:
                return False
            once = twice = 0
            for i in unit:
                twice |= once & m[i]
                once |= m[i]
            for i in unit:
                if m[i] & m[i] - 1:
                    m[i] = (m[i] & ~twice or m[i]) & ~sum(done)
    return True


def search(m):
    if not reduce(m):
        return None
    i = next((i for i in range(81) if m[i] & m[i] - 1), None)
    if i is None:
        return [bit.bit_length() for bit in m]
    for d in range(1, 10):
        if m[i] >> d - 1 & 1:
            trace(divmod(i, 9), d)
            if found := search([*m[:i], 1 << d - 1, *m[i + 1 :]]):
                return found
    return None


def solve(grid):
    return search([1 << v - 1 if v else 511 for row in grid for v in row])
