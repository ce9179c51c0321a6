title: Map colouring with heuristics
title_in: {zh: 用启发式搜索给地图着色}
kind: coloring
tasks:
  - name: backtracking
    description: Colour the map by plain backtracking, in any order that you like.
    description_in:
      zh: 用普通的回溯给地图着色，顺序不限。
    points: 25
    requires: [backtracking]
    weights: {answers: 15, backtracking: 10}
    cases: &cases
      - {name: australia-3, map: australia, colors: 3}
      - {name: australia-2, map: australia, colors: 2}
      - {name: shunde-4, map: shunde, colors: 4}
      - {name: shunde-3, map: shunde, colors: 3}
      - {name: guangzhou-4, map: guangzhou, colors: 4}
      - {name: hidden-1, random_map: {regions: 10}, colors: 3, hidden: true}
      - {name: hidden-2, random_map: {regions: 8, solvable: false}, colors: 3, hidden: true}
      - {name: hidden-3, random_map: {regions: 12}, colors: 5, hidden: true}

  - name: heuristics
    description: >-
      Choose each region by MRV and break ties by degree, try its colours least constraining
      first, and check forward after each assignment.
    description_in:
      zh: 用 MRV 选择区域，并列时用度启发式；按 LCV 的顺序尝试颜色；每次赋值后做前向检验。
    points: 45
    requires: [backtracking, mrv, degree, lcv, forward_checking]
    weights: {answers: 12, backtracking: 4, mrv: 6, degree: 6, lcv: 6, forward_checking: 6, speed: 5}
    speed: &speed {full: 8, half: 24}
    cases: *cases

  - name: ac3
    description: As before, and keep the domains arc consistent after every assignment.
    description_in:
      zh: 在上一个任务的基础上，每次赋值后使值域保持弧相容。
    points: 30
    requires: [backtracking, mrv, degree, lcv, forward_checking, ac3]
    weights:
      {answers: 8, backtracking: 1, mrv: 2, degree: 2, lcv: 2, forward_checking: 1, ac3: 10, speed: 4}
    speed: *speed
    cases: *cases

samples:
  - path: samples/solution.py
    description: A right solution.
    full_marks: true
  - path: samples/no_trace.py
    description: A right solution with no trace line, graded by watching it run.
    full_marks: true
  - path: samples/solver.cpp
    description: A right solution in C++.
    full_marks: true
  - path: samples/Coloring.java
    description: A right solution in Java.
    full_marks: true
  - path: samples/lab_report.py
    description: A typical lab report, in which each heuristic is nearly there.
    expect:
      - {task: backtracking, answers: wrong_answer, rules: {backtracking: violated}}
      - task: heuristics
        answers: accepted
        rules: {backtracking: used, mrv: used, degree: violated, lcv: violated, forward_checking: used}
      - task: ac3
        answers: accepted
        rules: {mrv: used, degree: violated, lcv: violated, ac3: violated}
  - path: samples/names_only.py
    description: Defines mrv, lcv and ac3, and never uses them.
    expect:
      - {task: backtracking, answers: accepted, rules: {backtracking: used}}
      - task: heuristics
        rules: {backtracking: used, mrv: violated, lcv: violated, forward_checking: violated}
  - path: samples/crash.py
    description: One task crashes and one is missing; the first still scores.
    expect:
      - {task: backtracking, answers: accepted, rules: {backtracking: used}}
      - {task: heuristics, answers: runtime_error, rules: {mrv: unproven}}
      - {task: ac3, answers: load_error, rules: {ac3: unproven}}
