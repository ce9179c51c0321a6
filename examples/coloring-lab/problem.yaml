title: The colouring lab
kind: coloring
files: [lab.py]
tasks:
  - name: plain
    description: "`backtrack` is a plain backtracking search."
    points: 10
    requires: [backtracking]
    cases: &cases
      - {name: small, random_map: {regions: 9}, colors: 3}
      - {random_map: {regions: 8, solvable: false}, colors: 3, hidden: true}
  - name: forward
    description: "`backtrack_fc` turns back as soon as a region has no colour left."
    points: 10
    requires: [backtracking, forward_checking]
    cases: *cases
  - name: heuristic
    description: "`backtrack_mrv` also takes a region with the fewest colours left."
    points: 10
    requires: [backtracking, mrv, forward_checking]
    cases: *cases

samples:
  - path: samples/right.py
    description: It has no trace line. The judge watches it run.
    full_marks: true
  - path: samples/no_lookahead.py
    description: Its forward checking looks only at the region that it has just coloured.
    expect:
      - {task: plain, answers: accepted, rules: {backtracking: used}}
      - {task: forward, answers: accepted, rules: {forward_checking: violated}}
