"""One Sudoku solver for each way in which the audit can misjudge a grid."""

import pytest

from judge.core.probes import Probe
from judge.grading import task_grading
from judge.kinds.sudoku.instance import Puzzle
from tests.corpus.catalog import trials
from tests.corpus.marking import Outcome, grade_source, grade_trial, outcome


def trial_of(solver):
    return next(trial for trial in trials() if trial.solver == f"sudoku_{solver}")


# `pointing_pairs` solves the cases with no try, so only the probes show that it has a trace line.
@pytest.mark.parametrize(
    ("solver", "traced"), [("hidden_singles", True), ("pointing_pairs", True), ("bit_masks", False)]
)
def test_a_right_solver_keeps_its_rules(solver, traced, sandbox):
    trial = trial_of(solver)
    assert outcome(trial, grade_trial(trial, sandbox, seed=0, traced=traced)) is Outcome.AGREES


@pytest.mark.parametrize(
    ("solver", "diagnosis"),
    [("mrv_without_boxes", None), ("any_pair", None), ("static_degree", "degree_absent")],
)
def test_a_near_miss_is_caught_and_given_no_false_name(solver, diagnosis, sandbox):
    trial = trial_of(solver)
    (broken,) = trial.breaks
    finding = grade_trial(trial, sandbox, seed=0).rules[broken]
    assert finding.verdict == "violated"
    assert getattr(finding.diagnosis, "name", None) == diagnosis


def test_hidden_singles_are_not_taken_for_tries_that_do_not_show(sandbox):
    trial = trial_of("propagates_then_first")
    assert grade_trial(trial, sandbox, seed=0).rules["ac3"].verdict == "used"


def test_a_search_that_never_tries_a_third_digit_does_not_earn_backtracking(sandbox):
    trial = trial_of("two_digits_only")
    assert grade_trial(trial, sandbox, seed=0).rules["backtracking"].verdict != "used"


def test_unknown_inference_is_asked_for_its_domains_and_not_accused(sandbox):
    trial = trial_of("pointing_pairs")
    source = trial.source().replace(", domains=notes", "")
    finding = grade_source(source, trial, sandbox).rules["mrv"]
    assert finding.verdict == "unproven"
    assert "domains=" in finding.hint


def test_a_wrong_choice_among_forced_cells_can_be_shown(sandbox, monkeypatch):
    """Arc consistency, which the task asks for, leaves no choice there to show."""
    forced = Puzzle(
        "3172496588961754322453867919.24.15834.39.8217581732946158624379634897125729513864"
    )
    usual = task_grading.probes
    monkeypatch.setattr(task_grading, "probes", lambda *task: (Probe(forced, 400), *usual(*task)))
    trial = next(
        each for each in trials() if each.entry == "at_start_only" and each.kind == "sudoku"
    )
    assert grade_trial(trial, sandbox, seed=0).rules["mrv"].counterexample.table
