title: Sudoku
title_in: {zh: 数独}
kind: sudoku
tasks:
  - name: backtracking
    description: Fill the grid by plain backtracking.
    description_in:
      zh: 用普通的回溯填满盘面。
    points: 30
    requires: [backtracking]
    weights: {answers: 20, backtracking: 10}
    cases:
      - &easy
        name: easy
        puzzle: ".6...935.3.9..71.8.48.6379...479.......24.9.6916..54..82195.......3182..43.6...1."
      - name: medium
        puzzle: "..78...4..2..56.3..6.7.3...7....859..45.6.3..2..5378...59.2...8.731.5..9...67...."
      - &impossible
        name: impossible
        puzzle: "...423675....7...9..596..125.8314.26..3...1..124.9.7....1....97.3..5....98...1..."
      - {name: hidden-1, random_puzzle: {givens: 42}, hidden: true}
      - {name: hidden-2, random_puzzle: {givens: 42, solvable: false}, hidden: true}

  - name: heuristics
    description: Choose each cell by MRV, and check forward after each digit.
    description_in:
      zh: 用 MRV 选择格子，每填一个数字就做前向检验。
    points: 40
    requires: [backtracking, mrv, forward_checking]
    weights: {answers: 14, backtracking: 4, mrv: 10, forward_checking: 7, speed: 5}
    speed: &speed {full: 8, half: 24}
    limits: &limits {cpu_seconds: 5}
    cases: &cases
      - *easy
      - *impossible
      - {name: hard, puzzles: hard.txt}
      - {name: hidden-1, random_puzzle: {givens: 32}, hidden: true}
      - {name: hidden-2, random_puzzle: {givens: 34, solvable: false}, hidden: true}

  - name: ac3
    description: As before, and keep the pencil marks arc consistent after every digit.
    description_in:
      zh: 在上一个任务的基础上，每填一个数字都使候选数保持弧相容。
    points: 30
    requires: [backtracking, mrv, ac3]
    weights: {answers: 9, backtracking: 2, mrv: 3, ac3: 12, speed: 4}
    speed: *speed
    limits: *limits
    cases: *cases

samples:
  - path: samples/solution.py
    description: A right solution.
    full_marks: true
  - path: samples/solver.go
    description: A right solution in Go.
    full_marks: true
  - path: samples/solver.cpp
    description: A right solution in C++.
    full_marks: true
  - path: samples/Sudoku.java
    description: A right solution in Java.
    full_marks: true
  - path: samples/nearly.py
    description: Forgets the boxes, sorts the cells only once, and calls forward checking AC-3.
    expect:
      - {task: backtracking, answers: wrong_answer, rules: {backtracking: violated}}
      - {task: heuristics, rules: {backtracking: used, mrv: violated, forward_checking: used}}
      - {task: ac3, answers: accepted, rules: {backtracking: used, mrv: used, ac3: violated}}
  - path: samples/crash.py
    description: One task crashes and one never guesses; the first still scores.
    expect:
      - {task: backtracking, answers: accepted, rules: {backtracking: used}}
      - {task: heuristics, answers: runtime_error, rules: {mrv: unproven}}
      - {task: ac3, answers: wrong_answer, rules: {ac3: unproven}}
