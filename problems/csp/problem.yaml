title: A solver for any constraint problem
title_in: {zh: 通用约束求解器}
kind: csp
tasks:
  - name: backtracking
    description: Solve the problem by plain backtracking, in any order that you like.
    description_in:
      zh: 用普通的回溯求解，顺序不限。
    points: 20
    requires: [backtracking]
    weights: {answers: 12, backtracking: 8}
    cases: &binary
      - {name: exams, csp: exams.yaml}
      - {name: dinner, csp: dinner.yaml}
      - {name: crowded, csp: crowded.yaml}
      - {name: hidden-1, random_csp: {variables: 9, values: 3, density: 0.5}, hidden: true}
      - name: hidden-2
        random_csp: {variables: 8, values: 3, density: 0.6, tightness: 0.4, solvable: false}
        hidden: true

  - name: heuristics
    description: >-
      Choose each variable by MRV and break ties by degree, try its values least constraining
      first, and check forward after each assignment.
    description_in:
      zh: 用 MRV 选择变量，并列时用度启发式；按 LCV 的顺序尝试值；每次赋值后做前向检验。
    points: 45
    requires: [backtracking, mrv, degree, lcv, forward_checking]
    weights: {answers: 12, backtracking: 4, mrv: 6, degree: 6, lcv: 6, forward_checking: 6, speed: 5}
    speed: {full: 8, half: 24}
    cases: *binary

  - name: all_solutions
    description: >-
      Find every solution. Choose each variable by MRV, and keep the domains arc consistent after
      every assignment, with wider constraints too.
    description_in:
      zh: 找出所有解。用 MRV 选择变量，每次赋值后使值域保持弧相容，多元约束也不例外。
    goal: all
    points: 35
    requires: [backtracking, mrv, ac3]
    weights: {answers: 15, backtracking: 4, mrv: 4, ac3: 12}
    cases:
      - {name: cryptarithm, csp: cryptarithm.yaml}
      - {name: exams, csp: exams.yaml}
      - {name: crowded, csp: crowded.yaml}
      - name: hidden-1
        random_csp: {variables: 8, values: 3, density: 0.25, tightness: 0.4, arity: 3}
        hidden: true

samples:
  - path: samples/solution.py
    description: A right solution.
    full_marks: true
  - path: samples/near_misses.py
    description: Degree is reversed, LCV counts assigned neighbours, and AC-3 never looks again.
    expect:
      - {task: backtracking, answers: accepted, rules: {backtracking: used}}
      - task: heuristics
        answers: accepted
        rules: {backtracking: used, mrv: used, degree: violated, lcv: violated, forward_checking: used}
      - {task: all_solutions, answers: accepted, rules: {backtracking: used, ac3: violated}}
  - path: samples/one_direction.py
    description: Tests a constraint only from its last variable, and skips the wider ones.
    expect:
      - {task: backtracking, answers: wrong_answer, rules: {backtracking: violated}}
      - {task: heuristics, answers: wrong_answer, rules: {backtracking: violated}}
      - {task: all_solutions, answers: wrong_answer, rules: {backtracking: violated}}
