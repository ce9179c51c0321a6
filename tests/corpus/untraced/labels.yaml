# Solvers with no trace line, in the styles of course work. A model wrote them from the statements,
# without having read the watcher, and labelled them from their code before any was run.
# ../expected.yaml describes the keys. The setups are those of ../expected*.yaml.

untraced:
  map_textbook_class: [{setup: coloring, requires: [mrv, degree, lcv, forward_checking, ac3]}]
  map_region_objects: [{setup: coloring, requires: [mrv, degree, lcv, forward_checking]}]
  map_matrix_globals: [{setup: coloring, requires: [mrv, degree, forward_checking]}]
  map_node_stack: [{setup: coloring, requires: [mrv, forward_checking]}]
  # Tries first the colour that leaves the neighbours least.
  map_lcv_by_leftovers:
    - {setup: coloring, requires: [mrv, degree, lcv, forward_checking], breaks: [lcv]}
  # The heap gives the lowest degree.
  map_heap_degree: [{setup: coloring, requires: [mrv, degree, forward_checking], breaks: [degree]}]
  queens_char_board: [{setup: queens, goal: all, requires: []}]
  queens_one_based_loop: [{setup: queens, requires: []}]
  queens_dataclass_generator: [{setup: queens, requires: [mrv, forward_checking]}]
  # Takes the column with the most rows left.
  queens_threat_counts: [{setup: queens, requires: [mrv, forward_checking], breaks: [mrv]}]
  sudoku_a1_dict: [{setup: sudoku, requires: [mrv, ac3]}]
  sudoku_cell_objects: [{setup: sudoku, requires: [mrv, forward_checking]}]
  sudoku_line_string: [{setup: sudoku, requires: [mrv, forward_checking]}]
  # Sorts the cells once, before the search.
  sudoku_sorted_blanks: [{setup: sudoku, requires: [mrv, forward_checking], breaks: [mrv]}]
  # Forgets the box when it counts the digits left.
  sudoku_row_column_marks: [{setup: sudoku, requires: [mrv], breaks: [mrv]}]
  csp_constraint_classes: [{setup: wide, requires: [mrv, forward_checking]}]
  csp_variable_objects_gac: [{setup: wide, goal: all, requires: [mrv, ac3]}]
  # Never queues an arc again, so it only checks forward.
  csp_single_sweep: [{setup: binary, requires: [mrv, ac3], breaks: [ac3]}]
  crossword_creator: [{setup: crossword, requires: [mrv, ac3]}]
  # Leaves the signs out of the domains.
  futoshiki_signs_last:
    - {setup: futoshiki, requires: [mrv, forward_checking], breaks: [mrv, forward_checking]}
