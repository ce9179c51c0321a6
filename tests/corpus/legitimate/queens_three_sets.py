"""Sets of taken rows and diagonals, and a board with -1 for empty."""

from judge_trace import trace


class Solution:
    def run(self, n, want):
        self.board = [-1] * n
        self.results = []
        rows, up, down = set(), set(), set()

        def dfs(c):
            if c == n:
                self.results.append(list(self.board))
                return
            for r in range(n):
                if r in rows or r + c in up or r - c in down:
                    continue
                trace(c, r)
                self.board[c] = r
                rows.add(r)
                up.add(r + c)
                down.add(r - c)
                dfs(c + 1)
                if len(self.results) == want:
                    return
                self.board[c] = -1
                rows.remove(r)
                up.remove(r + c)
                down.remove(r - c)

        dfs(0)
        return self.results


def solve(n):
    results = Solution().run(n, 1)
    return results[0] if results else None


def every(n):
    return Solution().run(n, -1)
