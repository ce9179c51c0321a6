"""Makes a Colorer in the state that a task describes, and calls one method of it."""

from colorer import Colorer


def colorer_in(neighbors, colors, assignment, remaining):
    colorer = Colorer(neighbors, colors)
    colorer.assignment, colorer.domains = assignment, remaining
    return colorer


def select(neighbors, colors, assignment, remaining):
    return colorer_in(neighbors, colors, assignment, remaining).select()


def prune(neighbors, colors, assignment, remaining, variable):
    colorer = colorer_in(neighbors, colors, assignment, remaining)
    return colorer.domains if colorer.prune(variable) else None


def search(neighbors, colors):
    colorer = Colorer(neighbors, colors)
    return colorer.assignment if colorer.search() else None
