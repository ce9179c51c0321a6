import copy


def get_neighbors(row, col):
    result = set()
    for k in range(9):
        result.add((row, k))
        result.add((k, col))
        result.add((3 * (row // 3) + k // 3, 3 * (col // 3) + k % 3))
    result.remove((row, col))
    return result


def is_valid(board, row, col, num):
    for (r, c) in get_neighbors(row, col):
        if board[r][c] == num:
            return False
    return True


def count_remaining(board, row, col):
    seen = set(board[row])
    for r in range(9):
        seen.add(board[r][col])
    seen.discard(0)
    return 9 - len(seen)


def find_mrv(board):
    best = (-1, -1)
    fewest = 10
    for row in range(9):
        for col in range(9):
            if board[row][col] == 0:
                n = count_remaining(board, row, col)
                if n < fewest:
                    fewest = n
                    best = (row, col)
    return best


def helper(board, stats):
    row, col = find_mrv(board)
    if row == -1:
        stats["solution"] = copy.deepcopy(board)
        return
    for num in range(1, 10):
        if stats["solution"] is None and is_valid(board, row, col, num):
            board[row][col] = num
            stats["steps"] += 1
            helper(board, stats)
            board[row][col] = 0


def solve(grid):
    stats = {"steps": 0, "solution": None}
    helper(copy.deepcopy(grid), stats)
    print("Steps: {}".format(stats["steps"]))
    return stats["solution"]
