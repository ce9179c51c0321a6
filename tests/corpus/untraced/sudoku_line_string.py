# puzzles are 81-character strings, like in the data file
def related(i, j):
    return i // 9 == j // 9 or i % 9 == j % 9 or (i // 27 == j // 27 and i % 9 // 3 == j % 9 // 3)


NEAR = [[j for j in range(81) if j != i and related(i, j)] for i in range(81)]
calls = [0]


def candidates(puzzle, i):
    return sorted(set("123456789") - {puzzle[j] for j in NEAR[i]})


def search(puzzle):
    calls[0] += 1
    if "." not in puzzle:
        return puzzle
    table = [(candidates(puzzle, i), i) for i, ch in enumerate(puzzle) if ch == "."]
    digits, where = min(table, key=lambda entry: len(entry[0]))
    if len(digits) == 0:
        return ""
    for d in digits:
        answer = search(puzzle[:where] + d + puzzle[where + 1:])
        if answer != "":
            return answer
    return ""


def solve(grid):
    text = "".join(str(x) for row in grid for x in row).replace("0", ".")
    text = search(text)
    print(calls[0], "calls")
    if text == "":
        return None
    return [list(map(int, text[k:k + 9])) for k in range(0, 81, 9)]
