class Cell:
    def __init__(self, r, c, value):
        self.r = r
        self.c = c
        self.value = value
        self.marks = set() if value else set(range(1, 10))


class Board:
    def __init__(self, rows):
        self.cells = [[Cell(r, c, rows[r][c]) for c in range(9)] for r in range(9)]
        self.moves = []
        for line in self.cells:
            for cell in line:
                if cell.value:
                    for p in self.peers(cell):
                        p.marks.discard(cell.value)

    def peers(self, cell):
        top, left = cell.r - cell.r % 3, cell.c - cell.c % 3
        for i in range(9):
            for p in (self.cells[cell.r][i], self.cells[i][cell.c],
                      self.cells[top + i // 3][left + i % 3]):
                if p is not cell:
                    yield p

    def make_move(self, cell, digit):
        cell.value = digit
        erased = []
        for p in self.peers(cell):
            if p.value == 0 and digit in p.marks:
                p.marks.remove(digit)
                erased.append(p)
        self.moves.append((cell, erased))
        return all(p.marks for p in erased)

    def undo_move(self):
        cell, erased = self.moves.pop()
        for p in erased:
            p.marks.add(cell.value)
        cell.value = 0

    def most_constrained(self):
        blanks = [x for line in self.cells for x in line if x.value == 0]
        return min(blanks, key=lambda x: len(x.marks)) if blanks else None

    def __str__(self):
        return "\n".join("".join(str(x.value or ".") for x in line) for line in self.cells)


class Solver:
    def __init__(self, board):
        self.board = board
        self.guesses = 0

    def solve(self):
        cell = self.board.most_constrained()
        if cell is None:
            return True
        for digit in sorted(cell.marks):
            self.guesses += 1
            if self.board.make_move(cell, digit):
                if self.solve():
                    return True
            self.board.undo_move()
        return False


def solve(grid):
    board = Board(grid)
    if Solver(board).solve():
        print(board)
        return [[x.value for x in line] for line in board.cells]
    print("unsolvable")
    return None
