# This problem works as it is. Edit it, then run `judge verify` on this folder.
# You write no answers and no checker: the reference, set to `requires`, is the model solution.
# The statement and the starter follow from the tasks; `judge start` shows them.

title: A constraint solver
kind: csp

tasks:
  - name: search
    entry: solve               # the student writes solve(domains, constraints)
    goal: one                  # or all
    points: 40

    # Any of: backtracking, fixed_order, mrv, degree, lcv, forward_checking, ac3.
    requires: [backtracking, mrv, degree, lcv, forward_checking]

    # If every constraint of these cases has two variables, students need handle no others.
    cases:
      # A file of your own in this folder. timetable.yaml shows all that it may hold.
      - {name: timetable, csp: timetable.yaml}
      # Random tables, drawn from the seed. Of a hidden case a student sees only name and verdict.
      - name: surprise
        random_csp: {variables: 12, values: 4, density: 0.4, tightness: 0.3}
        hidden: true
      # The right answer is None.
      - {name: hopeless, random_csp: {variables: 6, values: 3, density: 0.8, solvable: false}}

    limits: {cpu_seconds: 2, memory_mb: 256}   # for each case

    # Times the reference's CPU time that earn all, and half, of the speed points.
    # Remove the line for no timing.
    speed: {full: 8, half: 24}

    # The points are shared by weight: 4 for the answers, 1 for each rule and for speed.
    # weights: {answers: 2, lcv: 2}

# Solvers, with the verdicts that they should get; `judge verify` runs them.
# Students never see them. If you change the tasks, change or remove these too.
samples:
  - path: samples/right.py
    full_marks: true
  - path: samples/greedy.py
    description: Never turns back
    expect:
      - task: search
        rules: {backtracking: violated, mrv: violated}
