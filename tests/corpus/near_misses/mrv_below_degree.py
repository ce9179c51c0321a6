"""Degree is ranked above the number of colours left."""

import heapq

from judge_trace import trace

assigned = {}


def choices(state, borders, colors):
    return [c for c in colors if all(assigned.get(b) != c for b in borders[state])]


def next_state(borders, colors):
    heap = []
    for state in borders:
        if state not in assigned:
            heapq.heappush(
                heap, (-len(borders[state]), len(choices(state, borders, colors)), state)
            )
    return heap[0][-1]


def run(borders, colors):
    if len(assigned) == len(borders):
        return True
    state = next_state(borders, colors)
    for c in choices(state, borders, colors):
        assigned[state] = c
        trace(state, c)
        alive = all(choices(b, borders, colors) for b in borders[state] if b not in assigned)
        if alive and run(borders, colors):
            return True
        del assigned[state]
    return False


def solve(borders, colors):
    assigned.clear()
    return assigned if run(borders, colors) else None
