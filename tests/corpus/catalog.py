"""The corpus as data: each solver, the tasks to set it, and the verdicts that it should get."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import yaml

from judge.core.terms import Goal, Rule

ROOT = Path(__file__).parent


@dataclass(frozen=True)
class Trial:
    """One solver on one task."""

    group: str
    solver: str
    entry: str
    kind: str
    goal: Goal
    requires: tuple[Rule, ...]
    breaks: frozenset[Rule]
    open: frozenset[Rule]

    @property
    def path(self):
        return ROOT / self.group / f"{self.solver}.py"

    @property
    def name(self):
        return f"{self.solver}.{self.entry}[{'+'.join(self.requires)}]"

    def source(self, traced=True):
        text = self.path.read_text(encoding="utf-8")
        return text if traced else without_trace(text)


def without_trace(source):
    """The same program with no trace line, and with every other line where it was."""
    source = source.replace("from judge_trace import trace", "")
    return re.sub(r"(?m)^( +)trace\(.*\)$", r"\1pass", source)


@cache
def trials():
    groups = yaml.safe_load((ROOT / "expected.yaml").read_text(encoding="utf-8"))
    return tuple(
        Trial(
            group,
            solver,
            task.get("entry", "solve"),
            task.get("kind", "coloring"),
            Goal(task.get("goal", "one")),
            (Rule.BACKTRACKING, *map(Rule, task["requires"])),
            frozenset(map(Rule, task.get("breaks", ()))),
            frozenset(map(Rule, task.get("open", ()))),
        )
        for group, solvers in groups.items()
        for solver, tasks in solvers.items()
        for task in tasks
    )
