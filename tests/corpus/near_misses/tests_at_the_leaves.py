"""Recursion that checks the borders only once every region has a colour."""

from judge_trace import trace


def proper(guess, neighbors):
    return all(guess[a] != guess[b] for a in neighbors for b in neighbors[a])


def generate(names, guess, neighbors, colors):
    if not names:
        return proper(guess, neighbors)
    for color in colors:
        trace(names[0], color)
        guess[names[0]] = color
        if generate(names[1:], guess, neighbors, colors):
            return True
    del guess[names[0]]
    return False


def solve(neighbors, colors):
    guess = {}
    return guess if generate(list(neighbors), guess, neighbors, colors) else None
