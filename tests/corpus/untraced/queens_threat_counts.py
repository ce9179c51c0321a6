class NQueens:
    """Keeps, for each square, how many queens attack it."""

    def __init__(self, size):
        self.size = size
        self.threats = [[0] * size for _ in range(size)]
        self.queens = [-1] * size
        self.nodes = 0

    def update(self, col, row, delta):
        for c in range(self.size):
            if c == col:
                continue
            d = abs(c - col)
            for r in (row - d, row, row + d):
                if 0 <= r < self.size:
                    self.threats[c][r] += delta

    def safe_rows(self, col):
        return [r for r in range(self.size) if self.threats[col][r] == 0]

    def mrv(self):
        best_col, best = None, 0
        for col in range(self.size):
            if self.queens[col] == -1:
                left = len(self.safe_rows(col))
                if left > best:
                    best_col, best = col, left
        return best_col

    def forward_check(self):
        for col in range(self.size):
            if self.queens[col] == -1 and not self.safe_rows(col):
                return False
        return True

    def search(self):
        self.nodes += 1
        if -1 not in self.queens:
            return True
        col = self.mrv()
        for row in self.safe_rows(col):
            self.queens[col] = row
            self.update(col, row, +1)
            if self.forward_check() and self.search():
                return True
            self.update(col, row, -1)
            self.queens[col] = -1
        return False


def solve(n):
    game = NQueens(n)
    return game.queens if game.search() else None
