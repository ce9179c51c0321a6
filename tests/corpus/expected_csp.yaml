# The general solvers, model-labelled as in expected.yaml.

setups:
  binary:
    kind: csp
    task:
      cases: &cases
        - {name: solvable, random_csp: {variables: 6, values: 3}}
        - {name: impossible, random_csp: {variables: 5, values: 3, density: 0.8, solvable: false}}
  wide:
    kind: csp
    task: {arity: 3, cases: *cases}

legitimate:
  csp_plain_dict:
    - {requires: [fixed_order], setup: wide}
  csp_backjumping:
    - {requires: [fixed_order], setup: wide}
  csp_trail_stack:
    - {requires: [fixed_order, forward_checking], setup: wide}
  csp_pluggable_class:
    - {requires: &heuristics [mrv, degree, lcv, forward_checking]}
    - {requires: *heuristics, entry: with_arcs}
    - {requires: &everything [mrv, degree, lcv, ac3], entry: with_arcs}
  csp_gac_queue:
    - {requires: [fixed_order, ac3], setup: wide}
    - {requires: [mrv, ac3], entry: every, goal: all, setup: wide}
  csp_variable_objects:
    - {requires: [mrv, degree, forward_checking], setup: wide}
  csp_legal_on_the_fly:
    - {requires: *heuristics, setup: wide}
    - {requires: *heuristics, entry: every, goal: all}
  csp_shrinking_tables:
    - {requires: [mrv, ac3], entry: every, goal: all, setup: wide}
    - {requires: [mrv, ac3]}
  csp_singleton_arcs:
    - {requires: [mrv, ac3]}
  csp_partial_rows:
    - {requires: *heuristics, setup: wide}
  csp_one_step_supports:
    - {requires: *heuristics, setup: wide}
  csp_weighed_by_propagation:
    - {requires: *everything}
    - {requires: *everything, setup: wide}

near_misses:
  csp_scoring_slips:
    - {requires: *heuristics, entry: same_value, breaks: [lcv]}
    - {requires: *heuristics, entry: whole_tables, breaks: [lcv], setup: wide}
    - {requires: *heuristics, entry: neighbours_hit, breaks: [lcv]}
    - {requires: *heuristics, entry: first_sizes, breaks: [mrv], open: [degree]}
    - {requires: *heuristics, entry: ratio, breaks: [mrv], open: [degree]}
    - {requires: *heuristics, entry: assigned_neighbours, breaks: [degree], setup: wide}
  csp_arcs_one_way:
    - {requires: [fixed_order, ac3], breaks: [ac3]}
  csp_wide_left_to_the_end:
    - {requires: [fixed_order, ac3], breaks: [ac3], setup: wide}
  csp_arcs_before_search:
    - {requires: [mrv, ac3], entry: every, goal: all, breaks: [ac3], setup: wide}
  csp_each_constraint_once:
    - {requires: [mrv, ac3], entry: every, goal: all, breaks: [ac3], open: [mrv], setup: wide}
    - {requires: [mrv, ac3], breaks: [ac3], open: [mrv]}
  csp_shallow_copy:
    - requires: [fixed_order, forward_checking]
      breaks: [backtracking]
      open: [fixed_order, forward_checking]
      setup: wide
  csp_removes_while_looping:
    - {requires: [fixed_order, forward_checking], breaks: [forward_checking], setup: wide}
    - {requires: *heuristics, entry: smallest_first, breaks: [mrv, degree, lcv], open: [forward_checking]}
  csp_sorted_names:
    - {requires: [fixed_order, forward_checking], breaks: [fixed_order, forward_checking], setup: wide}
