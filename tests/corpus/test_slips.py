"""Slips that only built or bred probes expose. `benchmarks.slips` grades every variant."""

import pytest

from tests.corpus.marking import Outcome, grade_source, outcome
from tests.corpus.slips import variants

ALL = "backtracking+mrv+degree+lcv+ac3"
CHOSEN = [
    f"lcv_first_only, ties to the first.coloring[coloring: {ALL}]",
    f"two_values_only, ties to the last.coloring[coloring: {ALL}]",
    f"right, ties to the first.csp[binary: {ALL}]",
    f"lcv_weighted_up, ties to the first.csp[binary: {ALL}]",
    f"right, ties to the last.sudoku[sudoku: {ALL}]",
    f"lcv_first_only, ties to the first.sudoku[sudoku: {ALL}]",
    f"lcv_weighted_down, ties to the last.sudoku[sudoku: {ALL}]",
    "mrv_not_at_the_end, ties to the first.sudoku[sudoku: backtracking+mrv+lcv+forward_checking]",
    f"lcv_weighted_down, ties to the last.crossword[crossword: {ALL}]",
]


@pytest.mark.slow
@pytest.mark.parametrize("name", CHOSEN)
def test_a_slip_is_not_used_and_the_same_solver_without_it_is(name, sandbox):
    [(trial, source)] = [each for each in variants() if each.trial.name == name]
    assert outcome(trial, grade_source(source, trial, sandbox)) is Outcome.AGREES
