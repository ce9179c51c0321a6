title: A class that colours maps
kind: coloring
files: [colorer.py]
tasks:
  - name: revise
    description: "`Colorer.revise`."
    points: 9
    tests: test_revise.py
  - name: select
    description: "`Colorer.select`."
    points: 6
    step: select_variable
    requires: [mrv]
  - name: prune
    description: "`Colorer.prune`."
    points: 6
    step: infer
    requires: [forward_checking]
  - name: search
    description: "`Colorer.search`."
    points: 19
    requires: [backtracking, mrv, forward_checking]
    cases:
      - {name: small, random_map: {regions: 9}, colors: 3}
      - {random_map: {regions: 8, solvable: false}, colors: 3, hidden: true}

samples:
  - path: samples/right.py
    full_marks: true
  - path: samples/eager_revise.py
    description: "`revise` always reports a change, and `select` takes the most colours left."
    expect:
      - {task: revise, answers: wrong_answer}
      - {task: select, rules: {mrv: violated}}
      - {task: prune, rules: {forward_checking: used}}
      - {task: search, answers: accepted, rules: {mrv: violated}}
