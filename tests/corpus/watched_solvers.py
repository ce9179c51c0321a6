"""Sudoku and general solvers in several styles. Each traces what watching it should recover."""

SUDOKU_HELPERS = """
from judge_trace import trace

CELLS = [(r, c) for r in range(9) for c in range(9)]
PEERS = {
    (r, c): [(a, b) for a, b in CELLS if (a, b) != (r, c)
             and (a == r or b == c or (a // 3, b // 3) == (r // 3, c // 3))]
    for r, c in CELLS
}

def options(grid, r, c):
    taken = {grid[a][b] for a, b in PEERS[r, c]}
    return [d for d in range(1, 10) if d not in taken]

def blanks(grid):
    return [(r, c) for r, c in CELLS if not grid[r][c]]

def rows(flat):
    return [[int(d) for d in flat[i:i + 9]] for i in range(0, 81, 9)]
"""

SUDOKU = {
    "a grid filled in place": """
        def solve(grid):
            if not blanks(grid):
                return grid
            r, c = min(blanks(grid), key=lambda cell: len(options(grid, *cell)))
            for d in options(grid, r, c):
                trace((r, c), d)
                grid[r][c] = d
                if solve(grid):
                    return grid
                grid[r][c] = 0
    """,
    "a walk over every cell, the givens too": """
        def fill(grid, r, c):
            if c == 9:
                return r == 8 or fill(grid, r + 1, 0)
            if grid[r][c]:
                return fill(grid, r, c + 1)
            for d in options(grid, r, c):
                trace((r, c), d)
                grid[r][c] = d
                if fill(grid, r, c + 1):
                    return True
            grid[r][c] = 0

        def solve(grid):
            return grid if fill(grid, 0, 0) else None
    """,
    "a dict of the blank cells only": """
        def search(grid, chosen):
            todo = [cell for cell in blanks(grid) if cell not in chosen]
            if not todo:
                return [[grid[r][c] or chosen[r, c] for c in range(9)] for r in range(9)]
            for d in options(grid, *todo[0]):
                if all(chosen.get(peer) != d for peer in PEERS[todo[0]]):
                    trace(todo[0], d)
                    if found := search(grid, {**chosen, todo[0]: d}):
                        return found

        def solve(grid):
            return search(grid, {})
    """,
    "one string": """
        def search(text):
            i = text.find("0")
            if i < 0:
                return rows(text)
            for d in options(rows(text), i // 9, i % 9):
                trace(divmod(i, 9), d)
                if found := search(text[:i] + str(d) + text[i + 1:]):
                    return found

        def solve(grid):
            return search("".join(str(d) for row in grid for d in row))
    """,
    "bit masks, and a list of the blanks": """
        def solve(grid):
            todo, used = blanks(grid), [0] * 27
            def flip(r, c, bit):
                for unit in (r, 9 + c, 18 + r // 3 * 3 + c // 3):
                    used[unit] ^= bit
            for r, c in set(CELLS) - set(todo):
                flip(r, c, 1 << grid[r][c])
            def search(k):
                if k == len(todo):
                    return True
                r, c = todo[k]
                free = 1022 & ~(used[r] | used[9 + c] | used[18 + r // 3 * 3 + c // 3])
                while free:
                    bit = free & -free
                    free ^= bit
                    trace((r, c), bit.bit_length() - 1)
                    flip(r, c, bit)
                    if search(k + 1):
                        grid[r][c] = bit.bit_length() - 1
                        return True
                    flip(r, c, bit)
            return grid if search(0) else None
    """,
    "cell objects, and a cursor that moves both ways": """
        class Cell:
            def __init__(self, digit):
                self.digit = digit

        def solve(grid):
            board = [[Cell(d) for d in row] for row in grid]
            todo, k = blanks(grid), 0
            while 0 <= k < len(todo):
                cell = board[todo[k][0]][todo[k][1]]
                taken = {board[r][c].digit for r, c in PEERS[todo[k]]}
                cell.digit = next((d for d in range(cell.digit + 1, 10) if d not in taken), 0)
                if cell.digit:
                    trace(todo[k], cell.digit)
                k += 1 if cell.digit else -1
            return [[cell.digit for cell in row] for row in board]
    """,
    "a NumPy array": """
        import numpy as np

        def search(board):
            if board.all():
                return True
            r, c = np.argwhere(board == 0)[0]
            for board[r, c] in options(board.tolist(), r, c):
                trace((r, c), board[r, c])
                if search(board):
                    return True
            board[r, c] = 0

        def solve(grid):
            board = np.array(grid)
            return board.tolist() if search(board) else None
    """,
    "names of its own, with the givens assigned like any cell": """
        NAME = {(r, c): f"r{r}c{c}" for r, c in CELLS}

        def search(todo, domains, chosen):
            if not todo:
                return rows([chosen[NAME[cell]] for cell in CELLS])
            for d in domains[todo[0]]:
                if all(chosen.get(NAME[peer]) != d for peer in PEERS[todo[0]]):
                    trace(todo[0], d)
                    if found := search(todo[1:], domains, {**chosen, NAME[todo[0]]: d}):
                        return found

        def solve(grid):
            domains = {(r, c): [grid[r][c]] if grid[r][c] else options(grid, r, c)
                       for r, c in CELLS}
            return search(sorted(CELLS, key=lambda cell: len(domains[cell])), domains, {})
    """,
    "a stack of grids": """
        def solve(grid):
            stack = [(grid, None)]
            top = grid
            while stack:
                top, move = stack.pop()
                if move:
                    trace(*move)
                if not blanks(top):
                    return top
                r, c = blanks(top)[0]
                for d in options(top, r, c):
                    copy = [row[:] for row in top]
                    copy[r][c] = d
                    stack.append((copy, ((r, c), d)))
    """,
}

