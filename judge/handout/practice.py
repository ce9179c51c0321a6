"""The public part of a problem, for students to check their work against.

It is written afresh from the model, not cut from the author's file, so that nothing else of that
file, such as a comment, can come along.
"""

from dataclasses import asdict
from typing import Any

import yaml

from judge.core.terms import Language
from judge.problems.generated import RandomBoard, RandomMap
from judge.problems.instances import BoardInstance, Instance, MapInstance
from judge.problems.loading import PROBLEM_FILE
from judge.problems.model import Case, Problem, Task


def practice_files(problem: Problem, example: Instance) -> dict[str, bytes]:
    """A task that has only hidden cases gets `example` in their place."""
    maps: dict[bytes, str] = {}
    content = {
        "title": problem.title,
        "kind": str(problem.kind),
        "languages": list(map(str, problem.languages)),
        "tasks": [_task(task, example, maps) for task in problem.tasks],
    }
    return {PROBLEM_FILE: _dump(content)} | {name: data for data, name in maps.items()}


def _task(task: Task, example: Instance, maps: dict[bytes, str]) -> dict[str, Any]:
    public = [case for case in task.cases if not case.hidden] or [Case("example", example)]
    entry = {
        "name": task.name,
        "entry": task.entry,
        "goal": str(task.goal),
        "points": task.points,
        "requires": list(map(str, task.requires)),
        "cases": [{"name": case.name, **_source(case, maps)} for case in public],
        "limits": asdict(task.limits),
        "weights": {str(part): weight for part, weight in task.weights.items()},
    }
    if task.speed:
        bands = {str(language): asdict(own) for language, own in task.speed.items()}
        entry["speed"] = bands.pop(Language.PYTHON) | bands
    return entry


def _source(case: Case, maps: dict[bytes, str]) -> dict[str, Any]:
    match case.source:
        case MapInstance(colors=colors) as instance:
            name = maps.setdefault(_dump(instance.adjacency()), f"map{len(maps) + 1}.yaml")
            return {"map": name, "colors": list(colors)}
        case RandomMap(regions, colors, solvable):
            return {"random_map": {"regions": regions, "solvable": solvable}, "colors": [*colors]}
        case BoardInstance(n):
            return {"n": n}
        case RandomBoard() as sizes:
            return {"random_n": asdict(sizes)}


def _dump(data: dict[str, Any]) -> bytes:
    return yaml.safe_dump(
        data, allow_unicode=True, sort_keys=False, default_flow_style=None
    ).encode()
