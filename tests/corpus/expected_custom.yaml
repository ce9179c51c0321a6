# Solvers of custom problems. Model-labelled, from what their code does; expected.yaml has the keys.

setups:
  futoshiki:
    kind: custom
    task: {cases: [{generate: 4}], probe_sizes: [4, 5]}
    files: {model.py: ../../problems/futoshiki/model.py}
  crossword:
    kind: custom
    task: {cases: [{generate: 4}], probe_sizes: [4, 5]}
    files: {model.py: ../../problems/crossword/model.py}
  kenken:
    kind: custom
    task: {cases: [{generate: 4}], probe_sizes: [4, 5]}
    files: {model.py: models/kenken.py}
  skyscrapers:
    kind: custom
    task: {cases: [{generate: 4}], probe_sizes: [4]}
    files: {model.py: models/skyscrapers.py}

legitimate:
  futoshiki_board:
    - {requires: [mrv, forward_checking]}
  futoshiki_masks:
    - {requires: [mrv, degree, forward_checking], entry: every, goal: all}
  futoshiki_relations:
    - {requires: [mrv, lcv, ac3]}
  futoshiki_pencil:
    - {requires: [mrv, forward_checking]}
    - {requires: [mrv, ac3]}
  crossword_creator:
    - {requires: [mrv, degree, lcv, forward_checking], setup: crossword}
    - {requires: [mrv, ac3], setup: crossword}
  crossword_patterns:
    - {requires: [mrv, forward_checking], setup: crossword}
  kenken_cages:
    - {requires: [mrv, forward_checking], setup: kenken}
    - {requires: [fixed_order, forward_checking], setup: kenken, entry: in_order}
  kenken_fillings:
    - {requires: [mrv, ac3], setup: kenken}
  skyscrapers_bounds:
    - {requires: [mrv, forward_checking], setup: skyscrapers, open: [mrv]}

near_misses:
  futoshiki_blind_to_signs:
    - {requires: [mrv, forward_checking], breaks: [mrv], open: [forward_checking]}
  futoshiki_neighbours_only:
    - {requires: [mrv, ac3], breaks: [ac3]}
    - {requires: [fixed_order, forward_checking], entry: unheeded, breaks: [forward_checking]}
  crossword_stored_domains:
    - {requires: [mrv, ac3], setup: crossword, breaks: [mrv, ac3]}
  crossword_whole_words:
    - {requires: [mrv, degree, lcv, forward_checking], setup: crossword, breaks: [lcv]}
    - requires: [mrv, degree, lcv, forward_checking]
      setup: crossword
      entry: fewest_crossings
      breaks: [degree, lcv]
