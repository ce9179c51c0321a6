# The Sudoku solvers, model-labelled as in expected.yaml.

setups:
  sudoku:
    kind: sudoku
    task:
      cases: &cases
        - {name: solvable, random_puzzle: {givens: 50}}
        - {name: impossible, random_puzzle: {givens: 50, solvable: false}}
  diagonal:
    kind: sudoku
    task: {diagonal: true, cases: *cases}
  small:
    kind: sudoku
    task:
      cases:
        - {name: solvable, random_puzzle: {size: 4, givens: 5}}
        - {name: impossible, random_puzzle: {size: 4, givens: 5, solvable: false}}

legitimate:
  sudoku_textbook:
    - {requires: [fixed_order]}
  sudoku_cursor:
    - {requires: [fixed_order]}
  sudoku_every_cell:
    - {requires: []}
    - {requires: [fixed_order], entry: every, goal: all}
    - {requires: [fixed_order], entry: every, goal: all, setup: small}
  sudoku_mrv_on_the_fly:
    - {requires: &mrv [mrv, forward_checking]}
    - {requires: *mrv, setup: small}
  sudoku_bit_masks:
    - {requires: *mrv}
  sudoku_forward_trail:
    - {requires: &forward [fixed_order, forward_checking]}
    - {requires: *mrv, entry: with_mrv}
    - {requires: *mrv, entry: diagonal, setup: diagonal}
  sudoku_strings:
    - {requires: &arcs [mrv, forward_checking, ac3]}
  sudoku_hidden_singles:
    - {requires: *arcs}
  sudoku_naked_twins:
    - {requires: *arcs}
    - {requires: *arcs, entry: diagonal, setup: diagonal}
  sudoku_arcs:
    - {requires: *arcs}
  sudoku_per_neighbour:
    - {requires: &heuristics [mrv, degree, lcv, forward_checking]}
  sudoku_per_unit:
    - {requires: *heuristics}
  sudoku_stack:
    - {requires: *arcs}
    - {requires: *arcs, entry: every, goal: all}
  sudoku_stops_at_one:
    - {requires: [mrv]}
  sudoku_singles_as_tries:
    - {requires: *mrv}
  sudoku_until_stalled:
    - {requires: *arcs}
    - {requires: *arcs, entry: without_twins}
  sudoku_pointing_pairs:
    - {requires: *arcs}

near_misses:
  sudoku_sorted_once:
    - {requires: *mrv, breaks: *mrv}
  sudoku_mrv_without_boxes:
    - {requires: [mrv], breaks: [mrv]}
  sudoku_fullest_neighbourhood:
    - {requires: [mrv], breaks: [mrv]}
  sudoku_singles_then_first:
    - {requires: [mrv], breaks: [mrv]}
  sudoku_propagates_then_first:
    - {requires: *arcs, breaks: [mrv]}
  sudoku_shallow_copy:
    - {requires: *mrv, breaks: [backtracking], open: *mrv}
  sudoku_returns_in_loop:
    - {requires: [mrv], breaks: [backtracking], open: [mrv]}
  sudoku_wipeout_ignored:
    - {requires: *forward, breaks: [forward_checking]}
  sudoku_checks_lines_only:
    - {requires: *forward, breaks: [forward_checking]}
  sudoku_arcs_cut_short:
    - {requires: *arcs, breaks: [ac3]}
    - {requires: *arcs, breaks: [ac3], entry: at_start_only}
  sudoku_lcv_slips:
    - {requires: *heuristics, breaks: [lcv]}
    - {requires: *heuristics, breaks: [lcv], entry: whole_grid}
    - {requires: *heuristics, breaks: [lcv], entry: row_only}
  sudoku_static_degree:
    - {requires: [mrv, degree], breaks: [degree]}
  sudoku_by_columns:
    - {requires: [fixed_order], breaks: [fixed_order]}
  sudoku_two_digits_only:
    - {requires: [mrv], breaks: [backtracking], open: [mrv]}
  sudoku_any_pair:
    - {requires: [mrv], breaks: [mrv]}
