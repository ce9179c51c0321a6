"""Right in every way, except that it sorts the regions by name."""

from judge_trace import trace


def solve(neighbors, colors):
    chart = {}

    def fill(pending):
        if not pending:
            return True
        name = pending.pop()
        for color in colors:
            if not [n for n in neighbors[name] if chart.get(n) == color]:
                trace(name, color)
                chart[name] = color
                if fill(pending):
                    return True
                del chart[name]
        pending.append(name)
        return False

    return chart if fill(sorted(neighbors, reverse=True)) else None
