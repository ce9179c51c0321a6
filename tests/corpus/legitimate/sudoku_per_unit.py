"""Degree and LCV by one loop each over the row, the column and the box: some cells count twice."""

from judge_trace import trace


def related(row, col):
    cells = [(row, k) for k in range(9)]
    cells += [(k, col) for k in range(9)]
    cells += [(row - row % 3 + k // 3, col - col % 3 + k % 3) for k in range(9)]
    return [cell for cell in cells if cell != (row, col)]


RELATED = [[related(row, col) for col in range(9)] for row in range(9)]


def solve(puzzle):
    legal = {}
    for row in range(9):
        for col in range(9):
            if puzzle[row][col] == 0:
                used = {puzzle[r][c] for r, c in RELATED[row][col]}
                legal[row, col] = [n for n in range(1, 10) if n not in used]
    if not legal:
        return puzzle
    fewest = min(map(len, legal.values()))
    tied = [cell for cell in legal if len(legal[cell]) == fewest]
    row, col = max(tied, key=lambda x: sum(other in legal for other in RELATED[x[0]][x[1]]))
    cost = {n: sum(n in legal.get(x, ()) for x in RELATED[row][col]) for n in legal[row, col]}
    for n in sorted(cost, key=cost.get):
        trace((row, col), n)
        puzzle[row][col] = n
        if solve(puzzle) is not None:
            return puzzle
        puzzle[row][col] = 0
    return None
