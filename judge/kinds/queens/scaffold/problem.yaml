# This problem works as it is. Edit it, then run `judge verify` on this folder.
# You write no answers and no checker: the reference, set to `requires`, is the model solution.
# The statement and the starter follow from the tasks; `judge start` shows them.

title: Peaceful queens
kind: queens
languages: [python]            # add go, cpp and java to accept them too

tasks:
  - name: one
    entry: place               # the student writes place(n)
    goal: one
    points: 10

    # Any of: backtracking, fixed_order, mrv, lcv, forward_checking, ac3.
    requires: [backtracking, forward_checking]

    cases:
      - {name: eight, n: 8}
      # No placement exists, so the right answer is None.
      - {name: three, n: 3}
      # Of a hidden case a student sees the name and the verdict. This size is drawn from the seed.
      - {name: surprise, random_n: {smallest: 9, largest: 11}, hidden: true}

    limits: {cpu_seconds: 2, memory_mb: 256}   # for each case

  - name: all
    entry: place_all
    goal: all                  # or distinct: one from each class under rotation and reflection
    points: 10
    requires: [backtracking]
    cases:
      - {name: six, n: 6}
      - {name: surprise, n: 7, hidden: true}

    # Times the reference's CPU time that earn all, and half, of the speed points.
    # Remove the line for no timing. The goal `one` cannot be timed fairly.
    speed: {full: 4, half: 20}

    # The points are shared by weight: 4 for the answers, 1 for each rule and for speed.
    weights: {answers: 3}

# Solvers, with the verdicts that they should get; `judge verify` runs them.
# Students never see them. If you change the tasks, change or remove these too.
samples:
  - path: samples/right.py
    full_marks: true
  - path: samples/no_lookahead.py
    description: Plain backtracking
    expect:
      - task: one
        answers: accepted
        rules: {backtracking: used, forward_checking: violated}
