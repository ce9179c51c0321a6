"""Finds a problem's files and loads them. Nothing in a problem is ever executed."""

from collections.abc import Mapping, Sequence
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

import yaml

from judge.core.errors import Flaw, ProblemError
from judge.core.locales import locales
from judge.core.messages import Message
from judge.core.terms import Rule
from judge.files.archives import ArchiveError, ArchiveLimits, read_folder, unwrap
from judge.files.documents import read_yaml, suggest
from judge.problems.building import Builder, Fetch
from judge.problems.model import ADAPTER, ANSWERS, SPEED, SUPPORT, Problem, Sample
from judge.resources import PROBLEMS

PROBLEM_FILE = "problem.yaml"
PROBLEM_LIMITS = ArchiveLimits(files=500, file_bytes=2**20, total_bytes=10 * 2**20)
STATEMENT = "statement.md"
STATEMENTS = {locale: f"statement.{locale}.md" for locale in locales()}
_ALWAYS_TAKEN = (STATEMENT, *STATEMENTS.values(), "starter", "pictures", ADAPTER, SUPPORT)

PartialProblem = tuple[Problem | None, tuple[Flaw, ...]]
"""The sound part of a problem, if any, and every flaw in the rest."""


def bundled_problems() -> list[str]:
    return sorted(path.parent.name for path in PROBLEMS.glob(f"*/{PROBLEM_FILE}"))


def load_problem(problem: str | PathLike[str]) -> Problem:
    """A bundled problem by name, or a folder. ProblemError lists every flaw."""
    return _whole(read_problem(problem))


def problem_from_files(name: str, files: Mapping[str, bytes]) -> Problem:
    return _whole(read_problem_files(name, files))


def read_problem(problem: str | PathLike[str]) -> PartialProblem:
    folder = Path(problem)
    if folder.name == PROBLEM_FILE:
        folder = folder.parent
    # `judge start queens` leaves a folder of that name, which must not hide the problem.
    if not (folder / PROBLEM_FILE).is_file() and str(problem).lower() in bundled_problems():
        folder = PROBLEMS / str(problem).lower()
    if not folder.is_dir():
        message = Message("problem.not_found")
        return None, (Flaw(str(problem), None, message, suggest(str(problem), bundled_problems())),)
    return _read(folder.resolve().name, partial(_from_disk, folder))


def read_problem_files(name: str, files: Mapping[str, bytes]) -> PartialProblem:
    return _read(name, partial(files_under, unwrap(files)))


def files_under(files: Mapping[str, bytes], path: str) -> dict[str, bytes]:
    return {name: data for name, data in files.items() if f"{name}/".startswith(f"{path}/")}


def with_tasks(problem: Problem, choices: Mapping[str, tuple[float, Sequence[Rule]]]) -> Problem:
    """The problem with only the named tasks, each with these points and rules."""
    data = read_yaml(PROBLEM_FILE, problem.files[PROBLEM_FILE], fold_keys=True).data
    entries = []
    for task, entry in zip(problem.tasks, data["tasks"], strict=True):
        if task.name in choices:
            points, requires = choices[task.name]
            timed = task.speed and not task.kind.why_not_timed(task.goal, requires)
            parts = {ANSWERS, *requires, *([SPEED] if timed else [])}
            changes: dict[str, Any] = {
                "points": float(points),
                "requires": list(map(str, requires)),
                "speed": entry["speed"] if timed else None,
                "weights": {part: task.weights[part] for part in task.weights if part in parts},
            }
            if task.step and ANSWERS not in (entry.get("weights") or ()):
                # Its default is a share of the points, and so depends on the number of rules.
                del changes["weights"][ANSWERS]
            entries.append(entry | changes)
    kept = {
        task.name
        for task in problem.tasks
        if task.name in choices and set(choices[task.name][1]) == set(task.requires)
    }
    # Only a full-marks sample shows that an adapter works, so it must meet the new rules too.
    same_rules = len(kept) == len(entries) or bool(problem.course)
    samples = [_sample_entry(sample, kept, same_rules) for sample in problem.samples]
    data |= {"tasks": entries, "samples": samples}
    text = yaml.safe_dump(data, allow_unicode=True, sort_keys=False)
    return problem_from_files(problem.name, {**problem.files, PROBLEM_FILE: text.encode()})


def _sample_entry(sample: Sample, tasks: set[str], same_rules: bool) -> dict[str, Any]:
    """What was expected of a sample holds only for the tasks whose rules are unchanged."""
    expect = [
        {
            "task": name,
            "answers": expected.answers and str(expected.answers),
            "rules": {str(rule): str(verdict) for rule, verdict in expected.rules.items()},
        }
        for name, expected in sample.tasks.items()
        if name in tasks
    ]
    return {
        "path": sample.path,
        "description": sample.description,
        "full_marks": sample.full_marks and same_rules,
        "expect": expect,
    }


def _read(name: str, fetch: Fetch) -> PartialProblem:
    """Takes only the files that the problem uses: its folder may also hold students' work."""
    try:
        files = dict(fetch(PROBLEM_FILE))
        if PROBLEM_FILE not in files:
            message = Message("problem.no_problem_file", name=PROBLEM_FILE)
            return None, (Flaw(name, None, message, Message("problem.no_problem_file_remedy")),)
        PROBLEM_LIMITS.enforce([(PROBLEM_FILE, len(files[PROBLEM_FILE]))])
        builder = Builder(read_yaml(PROBLEM_FILE, files[PROBLEM_FILE], fold_keys=True), fetch)
        for path in _ALWAYS_TAKEN:
            files |= fetch(path)
        builder.files |= files
        problem = builder.problem(name)
        PROBLEM_LIMITS.enforce((path, len(data)) for path, data in builder.files.items())
    except ArchiveError as error:
        return None, (Flaw(name, None, error.args[0]),)
    except ProblemError as error:
        return None, error.flaws
    return problem, tuple(dict.fromkeys(builder.flaws))


def _from_disk(folder: Path, path: str) -> dict[str, bytes]:
    found = folder / path
    if found.is_dir():
        return {f"{path}/{name}": data for name, data in read_folder(found, PROBLEM_LIMITS).items()}
    if not found.is_file():
        return {}
    PROBLEM_LIMITS.enforce([(path, found.stat().st_size)])
    return {path: found.read_bytes()}


def _whole(read: PartialProblem) -> Problem:
    problem, flaws = read
    if flaws or problem is None:
        raise ProblemError(flaws)
    return problem
