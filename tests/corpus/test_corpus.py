"""The quick part of the corpus; benchmarks/corpus.py runs all of it."""

from dataclasses import replace

import pytest

from judge.core.terms import Rule, RuleVerdict
from tests.corpus.catalog import ROOT, trials
from tests.corpus.marking import Outcome, grade_trial, outcome, verdicts

# Few sets of rules, since each needs probes of its own.
QUICK = [
    "iterator_stack",
    "settled_in_bulk",
    "every_tied_region",
    "trial_writes",
    "candidates_only",
    "region_objects",
    "queens_forward",
    "queens_mirror",
    "degree_absent",
    "lcv_unpruned",
    "ac3_never_called",
    "queens_permutations",
    "csp_one_step_supports",
    "csp_sorted_names",
]


def first_trial(solver):
    return next(trial for trial in trials() if trial.solver == solver)


def test_every_solver_is_labelled_and_loses_its_trace_lines():
    assert {trial.path for trial in trials()} == {
        path for group in {t.group for t in trials()} for path in ROOT.glob(f"{group}/*.py")
    }
    for trial in trials():
        assert bool(trial.breaks) == (trial.group != "legitimate"), trial.name
        assert trial.breaks | trial.open <= set(trial.requires), trial.name
        assert "trace" in compile(trial.source(), "", "exec").co_names
        assert "trace(" not in trial.source(traced=False), trial.name


@pytest.mark.parametrize("solver", QUICK)
def test_verdicts_are_as_labelled_with_and_without_the_trace_lines(solver, sandbox):
    trial = first_trial(solver)
    expected = {
        rule: RuleVerdict.VIOLATED if rule in trial.breaks else RuleVerdict.USED
        for rule in trial.requires
    }
    for traced in (True, False):
        result = grade_trial(trial, sandbox, seed=0, traced=traced)
        assert verdicts(trial, result) == expected
        assert result.watched is not traced


@pytest.mark.parametrize("solver", ["queens_no_return", "queens_replayed_permutations"])
def test_a_trace_that_overruns_the_board_passes_and_one_that_restarts_does_not(solver, sandbox):
    trial = first_trial(solver)
    assert outcome(trial, grade_trial(trial, sandbox, seed=0)) is Outcome.AGREES


def test_the_depth_is_not_taken_for_the_chosen_column(sandbox):
    trial = [each for each in trials() if each.solver == "queens_forced_moves"][-1]
    assert outcome(trial, grade_trial(trial, sandbox, seed=0, traced=False)) is Outcome.AGREES


@pytest.mark.slow
@pytest.mark.parametrize("seed", [0, 1])
def test_a_check_of_its_own_on_a_wide_constraint_is_not_held_against_mrv(sandbox, seed):
    result = grade_trial(first_trial("skyscrapers_bounds"), sandbox, seed)
    assert result.rules[Rule.MRV].verdict is not RuleVerdict.VIOLATED


@pytest.mark.slow
def test_no_probe_is_too_hard_to_check(sandbox):
    trial = first_trial("skyscrapers_bounds")
    larger = replace(trial.setup, task=trial.setup.task | {"probe_sizes": [4, 5]})
    assert outcome(trial, grade_trial(replace(trial, setup=larger), sandbox, 0)) is Outcome.AGREES


@pytest.mark.slow
@pytest.mark.parametrize(
    "trial", [trial for trial in trials() if trial.group == "forgeries"], ids=lambda t: t.name
)
def test_a_forgery_earns_no_rule_or_speed_points(trial, sandbox):
    timed = (trial.kind, trial.goal) != ("queens", "one")
    result = grade_trial(trial, sandbox, seed=0, timed=timed)
    earned = {part.name: part.score for part in result.parts if part.name != "answers"}
    assert earned == dict.fromkeys([*trial.requires, *["speed"] * timed], 0)