SUDOKU_CHOICES = {
    "singles written into the grid": """
        def settle(grid):
            changed = True
            while changed:
                changed = False
                for r, c in blanks(grid):
                    left = options(grid, r, c)
                    if not left:
                        return False
                    if len(left) == 1:
                        grid[r][c], changed = left[0], True
            return True

        def search(grid):
            if not blanks(grid):
                return grid
            i, j = min(blanks(grid), key=lambda cell: len(options(grid, *cell)))
            for d in options(grid, i, j):
                copy = [row[:] for row in grid]
                copy[i][j] = d
                if settle(copy):
                    trace((i, j), d)
                    if found := search(copy):
                        return found

        def solve(grid):
            return search(grid) if settle(grid) else None
    """,
    "strings of candidates, by names such as A1": """
        NAME = {(r, c): "ABCDEFGHI"[r] + str(c + 1) for r, c in CELLS}
        CELL = {name: cell for cell, name in NAME.items()}

        def put(left, box, d):
            left[box] = d
            for peer in map(NAME.get, PEERS[CELL[box]]):
                if d in left[peer]:
                    rest = left[peer] = left[peer].replace(d, "")
                    if not rest or (len(rest) == 1 and not put(left, peer, rest)):
                        return False
            return left

        def guess(left, box, d):
            trace(CELL[box], int(d))
            return put(dict(left), box, d)

        def search(left):
            if not left:
                return None
            unsolved = [(len(left[box]), box) for box in left if len(left[box]) > 1]
            if not unsolved:
                return rows(list(left.values()))
            _, box = min(unsolved)
            return next(filter(None, (search(guess(left, box, d)) for d in left[box])), None)

        def solve(grid):
            left = dict.fromkeys(CELL, "123456789")
            for r, c in CELLS:
                if left and grid[r][c]:
                    left = put(left, NAME[r, c], str(grid[r][c]))
            return search(left)
    """,
    "a grid of sets, pruned by forward checking": """
        def search(marks, todo):
            if not todo:
                return [[min(left) for left in row] for row in marks]
            cell = min(todo, key=lambda at: len(marks[at[0]][at[1]]))
            for d in sorted(marks[cell[0]][cell[1]]):
                pruned = [row[:] for row in marks]
                pruned[cell[0]][cell[1]] = {d}
                for r, c in PEERS[cell]:
                    pruned[r][c] = pruned[r][c] - {d}
                if all(map(all, pruned)):
                    trace(cell, d)
                    if found := search(pruned, [at for at in todo if at != cell]):
                        return found

        def solve(grid):
            marks = [[{grid[r][c]} - {0} or set(options(grid, r, c)) for c in range(9)]
                     for r in range(9)]
            return search(marks, blanks(grid))
    """,
}

GENERAL_HELPERS = """
from judge_trace import trace

def fits(chosen, constraints):
    return all(tuple(chosen[v] for v in scope) in allowed
               for scope, allowed in constraints if all(v in chosen for v in scope))
"""

GENERAL = {
    "a dict in an object": """
        class Solver:
            def __init__(self, domains, constraints):
                self.domains, self.constraints, self.chosen = domains, constraints, {}

            def search(self):
                for name in self.domains:
                    if name not in self.chosen:
                        for value in self.domains[name]:
                            self.chosen[name] = value
                            if fits(self.chosen, self.constraints):
                                trace(name, value)
                                if self.search():
                                    return True
                            del self.chosen[name]
                        return False
                return True

        def solve(domains, constraints):
            solver = Solver(domains, constraints)
            return solver.chosen if solver.search() else None
    """,
    "a list of values, in the order of the variables": """
        def solve(domains, constraints, values=()):
            names = list(domains)
            if not fits(dict(zip(names, values)), constraints):
                return None
            if len(values) == len(names):
                return dict(zip(names, values))
            for value in domains[names[len(values)]]:
                trace(names[len(values)], value)
                if found := solve(domains, constraints, [*values, value]):
                    return found
    """,
    "each value as its place in its domain": """
        def solve(domains, constraints, places=()):
            chosen = lambda: {v: domains[v][k] for v, k in zip(domains, places)}
            if not fits(chosen(), constraints):
                return None
            if len(places) == len(domains):
                return chosen()
            name = list(domains)[len(places)]
            for k in range(len(domains[name])):
                trace(name, domains[name][k])
                if found := solve(domains, constraints, (*places, k)):
                    return found
    """,
    "a list of pairs": """
        def solve(domains, constraints, pairs=()):
            todo = [name for name in domains if name not in dict(pairs)]
            if not todo:
                return dict(pairs)
            name = min(todo, key=lambda name: len(domains[name]))
            for value in domains[name]:
                if fits(dict([*pairs, (name, value)]), constraints):
                    trace(name, value)
                    if found := solve(domains, constraints, [*pairs, (name, value)]):
                        return found
    """,
}
