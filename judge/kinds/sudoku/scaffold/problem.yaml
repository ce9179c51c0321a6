# This problem works as it is. Edit it, then run `judge verify` on this folder.
# You write no answers and no checker: the reference, set to `requires`, is the model solution.
# The statement and the starter follow from the tasks; `judge start` shows them.

title: My Sudoku
kind: sudoku
languages: [python]            # add go, cpp and java to accept them too

tasks:
  - name: search
    entry: solve               # the student writes solve(grid)
    goal: one                  # or all: every way to fill the grid
    points: 20
    diagonal: false            # true: each long diagonal must hold every digit once too

    # Any of: backtracking, fixed_order, mrv, degree, lcv, forward_checking, ac3.
    requires: [backtracking, mrv, forward_checking]

    cases:
      # 81 cells, row by row, or 16 for a 4 by 4 grid. An empty cell is a dot or 0.
      - name: easy
        puzzle: ".6...935.3.9..71.8.48.6379...479.......24.9.6916..54..82195.......3182..43.6...1."
      # Each puzzle of the file becomes a case.
      - {name: book, puzzles: puzzles.txt}
      # Of a hidden case a student sees the name and the verdict. These are drawn from the seed.
      - {name: surprise, random_puzzle: {givens: 34}, hidden: true}
      # No solution exists, so the right answer is None.
      - {name: impossible, random_puzzle: {givens: 36, solvable: false}, hidden: true}

    limits: {cpu_seconds: 3, memory_mb: 256}   # for each case

    # Times the reference's CPU time that earn all, and half, of the speed points.
    # Remove the line for no timing. It needs mrv or fixed_order, and a 9 by 9 case.
    speed: {full: 8, half: 24}

    # The points are shared by weight: 4 for the answers, 1 for each rule and for speed.
    weights: {answers: 6}

# Solvers, with the verdicts that they should get; `judge verify` runs them.
# Students never see them. If you change the tasks, change or remove these too.
samples:
  - path: samples/right.py
    full_marks: true
  - path: samples/first_empty.py
    description: Plain backtracking
    expect:
      - task: search
        answers: accepted
        rules: {backtracking: used, mrv: violated, forward_checking: violated}
