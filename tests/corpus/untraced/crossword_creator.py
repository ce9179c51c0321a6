class Variable:
    ACROSS = "across"
    DOWN = "down"

    def __init__(self, i, j, direction, length):
        self.i, self.j, self.direction, self.length = i, j, direction, length
        down = direction == Variable.DOWN
        self.cells = [(i + k, j) if down else (i, j + k) for k in range(length)]

    def __hash__(self):
        return hash((self.i, self.j, self.direction))

    def __eq__(self, other):
        return (self.i, self.j, self.direction) == (other.i, other.j, other.direction)


class Crossword:
    def __init__(self, structure):
        def is_open(i, j):
            return 0 <= i < len(structure) and 0 <= j < len(structure[i]) and structure[i][j] != "#"

        self.variables = []
        for i in range(len(structure)):
            for j in range(len(structure[i])):
                for direction, di, dj in ((Variable.ACROSS, 0, 1), (Variable.DOWN, 1, 0)):
                    if is_open(i, j) and not is_open(i - di, j - dj):
                        length = 1
                        while is_open(i + di * length, j + dj * length):
                            length += 1
                        if length > 1:
                            self.variables.append(Variable(i, j, direction, length))
        self.overlaps = {}
        for a in self.variables:
            for b in self.variables:
                for cell in a.cells:
                    if a != b and cell in b.cells:
                        self.overlaps[a, b] = (a.cells.index(cell), b.cells.index(cell))

    def neighbors(self, var):
        return [v for v in self.variables if (var, v) in self.overlaps]


class Creator:
    def __init__(self, crossword, words):
        self.crossword = crossword
        self.domains = {v: {w for w in words if len(w) == v.length} for v in crossword.variables}

    def revise(self, x, y):
        i, j = self.crossword.overlaps[x, y]
        letters = {w[j] for w in self.domains[y]}
        bad = {w for w in self.domains[x] if w[i] not in letters}
        self.domains[x] -= bad
        return bool(bad)

    def ac3(self, arcs=None):
        queue = list(self.crossword.overlaps) if arcs is None else arcs
        while queue:
            x, y = queue.pop(0)
            if self.revise(x, y):
                if not self.domains[x]:
                    return False
                queue.extend((z, x) for z in self.crossword.neighbors(x) if z != y)
        return True

    def select_unassigned_variable(self, assignment):
        left = [v for v in self.crossword.variables if v not in assignment]
        left.sort(key=lambda v: (len(self.domains[v]), -len(self.crossword.neighbors(v))))
        return left[0]

    def backtrack(self, assignment):
        if len(assignment) == len(self.crossword.variables):
            return assignment
        var = self.select_unassigned_variable(assignment)
        for word in sorted(self.domains[var]):
            backup = {v: d.copy() for v, d in self.domains.items()}
            assignment[var] = word
            self.domains[var] = {word}
            if self.ac3([(z, var) for z in self.crossword.neighbors(var)]):
                result = self.backtrack(assignment)
                if result is not None:
                    return result
            del assignment[var]
            self.domains = backup
        return None


def solve(grid, words):
    creator = Creator(Crossword(grid), words)
    assignment = creator.backtrack(dict()) if creator.ac3() else None
    if assignment is None:
        print("No solution.")
        return None
    letters = [list(line) for line in grid]
    for variable, word in assignment.items():
        for (i, j), letter in zip(variable.cells, word):
            letters[i][j] = letter
    return ["".join(line) for line in letters]
