"""Bit masks, with the rows so far in a tuple."""

from judge_trace import trace


def every(n):
    full = (1 << n) - 1

    def walk(placed, rows, left, right):
        if rows == full:
            yield placed
        free = full & ~(rows | left | right)
        while free:
            bit = free & -free
            free ^= bit
            row = bit.bit_length() - 1
            trace(len(placed), row)
            yield from walk((*placed, row), rows | bit, (left | bit) << 1, (right | bit) >> 1)

    return walk((), 0, 0, 0)


def solve(n):
    return next(every(n), None)
