class Found(Exception):
    pass


class Futoshiki:
    def __init__(self, grid, signs):
        self.n = len(grid)
        self.board = [x for row in grid for x in row]
        self.less = [(a[0] * self.n + a[1], b[0] * self.n + b[1]) for a, b in signs]

    def latin_domain(self, k):
        r, c = divmod(k, self.n)
        taken = self.board[r * self.n:(r + 1) * self.n] + self.board[c::self.n]
        return [d for d in range(1, self.n + 1) if d not in taken]

    def signs_hold(self):
        for a, b in self.less:
            if self.board[a] != 0 and self.board[b] != 0 and self.board[a] >= self.board[b]:
                return False
        return True

    def search(self):
        empties = [k for k in range(self.n ** 2) if self.board[k] == 0]
        if len(empties) == 0:
            raise Found()
        sizes = [len(self.latin_domain(k)) for k in empties]
        k = empties[sizes.index(min(sizes))]
        for d in self.latin_domain(k):
            self.board[k] = d
            if self.signs_hold():
                self.search()
        self.board[k] = 0


def solve(grid, signs):
    puzzle = Futoshiki(grid, signs)
    try:
        if puzzle.signs_hold():
            puzzle.search()
    except Found:
        n = puzzle.n
        return [puzzle.board[i * n:i * n + n] for i in range(n)]
    return None
