title: N queens
title_in: {zh: N 皇后}
kind: queens
tasks:
  - name: first
    description: Find one placement, or report that there is none.
    description_in:
      zh: 找出一种摆法，或者回答无解。
    goal: one
    points: 30
    requires: [backtracking]
    weights: {answers: 15, backtracking: 15}
    cases:
      - {name: one, n: 1}
      - {name: three, n: 3}
      - {name: four, n: 4}
      - {name: eight, n: 8}
      - {name: hidden-1, random_n: {smallest: 5, largest: 7}, hidden: true}
      - {name: hidden-2, random_n: {smallest: 9, largest: 11}, hidden: true}

  - name: every
    description: Find every placement. A board of 8 has 92.
    description_in:
      zh: 找出所有摆法。n = 8 时有 92 种。
    goal: all
    points: 40
    requires: [backtracking]
    weights: {answers: 18, backtracking: 16, speed: 6}
    speed: &speed {full: 4, half: 12}
    cases: &cases
      - {name: one, n: 1}
      - {name: two, n: 2}
      - {name: four, n: 4}
      - {name: eight, n: 8}
      - {name: hidden-1, random_n: {smallest: 5, largest: 6}, hidden: true}
      - {name: hidden-2, random_n: {smallest: 7, largest: 8}, hidden: true}

  - name: distinct
    description: >-
      Find one placement from each class under rotation and reflection. A board of 8 has 12.
    description_in:
      zh: 旋转或镜像后相同的摆法算作一类，每类找出一种。n = 8 时有 12 类。
    goal: distinct
    points: 30
    requires: [backtracking]
    weights: {answers: 18, backtracking: 8, speed: 4}
    speed: *speed
    cases: *cases

samples:
  - path: samples/solution.py
    description: A right solution.
    full_marks: true
  - path: samples/columns.go
    description: A right solution in Go.
    full_marks: true
  - path: samples/Queens.java
    description: A right solution in Java.
    full_marks: true
  - path: samples/one_diagonal.py
    description: Tests only one of the two diagonals.
    expect:
      - {task: first, answers: wrong_answer, rules: {backtracking: violated}}
      - {task: every, answers: wrong_answer, rules: {backtracking: violated}}
  - path: samples/permutations.py
    description: Right answers by generate-and-test, which is not backtracking.
    expect:
      - {task: every, answers: accepted, rules: {backtracking: violated}}
