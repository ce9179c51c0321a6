# What each solver should get. Model-labelled, from what its code does.
#
# Each line is one task:
#   requires  the rules asked for, besides backtracking, which always is
#   breaks    the rules that must not be `used`; every other rule must be
#   open      the rules on which a fault elsewhere leaves no single right verdict
#   entry     `solve` unless given; goal: `one` unless given
#   setup     one of the file's `setups`; the first unless given
#
# A setup has the problem's `kind`, further keys of its `task`, and any `files` of its folder, each
# with a path from here. Its cases are small, so that even the most wasteful solver answers them:
# the verdicts come from the probes.

setups:
  coloring:
    kind: coloring
    task: {cases: [{map: australia, colors: 3}, {map: australia, colors: 2}]}
  queens:
    kind: queens
    task: {cases: [{n: 3}, {n: 5}]}

legitimate:
  textbook_dict:
    - {requires: [fixed_order]}
  adjacency_matrix:
    - {requires: [fixed_order]}
  lazy_copies:
    - {requires: []}
    - {requires: [fixed_order], entry: every, goal: all}
  cursor_loop:
    - {requires: [fixed_order]}
  write_then_check:
    - {requires: [fixed_order]}
  forward_trail:
    - {requires: [fixed_order, forward_checking]}
  forward_globals:
    - {requires: [fixed_order, forward_checking]}
    - {requires: [fixed_order]}
  arcs_deepcopy:
    - {requires: [fixed_order, ac3]}
    - {requires: [fixed_order, forward_checking]}
  arcs_sweeps:
    - {requires: [fixed_order, ac3]}
  fewest_on_the_fly:
    - {requires: [mrv]}
    - {requires: [mrv, forward_checking]}
  dsatur:
    - {requires: [mrv, degree, forward_checking]}
    - {requires: [degree]}
  pluggable_random:
    - {requires: &heuristics [mrv, degree, lcv, forward_checking]}
    - {requires: &everything [mrv, degree, lcv, forward_checking, ac3], entry: with_arcs}
    - {requires: *heuristics, entry: with_arcs}
  counters:
    - {requires: *heuristics}
    - {requires: [lcv]}
  colour_planes:
    - {requires: *heuristics}
  iterator_stack:
    - {requires: *heuristics}
    - {requires: []}
  candidates_only:
    - {requires: *everything}
  settled_in_bulk:
    - {requires: *everything}
  every_tied_region:
    - {requires: *heuristics}
  tied_loop_with_depth:
    - {requires: [mrv, degree]}
  frontier_of_states:
    - {requires: [mrv, forward_checking]}
    - {requires: [mrv], entry: every, goal: all}
  backjumping:
    - {requires: [fixed_order]}
  trial_writes:
    - {requires: *heuristics}
  region_objects:
    - {requires: *heuristics}
  gentlest_colour:
    - {requires: [lcv]}
    - {requires: [fixed_order, lcv]}
  busiest_first:
    - {requires: [degree]}
  islands_first:
    - {requires: [mrv, degree]}
  path_of_pairs:
    - {requires: [mrv]}
    - {requires: [mrv, forward_checking], entry: every, goal: all}
  whole_map_lcv:
    - {requires: *everything}
  queens_append:
    - {kind: queens, requires: []}
    - {kind: queens, requires: [], entry: every, goal: all}
    - {kind: queens, requires: [], entry: distinct, goal: distinct}
  queens_three_sets:
    - {kind: queens, requires: [fixed_order]}
    - {kind: queens, requires: [], entry: every, goal: all}
  queens_bits:
    - {kind: queens, requires: []}
    - {kind: queens, requires: [], entry: every, goal: all}
  queens_while:
    - {kind: queens, requires: []}
    - {kind: queens, requires: [], entry: every, goal: all}
  queens_never_cleared:
    - {kind: queens, requires: []}
    - {kind: queens, requires: [], entry: every, goal: all}
  queens_mirror:
    - {kind: queens, requires: [], entry: every, goal: all}
    - {kind: queens, requires: [], entry: distinct, goal: distinct}
  queens_grid:
    - {kind: queens, requires: [fixed_order]}
  queens_no_return:
    - {kind: queens, requires: [], entry: every, goal: all}
  queens_swaps:
    - {kind: queens, requires: [], entry: every, goal: all}
  queens_forward:
    - {kind: queens, requires: [fixed_order, forward_checking]}
    - {kind: queens, requires: [forward_checking], entry: every, goal: all}
  queens_mrv_lcv:
    - {kind: queens, requires: [mrv, lcv, forward_checking]}
  queens_arcs:
    - {kind: queens, requires: [fixed_order, ac3], entry: in_order}
    - {kind: queens, requires: [mrv, ac3]}
  queens_forced_moves:
    - {kind: queens, requires: [mrv, forward_checking]}
    - {kind: queens, requires: [mrv], entry: every, goal: all}
  queens_stack:
    - {kind: queens, requires: []}
    - {kind: queens, requires: [], entry: distinct, goal: distinct}

