title: Exam timetable
kind: custom                  # model.py, beside this file, describes the puzzle
tasks:
  - name: timetable           # also the student's function, unless you give `entry`
    description: Choose each exam by MRV, and check forward after each assignment.
    points: 100
    # backtracking, fixed_order, mrv, degree, lcv, forward_checking, ac3
    requires: [backtracking, mrv, forward_checking]
    cases:
      - name: small           # the first public input is the statement's example
        input:                # one item for each parameter of `model`
          - {algebra: [1, 2, 3], biology: [1, 3, 5], chemistry: [2, 3, 4, 5]}
          - [[algebra, biology], [biology, chemistry], [algebra, chemistry]]
      - {generate: 8}         # drawn from the seed; the probes have these sizes too
      - {generate: 10, hidden: true}
      - {generate: 12, hidden: true}

samples:                      # `judge verify` grades these, and compares
  - path: samples/right.py
    full_marks: true
  - path: samples/no_mrv.py
    expect:
      - {task: timetable, answers: accepted, rules: {mrv: violated}}
