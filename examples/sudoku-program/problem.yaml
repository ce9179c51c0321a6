title: A Sudoku program
kind: sudoku
languages: [python, cpp, java]
tasks:
  - name: solve
    description: Solve the puzzle by backtracking, always filling a cell with the fewest digits left.
    points: 30
    requires: [backtracking, mrv]
    cases:
      - {name: solvable, random_puzzle: {givens: 40, solvable: true}}
      - {name: unsolvable, random_puzzle: {givens: 40, solvable: false}}
      - {random_puzzle: {givens: 34, solvable: true}, hidden: true}

samples:
  - path: samples/sudoku.py
    description: A right program with no trace line. The judge watches it run.
    full_marks: true
  - path: samples/sudoku.cpp
    description: A right program in C++, which traces its tries.
    full_marks: true
  - path: samples/Sudoku.java
    description: The same in Java.
    full_marks: true
  - path: samples/sorted_once.py
    description: Sorts the cells by their digits left only once, before the search.
    expect:
      - {task: solve, answers: accepted, rules: {backtracking: used, mrv: violated}}
