count = 0


def printBoard(board):
    for line in board:
        print(" ".join(line))
    print()


def isSafe(board, row, col, n):
    for j in range(col):
        if board[row][j] == "Q":
            return False
    i, j = row, col
    while i >= 0 and j >= 0:
        if board[i][j] == "Q":
            return False
        i -= 1
        j -= 1
    i, j = row, col
    while i < n and j >= 0:
        if board[i][j] == "Q":
            return False
        i += 1
        j -= 1
    return True


def place(board, col, n, solutions):
    global count
    if col >= n:
        count += 1
        solutions.append(["".join(line) for line in board])
        return
    for row in range(n):
        if isSafe(board, row, col, n):
            board[row][col] = "Q"
            place(board, col + 1, n, solutions)
            board[row][col] = "."


def solve(n):
    board = [["." for _ in range(n)] for _ in range(n)]
    solutions = []
    place(board, 0, n, solutions)
    answers = []
    for s in solutions:
        rows = [0] * n
        for r, line in enumerate(s):
            rows[line.index("Q")] = r
        answers.append(rows)
    if solutions:
        printBoard(solutions[0])
    return answers
