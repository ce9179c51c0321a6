"""The corpus as data: each solver, the tasks to set it, and the verdicts that it should get.

Every expected*.yaml here is read. The head of expected.yaml describes their keys.
"""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import yaml

from judge.core.terms import Goal, Rule

ROOT = Path(__file__).parent


@dataclass(frozen=True, eq=False)
class Setup:
    """What a trial's problem holds besides its entry, goal and rules."""

    name: str
    kind: str
    task: dict
    files: dict[str, str]

    def read_files(self):
        return {name: (ROOT / path).read_bytes() for name, path in self.files.items()}


@dataclass(frozen=True)
class Trial:
    """One solver on one task."""

    group: str
    solver: str
    entry: str
    setup: Setup
    goal: Goal
    requires: tuple[Rule, ...]
    breaks: frozenset[Rule]
    open: frozenset[Rule]

    @property
    def kind(self):
        return self.setup.kind

    @property
    def path(self):
        return ROOT / self.group / f"{self.solver}.py"

    @property
    def name(self):
        return f"{self.solver}.{self.entry}[{self.setup.name}: {'+'.join(self.requires)}]"

    def source(self, traced=True):
        text = self.path.read_text(encoding="utf-8")
        return text if traced else without_trace(text)


def without_trace(source):
    """The same program with no trace line, and with every other line where it was."""
    source = source.replace("from judge_trace import trace", "")
    return re.sub(r"(?m)^( +)trace\(.*\)$", r"\1pass", source)


@cache
def trials():
    files = [_load(file) for file in sorted(ROOT.glob("expected*.yaml"))]
    return tuple(trial for setups, groups in files for trial in _trials(setups, groups))


@cache
def untraced_trials():
    """The solvers that were written with no trace line. They may use any file's setups."""
    setups = {trial.setup.name: trial.setup for trial in trials()}
    return tuple(_trials(setups, _load(ROOT / "untraced" / "labels.yaml")[1]))


def _load(file):
    groups = yaml.safe_load(file.read_text(encoding="utf-8"))
    setups = {
        name: Setup(name, setup["kind"], setup.get("task", {}), setup.get("files", {}))
        for name, setup in groups.pop("setups", {}).items()
    }
    return setups, groups


def _trials(setups, groups):
    return (
        Trial(
            group,
            solver,
            task.get("entry", "solve"),
            setups[task.get("setup") or task.get("kind") or next(iter(setups))],
            Goal(task.get("goal", "one")),
            (Rule.BACKTRACKING, *map(Rule, task["requires"])),
            frozenset(map(Rule, task.get("breaks", ()))),
            frozenset(map(Rule, task.get("open", ()))),
        )
        for group, solvers in groups.items()
        for solver, tasks in solvers.items()
        for task in tasks
    )
