"""Permutes one list in place, so rows never clash."""

from judge_trace import trace


def every(n):
    perm = list(range(n))
    solutions = []

    def permute(k):
        if k == n:
            solutions.append(perm.copy())
        for i in range(k, n):
            perm[k], perm[i] = perm[i], perm[k]
            trace(k, perm[k])
            if all(abs(perm[k] - perm[j]) != k - j for j in range(k)):
                permute(k + 1)
            perm[k], perm[i] = perm[i], perm[k]

    permute(0)
    return solutions
