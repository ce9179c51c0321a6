"""Runs `program puzzle.txt answer.txt`, and reads the answer's file."""

import judge_adapter


def solve(grid):
    size = len(grid)
    puzzle = "".join("".join(map(str, row)) + "\n" for row in grid)
    done = judge_adapter.run(args=["puzzle.txt", "answer.txt"], files={"puzzle.txt": puzzle})
    answer = done.files["answer.txt"]
    if "no solution" in answer.lower():
        return None
    digits = [int(character) for character in answer if character in "0123456789"]
    if len(digits) != size * size:
        raise judge_adapter.BadOutput(f"Expected {size * size} digits, found {len(digits)}.")
    return [digits[start : start + size] for start in range(0, size * size, size)]
