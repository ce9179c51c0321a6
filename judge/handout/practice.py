"""The public part of a problem, for students to check their work against.

It is written afresh from the model, not cut from the author's file, so that nothing else of that
file, such as a comment, can come along.
"""

from dataclasses import asdict
from typing import Any

from judge.core.instance import Instance
from judge.core.messages import translated
from judge.core.terms import Language
from judge.files.documents import write_yaml
from judge.kinds.kind import KeepFile
from judge.problems.loading import PROBLEM_FILE
from judge.problems.model import Case, Problem, Task


def has_practice(problem: Problem) -> bool:
    tasks = problem.tasks
    return tasks[0].kind.practice_files() is not None and any(t.has_public_part for t in tasks)


def practice_files(problem: Problem, example: Instance) -> dict[str, bytes]:
    """A task that has only hidden cases gets `example` in their place."""
    if not has_practice(problem):
        return {}
    tasks = [task for task in problem.tasks if task.has_public_part]
    own = {**(problem.tasks[0].kind.practice_files() or {}), **problem.course_files}
    names: dict[bytes, str] = {}

    def keep_file(pattern: str, data: bytes) -> str:
        return names.setdefault(data, pattern.format(len(names) + 1))

    content = {
        "title": str.__str__(translated(problem.title)),
        "kind": problem.kind,
        "languages": list(map(str, problem.languages)),
        **({"files": list(problem.course.names)} if problem.course.names else {}),
        "tasks": [_task(task, example, keep_file) for task in tasks],
    }
    return {PROBLEM_FILE: write_yaml(content), **own} | {name: data for data, name in names.items()}


def _task(task: Task, example: Instance, keep_file: KeepFile) -> dict[str, Any]:
    if task.tests:
        limits = asdict(task.limits)
        return {
            "name": task.name,
            "points": task.points,
            "tests": task.tests.path,
            "limits": limits,
        }
    public = [case for case in task.cases if not case.hidden] or [Case("example", example)]
    entry = {
        "name": task.name,
        "entry": task.entry,
        "goal": str(task.goal),
        "points": task.points,
        **task.kind.options(),
        "requires": list(map(str, task.requires)),
        "cases": [
            {"name": case.name, **task.kind.case_entry(case.source, keep_file)} for case in public
        ],
        "limits": asdict(task.limits),
        "weights": {str(part): weight for part, weight in task.weights.items()},
    }
    if task.step:
        del entry["goal"], entry["cases"]
        entry["step"] = str(task.step)
    if task.speed:
        bands = {str(language): asdict(own) for language, own in task.speed.items()}
        entry["speed"] = bands.pop(Language.PYTHON) | bands
    return entry
