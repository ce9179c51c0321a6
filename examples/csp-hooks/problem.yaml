title: Propagators and orderings
kind: csp
files: [propagators.py, orderings.py]
tasks:
  - name: propagator
    description: "`prop_fc`, in a search that takes the variables in the order given."
    points: 15
    requires: [backtracking, forward_checking]
    cases: &cases
      - {name: small, random_csp: {variables: 6, values: 3, density: 0.5}}
      - {random_csp: {variables: 9, values: 3, density: 0.5}, hidden: true}
  - name: ordering
    description: "`ord_mrv`, in a search that uses your `prop_fc`."
    points: 15
    requires: [backtracking, mrv]
    cases: *cases

samples:
  - path: samples/right
    full_marks: true
  - path: samples/first_domains
    description: MRV counts the values that a variable began with, not those that it has left.
    expect:
      - {task: propagator, answers: accepted, rules: {forward_checking: used}}
      - {task: ordering, answers: accepted, rules: {mrv: violated}}
