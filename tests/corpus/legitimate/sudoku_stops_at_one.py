"""Its search for the fewest candidates ends at the first cell with one or none."""

from judge_trace import trace


class Sudoku:
    def __init__(self, board):
        self.board = board

    def candidates(self, i, j):
        used = set(self.board[i])
        for k in range(9):
            used.add(self.board[k][j])
            used.add(self.board[i // 3 * 3 + k // 3][j // 3 * 3 + k % 3])
        return [n for n in range(1, 10) if n not in used]

    def select(self):
        best, fewest = None, 10
        for i in range(9):
            for j in range(9):
                if self.board[i][j] == 0 and (count := len(self.candidates(i, j))) < fewest:
                    best, fewest = (i, j), count
                    if count <= 1:
                        return best
        return best

    def backtrack(self):
        cell = self.select()
        if cell is None:
            return True
        i, j = cell
        for n in self.candidates(i, j):
            trace((i, j), n)
            self.board[i][j] = n
            if self.backtrack():
                return True
            self.board[i][j] = 0
        return False


def solve(grid):
    return grid if Sudoku(grid).backtrack() else None
