# non-recursive version from the algorithms lecture, x[1..n]
def ok(x, k):
    i = 1
    while i < k:
        if x[i] == x[k] or abs(x[i] - x[k]) == abs(i - k):
            return False
        i = i + 1
    return True


def solve(n):
    x = [0] * (n + 1)
    k = 1
    while k > 0:
        x[k] = x[k] + 1
        while x[k] <= n and not ok(x, k):
            x[k] = x[k] + 1
        if x[k] <= n:
            if k == n:
                print("found", x[1:])
                return [v - 1 for v in x[1:]]
            else:
                k = k + 1
                x[k] = 0
        else:
            k = k - 1
    return None
