"""A mask of used digits for each row, column and box. Fills the grid and returns nothing."""

from judge_trace import trace


def solve(board):
    row, col, box = [0] * 9, [0] * 9, [0] * 9
    todo = []

    def flip(r, c, bit):
        row[r] ^= bit
        col[c] ^= bit
        box[r // 3 * 3 + c // 3] ^= bit

    def free(r, c):
        return ~(row[r] | col[c] | box[r // 3 * 3 + c // 3]) & 0x1FF

    def dfs(k):
        if k == len(todo):
            return True
        m = min(range(k, len(todo)), key=lambda i: bin(free(*todo[i])).count("1"))
        todo[k], todo[m] = todo[m], todo[k]
        r, c = todo[k]
        mask = free(r, c)
        while mask:
            bit = mask & -mask
            mask ^= bit
            trace((r, c), bit.bit_length())
            board[r][c] = bit.bit_length()
            flip(r, c, bit)
            if dfs(k + 1):
                return True
            flip(r, c, bit)
        board[r][c] = 0
        return False

    for r in range(9):
        for c in range(9):
            if board[r][c]:
                flip(r, c, 1 << board[r][c] - 1)
            else:
                todo.append((r, c))
    dfs(0)
