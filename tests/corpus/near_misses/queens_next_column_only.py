"""Its forward check looks at the next column and no further."""

from judge_trace import trace


def open_rows(state, n):
    k = len(state)
    return [r for r in range(n) if all(abs(r - s) not in (0, k - i) for i, s in enumerate(state))]


def every(n):
    results = []

    def visit(state):
        if len(state) == n:
            results.append(state)
            return
        for r in open_rows(state, n):
            trace(len(state), r)
            child = [*state, r]
            if len(child) == n or open_rows(child, n):
                visit(child)

    visit([])
    return results
