"""Classes for the puzzle, its variables and the filler. Arc consistency at every step."""

import copy
from collections import deque

from judge_trace import trace


class Variable:
    ACROSS, DOWN = "across", "down"

    def __init__(self, i, j, direction, length):
        self.i, self.j, self.direction, self.length = i, j, direction, length
        down = direction == Variable.DOWN
        self.cells = [(i + k * down, j + k * (not down)) for k in range(length)]

    def __hash__(self):
        return hash((self.i, self.j, self.direction == Variable.DOWN))

    def __eq__(self, other):
        return self.cells == other.cells


class Puzzle:
    def __init__(self, grid):
        self.height, self.width = len(grid), len(grid[0])
        self.variables = set()
        for i in range(self.height):
            for j in range(self.width):
                if j == 0 or grid[i][j - 1] == "#":
                    self.add(i, j, Variable.ACROSS, grid[i][j:])
                if i == 0 or grid[i - 1][j] == "#":
                    self.add(i, j, Variable.DOWN, "".join(row[j] for row in grid[i:]))
        self.overlaps = {}
        for x in self.variables:
            for y in self.variables - {x}:
                for cell in set(x.cells) & set(y.cells):
                    self.overlaps[x, y] = x.cells.index(cell), y.cells.index(cell)

    def add(self, i, j, direction, ahead):
        length = len(ahead.split("#")[0])
        if length > 1:
            self.variables.add(Variable(i, j, direction, length))

    def neighbors(self, var):
        return {y for x, y in self.overlaps if x == var}


class Creator:
    def __init__(self, puzzle, words):
        self.puzzle = puzzle
        self.domains = {v: {w for w in words if len(w) == v.length} for v in puzzle.variables}

    def revise(self, x, y):
        i, j = self.puzzle.overlaps[x, y]
        revised = False
        for word in copy.copy(self.domains[x]):
            if not any(word[i] == other[j] for other in self.domains[y]):
                self.domains[x].remove(word)
                revised = True
        return revised

    def ac3(self, arcs):
        queue = deque(arcs)
        while queue:
            x, y = queue.popleft()
            if self.revise(x, y):
                if not self.domains[x]:
                    return False
                queue.extend((z, x) for z in self.puzzle.neighbors(x) - {y})
        return True

    def order_domain_values(self, var, assignment):
        eliminated = dict.fromkeys(self.domains[var], 0)
        for neighbor in self.puzzle.neighbors(var) - assignment.keys():
            i, j = self.puzzle.overlaps[var, neighbor]
            for word in eliminated:
                eliminated[word] += len([w for w in self.domains[neighbor] if w[j] != word[i]])
        return sorted(eliminated, key=eliminated.get)

    def select_unassigned_variable(self, assignment):
        waiting = list(self.puzzle.variables - assignment.keys())
        waiting.sort(key=lambda v: (len(self.domains[v]), -len(self.puzzle.neighbors(v))))
        return waiting[0]

    def backtrack(self, assignment):
        if len(assignment) == len(self.puzzle.variables):
            return assignment
        var = self.select_unassigned_variable(assignment)
        for word in self.order_domain_values(var, assignment):
            trace((var.i, var.j, var.direction), word)
            saved = {v: set(words) for v, words in self.domains.items()}
            assignment[var] = word
            self.domains[var] = {word}
            if self.ac3((y, var) for y in self.puzzle.neighbors(var)):
                result = self.backtrack(assignment)
                if result is not None:
                    return result
            del assignment[var]
            self.domains = saved
        return None


def solve(grid, words):
    creator = Creator(Puzzle(grid), words)
    assignment = creator.backtrack({}) if creator.ac3(creator.puzzle.overlaps) else None
    if assignment is None:
        return None
    letters = [list(row) for row in grid]
    for var, word in assignment.items():
        for k, (i, j) in enumerate(var.cells):
            letters[i][j] = word[k]
    return letters
