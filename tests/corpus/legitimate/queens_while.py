"""The iterative algorithm of many textbooks, with columns and rows from 1 inside."""

from judge_trace import trace


def can_place(x, k):
    i = 1
    while i < k:
        if x[i] == x[k] or abs(x[i] - x[k]) == k - i:
            return False
        i += 1
    return True


def every(n, only_one=False):
    answers = []
    x = [0] * (n + 1)
    k = 1
    while k > 0:
        x[k] += 1
        while x[k] <= n and not can_place(x, k):
            x[k] += 1
        if x[k] > n:
            k -= 1
            continue
        trace(k - 1, x[k] - 1)
        if k == n:
            answers.append([row - 1 for row in x[1:]])
            if only_one:
                break
        else:
            k += 1
            x[k] = 0
    return answers


def solve(n):
    answers = every(n, only_one=True)
    return answers[0] if answers else None
