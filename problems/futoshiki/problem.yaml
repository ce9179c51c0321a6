title: Futoshiki
title_in: {zh: 不等式数独}
kind: custom
tasks:
  - name: solve
    description: Choose each cell by MRV, and check forward after each assignment.
    description_in:
      zh: 用 MRV 选择格子，每次赋值后做前向检验。
    points: 70
    requires: [backtracking, mrv, forward_checking]
    limits: {cpu_seconds: 6}
    cases:
      # The signs hold tuples, which YAML lacks. So these inputs are written as Python.
      - name: small
        input: &small |
          ([[0, 0, 0, 0], [0, 0, 0, 3], [0, 0, 0, 0], [2, 0, 0, 0]],
           [((0, 0), (0, 1)), ((0, 1), (0, 2)), ((1, 1), (1, 0)), ((2, 2), (3, 2))])
      - name: impossible
        input: &impossible |
          ([[0, 0, 0], [0, 0, 1], [0, 0, 0]],
           [((0, 0), (0, 1)), ((0, 1), (1, 1)), ((2, 0), (2, 1))])
      - {generate: 4}
      - {generate: 4, hidden: true}
      - {generate: 5, hidden: true}

  - name: solve_all
    description: Find every solution, with MRV and forward checking.
    description_in:
      zh: 用 MRV 和前向检验找出所有解。
    goal: all
    points: 30
    requires: [backtracking, mrv, forward_checking]
    cases:
      - {name: small, input: *small}
      - {name: impossible, input: *impossible}
      - {generate: 4}
      - {generate: 4, hidden: true}

samples:
  - path: samples/solution.py
    description: A right solution.
    full_marks: true
  - path: samples/counts_once.py
    description: Sorts the cells by their candidates once, before the search, and calls that MRV.
    expect:
      - {task: solve, answers: accepted, rules: {backtracking: used, mrv: violated}}
  - path: samples/one_way_signs.py
    description: Checks a sign only when its first cell is filled, and so returns wrong grids.
    expect:
      - {task: solve, answers: wrong_answer}
      - {task: solve_all, answers: wrong_answer}
