"""Turns the sections of problem.yaml into a Problem, and notes whatever does not fit together."""

import keyword
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

from judge.core.errors import ProblemError
from judge.core.terms import Goal, Kind, Language, Rule
from judge.files.archives import ArchiveError, safe_path
from judge.problems.documents import Document, KeyPath, suggest
from judge.problems.generated import RandomBoard, RandomMap
from judge.problems.instances import BoardInstance, Instance, MapInstance, palette
from judge.problems.maps import Adjacency, bundled_maps, load_map, parse_map
from judge.problems.model import (
    ANSWERS,
    SPEED,
    Bands,
    Case,
    Expected,
    Limits,
    Problem,
    Sample,
    Task,
)
from judge.problems.schema import (
    MAX_CASES,
    MAX_TASKS,
    CaseFile,
    ProblemFile,
    SampleFile,
    TaskFile,
    spelt,
)
from judge.problems.sections import Sections
from judge.problems.timed import untimeable

Fetch = Callable[[str], Mapping[str, bytes]]
"""The files at or under a relative path of the problem's folder."""

_ANSWERS_WEIGHT = 4.0


class Builder(Sections):
    def __init__(self, document: Document, fetch: Fetch) -> None:
        super().__init__(document)
        self.fetch = fetch
        self.files: dict[str, bytes] = {}
        self.maps: dict[str, Adjacency | None] = {}

    def problem(self, name: str) -> Problem | None:
        """With only the tasks and samples that are sound."""
        data = self.document.data
        if not isinstance(data, dict):
            self.complain((), "This is not a problem.", "It needs a title, a kind and tasks.")
            return None
        file = self.parse(ProblemFile, data, ())
        kind = file.kind if file else next((k for k in Kind if k == spelt(data.get("kind"))), None)
        listed = file.tasks if file else data.get("tasks")
        if not file and listed is None:
            return None
        built = [self.task(*item, kind) for item in self.items(listed, ("tasks",), MAX_TASKS)]
        tasks = tuple(task for task in built if task)
        self.once_each(("tasks",), "task", [task.name if task else None for task in built])
        if file is None:
            return None
        entries = self.items(file.samples, ("samples",), MAX_TASKS) if file.samples else ()
        samples = tuple(filter(None, (self.sample(*item, built) for item in entries)))
        languages = tuple(dict.fromkeys(file.languages))
        return Problem(
            name, file.title, file.kind, tasks, languages, samples, self.files, file.total_seconds
        )

    def task(self, path: KeyPath, data: Any, kind: Kind | None) -> Task | None:
        before = len(self.flaws)
        file = self.parse(TaskFile, data, path)
        if file:
            self.check_task(path, file, kind, as_written=len(self.flaws) == before)
        listed = file.cases if file else isinstance(data, dict) and data.get("cases")
        entries = self.items(listed, (*path, "cases"), MAX_CASES) if file or listed else ()
        cases = [self.case(*item, kind) for item in entries]
        self.once_each((*path, "cases"), "case", [case.name if case else None for case in cases])
        if file is None or len(self.flaws) > before or None in cases:
            return None
        return Task(
            name=file.name,
            entry=file.entry or file.name,
            goal=file.goal,
            points=file.points,
            requires=tuple(dict.fromkeys(file.requires)),
            cases=tuple(filter(None, cases)),
            limits=Limits(file.limits.cpu_seconds, file.limits.memory_mb),
            speed=_bands(file),
            weights=_default_weights(file) | file.weights,
            description=file.description,
            line=self.document.line(path),
        )

    def check_task(
        self, path: KeyPath, file: TaskFile, kind: Kind | None, as_written: bool
    ) -> None:
        def complain(key: str, message: str, remedy: str) -> None:
            self.complain((*path, key), message, remedy)

        entry = file.entry or file.name
        if not entry.isidentifier() or keyword.iskeyword(entry):
            complain("entry", f"{entry!r} cannot name a function.", "Set an entry such as solve.")
        if file.goal is Goal.DISTINCT and kind is Kind.COLORING:
            complain("goal", "The goal distinct is for queens only.", "Use one or all.")
        if Rule.DEGREE in file.requires and kind is Kind.QUEENS:
            message = "degree cannot be shown on queens: every column has the same degree."
            complain("requires", message, "Remove degree.")
        for rule in (Rule.MRV, Rule.DEGREE):
            if {rule, Rule.FIXED_ORDER} <= set(file.requires):
                message = f"{rule} and fixed_order contradict each other."
                complain("requires", message, "Keep one, or make two tasks.")
        if any(bands.half < bands.full for bands in _bands(file).values()):
            complain("speed", "half is less than full.", "half is the slower band: raise it.")
        # The rest would blame the author for whatever a flaw above has removed.
        if not as_written:
            return
        if file.speed and kind and (reason := untimeable(kind, file.goal, file.requires)):
            complain("speed", reason, "Remove speed from this task.")
        parts = _default_weights(file)
        for name in file.weights:
            if name not in parts:
                message = f"{name!r} has a weight, but earns no points in this task."
                self.complain((*path, "weights", name), message, suggest(name, parts))
        if not any((parts | file.weights).values()):
            complain("weights", "Every weight is 0.", "Give at least one a positive weight.")

    def case(self, path: KeyPath, data: Any, kind: Kind | None) -> Case | None:
        before = len(self.flaws)
        file = self.parse(CaseFile, data, path)
        if file is None or kind is None:
            return None
        adjacency = self.map((*path, "map"), file.map) if file.map else None
        if len(self.flaws) > before or (file.map and not adjacency):
            return None
        given = file.model_fields_set - {"name", "hidden"}
        source: Instance | RandomMap | RandomBoard | None
        if kind is Kind.COLORING and given in ({"map", "colors"}, {"random_map", "colors"}):
            source = self.map_source(path, file, adjacency)
            label = PurePosixPath(file.map or "random").stem
            label += f"-{len(source.colors)}" if source else ""
        elif kind is Kind.QUEENS and given in ({"n"}, {"random_n"}):
            source, label = self.board_source(path, file), f"n{file.n}" if file.n else "random"
        else:
            needs = "n (or random_n)" if kind is Kind.QUEENS else "map (or random_map) and colors"
            message = f"A {kind} case needs {needs}, but has {', '.join(sorted(given)) or 'none'}."
            self.complain(path, message, "Give exactly those keys.")
            return None
        if file.hidden or file.random_map or file.random_n:
            # The name is shown to students, so it must not give the input away.
            label = f"{'hidden' if file.hidden else 'random'}-{int(path[-1]) + 1}"
        line = self.document.line(path)
        return Case(file.name or label, source, file.hidden, line) if source else None

    def map_source(
        self, path: KeyPath, file: CaseFile, adjacency: Adjacency | None
    ) -> MapInstance | RandomMap | None:
        colors = palette(file.colors) if isinstance(file.colors, int) else tuple(file.colors or ())
        if not self.once_each((*path, "colors"), "colour", list(colors)):
            return None
        if file.random_map is None:
            return MapInstance.named(adjacency or {}, colors)
        if len(colors) < 2:
            self.complain(path, "A random map needs at least 2 colours.", "Give more colours.")
        elif len(colors) > 3 and not file.random_map.solvable:
            message = "Every planar map can be coloured with 4 colours."
            self.complain(path, message, "Give an unsolvable random map 2 or 3.")
        else:
            return RandomMap(file.random_map.regions, colors, file.random_map.solvable)
        return None

    def board_source(self, path: KeyPath, file: CaseFile) -> BoardInstance | RandomBoard | None:
        if file.random_n is None:
            return BoardInstance(file.n or 0)
        if file.random_n.smallest > file.random_n.largest:
            self.complain(path, "smallest is greater than largest.", "Swap them.")
            return None
        return RandomBoard(file.random_n.smallest, file.random_n.largest)

    def map(self, path: KeyPath, name: str) -> Adjacency | None:
        """Each map is read, and blamed, once."""
        if name not in self.maps:
            self.maps[name] = None
            if name.lower() in bundled_maps():
                self.maps[name] = load_map(name)
            elif found := self.take(path, name, f"Bundled maps: {', '.join(bundled_maps())}."):
                try:
                    self.maps[name] = parse_map(found, self.files.get(found, b""))
                except ProblemError as error:
                    self.flaws += error.flaws
        return self.maps[name]

    def sample(self, path: KeyPath, data: Any, tasks: list[Task | None]) -> Sample | None:
        before = len(self.flaws)
        file = self.parse(SampleFile, data, path)
        found = file and self.take((*path, "path"), file.path)
        if not file or not found:
            return None
        sound = {task.name: task for task in tasks if task}
        expected = {}
        for index, entry in enumerate(file.expect):
            place = (*path, "expect", index)
            if entry.task in sound:
                expected[entry.task] = Expected(entry.answers, entry.rules)
                for rule in sorted(entry.rules.keys() - set(sound[entry.task].requires)):
                    self.complain(place, f"{entry.task} does not require {rule}.", "Remove it.")
            elif None not in tasks:
                self.complain(place, f"{entry.task!r} is not a task.", suggest(entry.task, sound))
        sample = Sample(found, file.description, file.full_marks, expected)
        return replace(sample, line=self.document.line(path)) if len(self.flaws) == before else None

    def take(self, path: KeyPath, name: str, note: str = "") -> str | None:
        """Make a file or folder part of the problem, and give its clean path."""
        try:
            name = safe_path(name)
            found = self.fetch(name)
        except ArchiveError as error:
            self.complain(path, str(error), "Keep it inside the problem's folder.")
            return None
        if not found:
            remedy = f"Give its path from the folder of problem.yaml. {note}".strip()
            self.complain(path, f"There is no file {name!r}.", remedy)
            return None
        self.files |= found
        return name

    def once_each(self, path: KeyPath, noun: str, names: list[str | None]) -> bool:
        repeated = [name for name, times in Counter(names).items() if name and times > 1]
        for name in repeated:
            second = names.index(name, names.index(name) + 1)
            message = f"Two {noun}s are named {name!r}."
            self.complain((*path, second), message, "Give each a name of its own.")
        return not repeated


def _bands(file: TaskFile) -> dict[Language, Bands]:
    if file.speed is None:
        return {}
    special = {Language.GO: file.speed.go, Language.CPP: file.speed.cpp}
    chosen = {language: special.get(language) or file.speed for language in Language}
    return {language: Bands(bands.full, bands.half) for language, bands in chosen.items()}


def _default_weights(file: TaskFile) -> dict[str, float]:
    others = [*map(str, file.requires), *([SPEED] if file.speed else [])]
    return {ANSWERS: _ANSWERS_WEIGHT} | dict.fromkeys(others, 1.0)
