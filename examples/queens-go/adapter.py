"""Reads `[[row col] [row col] ...]`, which is how Go prints a slice of pairs."""

import re

import judge_adapter


def place(n):
    printed = judge_adapter.run().stdout
    boards = re.findall(r"\[(?:\s*\[\d+ \d+\])+\s*\]", printed)
    if not boards:
        raise judge_adapter.BadOutput("Expected a board such as [[0 4] [1 6] ...].")
    squares = re.findall(r"(\d+) (\d+)", boards[-1])
    return [(int(row), int(column)) for row, column in squares]
