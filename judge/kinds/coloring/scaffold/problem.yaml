# This problem works as it is. Edit it, then run `judge verify` on this folder.
# You write no answers and no checker: the reference, set to `requires`, is the model solution.
# The statement and the starter follow from the tasks; `judge start` shows them.

title: Colour the town
kind: coloring
languages: [python]            # add go, cpp and java to accept them too

tasks:
  - name: search
    entry: solve               # the student writes solve(neighbors, colors)
    goal: one                  # or all
    points: 40

    # Any of: backtracking, fixed_order, mrv, degree, lcv, forward_checking, ac3.
    requires: [backtracking, mrv, degree, lcv, forward_checking]

    cases:
      # A bundled map: australia, guangzhou or shunde.
      - {name: oz, map: australia, colors: 3}
      # A map of your own: a .yaml, .json or DIMACS .col file in this folder.
      - {name: town, map: town.yaml, colors: [red, green, blue, yellow]}
      # Too few colours, so the right answer is None.
      - {name: town-in-two, map: town.yaml, colors: 2}
      # Of a hidden case a student sees the name and the verdict. This map is drawn from the seed.
      - {name: surprise, random_map: {regions: 16}, colors: 4, hidden: true}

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
