title: Crossword
title_in: {zh: 填字游戏}
kind: custom
tasks:
  - name: fill
    description: >-
      Choose each slot by MRV and break ties by degree, try its words least constraining first,
      and check forward after each assignment.
    description_in:
      zh: 用 MRV 选择词槽，并列时用度启发式；按 LCV 的顺序尝试单词；每次赋值后做前向检验。
    points: 60
    requires: [backtracking, mrv, degree, lcv, forward_checking]
    cases: &cases
      - name: ring
        input:
          - [".....", ".#.#.", ".....", ".####", ".####"]
          - [ANT, ART, EAR, NET, OAT, RAT, SEA, TEA, TOE, ASSET, ONSET, OTTER, STONE, STORE, TREAT]
      - name: impossible
        input:
          - ["....", ".##.", "...."]
          - [ANT, EAR, NET, OAT, TEA, ALSO, EAST, NOTE, REST, TONE]
      - {generate: 4}
      - {generate: 5}
      - {generate: 5, hidden: true}
      - {generate: 5, hidden: true}

  - name: fill_ac3
    description: Choose each slot by MRV, and keep the domains arc consistent after every assignment.
    description_in:
      zh: 用 MRV 选择词槽，每次赋值后使值域保持弧相容。
    points: 40
    requires: [backtracking, mrv, ac3]
    cases: *cases

samples:
  - path: samples/solution.py
    description: A right solution.
    full_marks: true
  - path: samples/nearly.py
    description: Tries the most constraining word first, and its AC-3 never queues an arc again.
    expect:
      - {task: fill, answers: accepted, rules: {mrv: used, degree: used, lcv: violated}}
      - {task: fill_ac3, answers: accepted, rules: {ac3: violated}}
  - path: samples/no_undo.py
    description: Never gives back the words that it pruned, and so misses solutions.
    expect:
      - {task: fill, rules: {backtracking: violated}}