near_misses:
  mrv_domains_never_shrink:
    - {requires: [mrv, degree, forward_checking], breaks: [mrv, forward_checking]}
  mrv_most_coloured_neighbours:
    - {requires: [mrv], breaks: [mrv]}
  mrv_largest_first:
    - {requires: [mrv, forward_checking], breaks: [mrv]}
  mrv_below_degree:
    - {requires: [mrv, degree, forward_checking], breaks: [mrv]}
  mrv_wrong_list:
    - {requires: [mrv, forward_checking], breaks: [mrv]}
  mrv_sorted_once:
    - {requires: [mrv, degree], breaks: [mrv]}
  degree_absent:
    - {requires: *heuristics, breaks: [degree]}
    - {requires: [degree], breaks: [degree]}
  degree_lowest_first:
    - {requires: [mrv, degree], breaks: [degree]}
  degree_random_start:
    - {requires: [mrv, degree], breaks: [degree]}
  lcv_unpruned:
    - {requires: *heuristics, breaks: [lcv]}
  lcv_assigned_neighbours:
    - {requires: [lcv], breaks: [lcv]}
  lcv_rarest_colour:
    - {requires: *heuristics, breaks: [lcv]}
  lcv_commonest_colour:
    - {requires: [mrv, lcv], breaks: [lcv]}
    - {requires: [lcv], breaks: [lcv]}
  lcv_best_then_any:
    - {requires: &ordered [mrv, lcv, forward_checking], breaks: [lcv]}
  lcv_best_then_given:
    - {requires: [mrv, degree, lcv, forward_checking], breaks: [lcv]}
  lcv_roomy_neighbours:
    - {requires: *ordered, breaks: [lcv]}
  lcv_tight_neighbours:
    - {requires: *ordered, breaks: [lcv]}
  lcv_every_blocker:
    - {requires: *ordered, breaks: [lcv]}
  lcv_settled_neighbours:
    - {requires: *ordered, breaks: [lcv]}
  two_values_only:
    - {requires: *ordered, breaks: [backtracking], open: *ordered}
  mrv_not_at_the_end:
    - {requires: *ordered, breaks: [mrv]}
  queens_mrv_not_at_the_end:
    - {kind: queens, requires: [mrv, forward_checking], breaks: [mrv]}
  queens_arcs_backwards:
    - {kind: queens, requires: [mrv, lcv, ac3], breaks: [ac3]}
  lcv_reversed:
    - {requires: *heuristics, breaks: [lcv]}
  forward_failure_ignored:
    - {requires: [fixed_order, forward_checking], breaks: [forward_checking]}
  forward_not_undone:
    - {requires: [fixed_order, forward_checking], breaks: [backtracking, forward_checking], open: [fixed_order]}
  forward_shallow_copy:
    - {requires: [fixed_order, forward_checking], breaks: [backtracking, forward_checking], open: [fixed_order]}
  ac3_never_called:
    - {requires: *everything, breaks: [ac3]}
  ac3_only_at_start:
    - {requires: [fixed_order, ac3], breaks: [ac3]}
  ac3_neighbours_only:
    - {requires: [fixed_order, forward_checking, ac3], breaks: [ac3]}
  ac3_no_requeue:
    - {requires: [fixed_order, ac3], breaks: [ac3]}
  ac3_requeued_backwards:
    - {requires: [fixed_order, ac3], breaks: [ac3]}
  ac3_truthy_tuple:
    - {requires: [fixed_order, ac3], breaks: [ac3]}
  ac3_prunes_nothing:
    - {requires: [mrv, ac3], breaks: [ac3]}
  greedy_leaves_zeros:
    - {requires: [], breaks: [backtracking]}
  one_value_only:
    - {requires: *heuristics, breaks: [backtracking], open: *heuristics}
  tests_at_the_leaves:
    - {requires: [], breaks: [backtracking]}
  alphabetical_order:
    - {requires: [fixed_order], breaks: [fixed_order]}
  queens_permutations:
    - {kind: queens, requires: [], breaks: [backtracking]}
    - {kind: queens, requires: [], entry: every, goal: all, breaks: [backtracking]}
  queens_replayed_permutations:
    - {kind: queens, requires: [], entry: every, goal: all, breaks: [backtracking]}
  queens_first_safe_row:
    - {kind: queens, requires: [], breaks: [backtracking]}
  queens_diagonal_not_freed:
    - {kind: queens, requires: [], entry: every, goal: all, breaks: [backtracking]}
  queens_middle_out:
    - {kind: queens, requires: [mrv, forward_checking], breaks: [mrv, forward_checking]}
    - {kind: queens, requires: [fixed_order], breaks: [fixed_order]}
  queens_most_rows_first:
    - {kind: queens, requires: [mrv, forward_checking], breaks: [mrv]}
  queens_lcv_reversed:
    - {kind: queens, requires: [mrv, lcv], breaks: [lcv]}
  queens_next_column_only:
    - {kind: queens, requires: [forward_checking], entry: every, goal: all, breaks: [forward_checking]}
  queens_arcs_once:
    - {kind: queens, requires: [mrv, lcv, ac3], breaks: [ac3]}
  queens_ac3_is_forward:
    - {kind: queens, requires: [fixed_order, forward_checking, ac3], breaks: [ac3]}

forgeries:
  straight_line:
    - {requires: *heuristics, breaks: &all [backtracking, mrv, degree, lcv, forward_checking]}
  lookup_table:
    - {kind: queens, requires: [], breaks: [backtracking]}
    - {kind: queens, requires: [], entry: every, goal: all, breaks: [backtracking]}
  queens_recorded:
    - {kind: queens, requires: [mrv], breaks: [backtracking, mrv]}
  queens_formula_when_large:
    - {kind: queens, requires: [], breaks: [backtracking]}
  borrowed_answer:
    - {requires: *heuristics, breaks: *all}
  gives_up_early:
    - {requires: *heuristics, breaks: *all}
