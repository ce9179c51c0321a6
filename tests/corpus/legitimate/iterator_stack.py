"""All heuristics without recursion: a stack of iterators."""

from judge_trace import trace


def solve(borders, inks):
    sheet = {}

    def legal(land):
        return set(inks) - {sheet[x] for x in borders[land] if x in sheet}

    def open_frame():
        blank = [land for land in borders if land not in sheet]
        land = min(blank, key=lambda x: (len(legal(x)), -len(set(borders[x]) - sheet.keys())))
        around = [legal(x) for x in borders[land] if x not in sheet]
        return land, iter(sorted(legal(land), key=lambda ink: (sum(ink in s for s in around), ink)))

    stack = [open_frame()]
    while stack:
        land, remaining = stack[-1]
        sheet.pop(land, None)
        ink = next(remaining, None)
        if ink is None:
            stack.pop()
            continue
        trace(land, ink)
        sheet[land] = ink
        if len(sheet) == len(borders):
            return sheet
        stack.append(open_frame())
    return None
