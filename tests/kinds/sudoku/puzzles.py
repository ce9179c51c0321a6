"""Puzzles and problems that the Sudoku tests share."""

import yaml

from judge.problems.loading import problem_from_files

EASY = ".6...935.3.9..71.8.48.6379...479.......24.9.6916..54..82195.......3182..43.6...1."
SMALL = "1..4.4....434..1"


def rows_of(cells):
    size = 9 if len(cells) > 16 else 4
    return [cells[start : start + size] for start in range(0, len(cells), size)]


def problem_with(*cases, files=None, **keys):
    task = {"name": "solve", "points": 10, "cases": list(cases), **keys}
    text = yaml.safe_dump({"title": "Sudoku", "kind": "sudoku", "tasks": [task]})
    return problem_from_files("mine", {"problem.yaml": text.encode(), **(files or {})})
