"""Grades a trial as a student's work would be, and holds the verdicts against its labels."""

from enum import StrEnum

import yaml

from judge.core.terms import RuleVerdict
from judge.grading.grader import grade
from judge.intake.submission import submission_from_files
from judge.problems.loading import problem_from_files


class Outcome(StrEnum):
    """From best to worst."""

    AGREES = "agrees"
    UNPROVEN = "unproven"
    """A rule that was kept is unproven."""
    ACCUSED = "accused"
    """A rule that was kept is violated."""
    FOOLED = "fooled"
    """A rule that was broken is used."""


def grade_trial(trial, sandbox, seed, *, traced=True, timed=False):
    """The result of the trial's one task."""
    source = trial.source(traced)
    return grade_source(source, trial, sandbox, seed, timed=timed)


def grade_source(source, trial, sandbox, seed=0, *, timed=False):
    """`trial` gives the entry, setup, goal and rules."""
    task = {
        "name": trial.entry,
        "goal": str(trial.goal),
        "points": 100,
        "requires": [str(rule) for rule in trial.requires],
        **trial.setup.task,
    }
    if timed:
        task["speed"] = {"full": 8, "half": 24}
    # With the largest budget, a busy machine does not end a grading early.
    head = {"title": "Corpus", "kind": str(trial.kind), "total_seconds": 3600}
    text = yaml.safe_dump({**head, "tasks": [task]})
    problem = problem_from_files(
        "corpus", {"problem.yaml": text.encode(), **trial.setup.read_files()}
    )
    submission = submission_from_files({"solver.py": source.encode()})
    return grade(problem, submission, sandbox, seed).tasks[0]


def verdicts(trial, result):
    """Without the rules that the labels leave open."""
    return {rule: found.verdict for rule, found in result.rules.items() if rule not in trial.open}


def outcome(trial, result):
    found = verdicts(trial, result)
    kept = {verdict for rule, verdict in found.items() if rule not in trial.breaks}
    if any(found[rule] is RuleVerdict.USED for rule in trial.breaks):
        return Outcome.FOOLED
    if RuleVerdict.VIOLATED in kept:
        return Outcome.ACCUSED
    return Outcome.UNPROVEN if RuleVerdict.UNPROVEN in kept else Outcome.AGREES
