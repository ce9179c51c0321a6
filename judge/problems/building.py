"""Turns the sections of problem.yaml into a Problem, and notes whatever does not fit together."""

import keyword
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from judge.core.errors import Flaw, ProblemError
from judge.core.instance import Instance
from judge.core.messages import NO_MESSAGE, Message, sentences
from judge.core.terms import Language, Rule
from judge.files.archives import ArchiveError, safe_path
from judge.files.documents import DATA_KEY, Document, KeyPath, suggest
from judge.intake.course_files import languages_of
from judge.kinds import KINDS
from judge.kinds.cases import CaseFile
from judge.kinds.kind import Kind
from judge.problems.course_code import read_course_code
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
from judge.problems.pytest_file import PytestFile, read_pytest_file
from judge.problems.pytest_tasks import pytest_flaws, with_pytest
from judge.problems.schema import (
    MAX_CASES,
    MAX_TASKS,
    ProblemFile,
    SampleFile,
    TaskFile,
    spelt,
    task_file,
)
from judge.problems.sections import Sections
from judge.problems.steps import ANSWERS_SHARE, step_flaws, with_step_kinds
from judge.sandbox.packages.requirements import normalized
from judge.sandbox.protocol import CourseCode

Fetch = Callable[[str], Mapping[str, bytes]]
"""The files at or under a relative path of the problem's folder."""

_T = TypeVar("_T")
_ANSWERS_WEIGHT = 4.0


class Builder(Sections):
    def __init__(self, document: Document, fetch: Fetch) -> None:
        super().__init__(document)
        self.fetch = fetch
        self.files: dict[str, bytes] = {}
        self.warnings = list(document.warnings)
        self.parsed: dict[tuple[str, str], Any] = {}
        """What each file that a case names has given, by the case's key and the file's name."""

    def problem(self, name: str) -> Problem | None:
        """With only the tasks and samples that are sound."""
        data = self.document.data
        if not isinstance(data, dict):
            self.complain((), Message("problem.not_a_problem"), Message("problem.needs"))
            return None
        file = self.parse(ProblemFile, data, ())
        kind = self.kind(spelt(data.get("kind")))
        listed = file.tasks if file else data.get("tasks")
        if not file and listed is None:
            return None
        if kind and isinstance(listed, list):
            written = [task for task in listed if isinstance(task, dict)]
            kind = kind.with_files(_FileReader(self, ()), written)
        built = [self.task(*item, kind) for item in self.items(listed, ("tasks",), MAX_TASKS)]
        tasks = with_step_kinds([task for task in built if task])
        self.once_each(("tasks",), "task", [task.name if task else None for task in built])
        if file is None or kind is None:
            return None
        entries = self.items(file.samples, ("samples",), MAX_TASKS) if file.samples else ()
        samples = tuple(filter(None, (self.sample(*item, built) for item in entries)))
        course = read_course_code(self, self.files, file.files)
        course = replace(course, has_tests=any(task.tests for task in tasks))
        languages = self.languages(file, tasks, course)
        return Problem(
            name,
            _in_languages(file.title, file.title_in),
            kind.name,
            tasks,
            languages,
            samples,
            self.files,
            file.total_seconds,
            tuple(self.warnings),
            packages=with_pytest(self.packages(file), tasks),
            course=course,
            locale=file.locale,
        )

    def packages(self, file: ProblemFile) -> tuple[str, ...]:
        clean = [normalized(text) for text in file.packages]
        for index in (index for index, each in enumerate(clean) if not each):
            message = Message("packages.bad_requirement", given=repr(file.packages[index]))
            self.complain(("packages", index), message, Message("packages.bad_requirement_remedy"))
        return tuple(dict.fromkeys(filter(None, clean)))

    def kind(self, name: Any) -> Kind | None:
        if isinstance(name, str) and name not in KINDS:
            message = Message("problem.unknown_word", key="kind", given=repr(name[:60]))
            self.complain(("kind",), message, suggest(name, KINDS))
        return KINDS.get(name) if isinstance(name, str) else None

    def languages(
        self, file: ProblemFile, tasks: tuple[Task, ...], course: CourseCode
    ) -> tuple[Language, ...]:
        if course.adapter is None and (tested := next((t for t in tasks if t.tests), None)):
            if set(file.languages or ()) - {Language.PYTHON}:
                message = Message("pytest.python_only", task=tested.name)
                self.complain(("languages",), message, Message("pytest.python_only_remedy"))
            return (Language.PYTHON,)
        # An adapter is called as Python, whatever the language of the program that it runs.
        direct = tasks if course.adapter is None else ()
        limited = next((task for task in direct if task.signature.python_only), None)
        searches = [task for task in tasks if not task.step]
        if limited and searches and not any(task.signature.python_only for task in searches):
            return self.languages_beside_steps(file, limited)
        possible = [Language.PYTHON] if limited else list(Language)
        if limited and not set(file.languages or ()) <= set(possible):
            message = Message("problem.python_only", task=limited.name)
            self.complain(("languages",), message, Message("problem.python_only_remedy"))
        return tuple(dict.fromkeys(file.languages or languages_of(course.names) or possible))

    def languages_beside_steps(self, file: ProblemFile, step_task: Task) -> tuple[Language, ...]:
        """The author may accept others than Python, for the tasks that are whole searches."""
        listed = tuple(dict.fromkeys(file.languages or [Language.PYTHON]))
        if Language.PYTHON not in listed:
            message = Message("steps.needs_python", task=step_task.name)
            self.complain(("languages",), message, Message("steps.needs_python_remedy"))
        elif others := [str(each) for each in listed if each is not Language.PYTHON]:
            message = Message("steps.other_languages", task=step_task.name, languages=others)
            remedy = Message("steps.other_languages_remedy")
            self.warnings.append(self.document.flaw(("languages",), message, remedy))
        return listed

    def task(self, path: KeyPath, data: Any, kind: Kind | None) -> Task | None:
        before = len(self.flaws)
        file = self.parse(task_file(kind), data, path)
        as_written = len(self.flaws) == before
        if file:
            kind = kind and kind.with_options(file)
            self.check_task(path, file, kind, as_written)
        listed = file.cases if file else isinstance(data, dict) and data.get("cases")
        # A step that is misspelt is not in `file`, but still says that no cases are meant.
        if isinstance(data, dict) and (data.get("step"), data.get("tests")) != (None, None):
            listed = None
        elif file and listed is None and not file.step:
            message = Message("problem.missing", key="'cases'")
            self.complain((*path, "cases"), message, Message("problem.add_it"))
        tests = self.tests(path, file) if file else None
        wanted = listed is not None if file else listed
        entries = self.items(listed, (*path, "cases"), MAX_CASES) if wanted else ()
        groups = [self.cases(*item, kind) if kind else [] for item in entries]
        cases = [case for group in groups for case in group]
        kind = kind and kind.with_cases([case.source for case in cases])
        timed = file and file.speed and not file.step and as_written
        if file and kind and timed and (reason := kind.why_not_timed(file.goal, file.requires)):
            self.complain((*path, "speed"), reason, Message("problem.remove_speed"))
        self.once_each((*path, "cases"), "case", [g[0].name if g else None for g in groups])
        if len(cases) > MAX_CASES:
            message = Message("problem.too_many_cases", cases=len(cases), most=MAX_CASES)
            self.complain((*path, "cases"), message, Message("problem.too_many_cases_remedy"))
        if file is None or kind is None or len(self.flaws) > before or not all(groups):
            return None
        if file.tests and not tests:  # Its flaw was noted where an earlier task named it.
            return None
        return Task(
            name=file.name,
            kind=kind,
            entry=file.entry or file.name,
            goal=file.goal,
            points=file.points,
            requires=tuple(dict.fromkeys(file.requires)),
            cases=tuple(cases),
            limits=Limits(file.limits.cpu_seconds, file.limits.memory_mb),
            speed=_bands(file),
            weights=_default_weights(file) | file.weights,
            description=_in_languages(file.description, file.description_in),
            line=self.document.line(path),
            step=file.step,
            tests=tests,
        )

    def tests(self, path: KeyPath, file: TaskFile) -> PytestFile | None:
        if file.tests is None:
            return None
        tests = _FileReader(self, path).read_file("tests", file.tests, read_pytest_file)
        for key, message, remedy in pytest_flaws(file, tests):
            self.complain((*path, key), message, remedy)
        return tests

    def check_task(
        self, path: KeyPath, file: TaskFile, kind: Kind | None, as_written: bool
    ) -> None:
        def complain(key: str, message: Message, remedy: Message) -> None:
            self.complain((*path, key), message, remedy)

        entry = file.entry or file.name
        if not file.tests and (not entry.isidentifier() or keyword.iskeyword(entry)):
            message = Message("problem.bad_entry", name=repr(entry))
            complain("entry", message, Message("problem.bad_entry_remedy"))
        if file.step:
            for flaw in step_flaws(file, file.step, kind, as_written):
                complain(*flaw)
        elif kind and file.goal not in kind.goals:
            having = [name for name, other in KINDS.items() if file.goal in other.goals]
            message = Message("problem.wrong_goal", goal=file.goal, kinds=having)
            complain("goal", message, Message("problem.wrong_goal_remedy", goals=kind.goals))
        if kind and Rule.DEGREE in file.requires and kind.instance_type.all_are_neighbors:
            message = kind.words.say("problem.no_degree", kind=kind.name)
            complain("requires", message, Message("problem.no_degree_remedy"))
        for rule in (Rule.MRV, Rule.DEGREE):
            if {rule, Rule.FIXED_ORDER} <= set(file.requires):
                message = Message("problem.contradiction", rule=rule)
                complain("requires", message, Message("problem.contradiction_remedy"))
        if any(bands.half < bands.full for bands in _bands(file).values()):
            complain("speed", Message("problem.bands"), Message("problem.bands_remedy"))
        # The rest would blame the author for whatever a flaw above has removed.
        if not as_written or (file.step and (file.speed or not file.requires)):
            return
        parts = _default_weights(file)
        for name in file.weights:
            if name not in parts:
                message = Message("problem.idle_weight", name=repr(name))
                self.complain((*path, "weights", name), message, suggest(name, parts))
        if not any((parts | file.weights).values()):
            complain("weights", Message("problem.no_weight"), Message("problem.no_weight_remedy"))

    def cases(self, path: KeyPath, data: Any, kind: Kind) -> list[Case]:
        """Those of one entry: most often one, and none if it has a flaw."""
        before = len(self.flaws)
        file = self.parse(kind.case_file, data, path)
        if file is None:
            return []
        as_written = len(self.flaws) == before
        sources = kind.read_case(file, _CaseReader(self, path, kind, file, as_written))
        if len(self.flaws) > before:
            return []
        cases = []
        for number, (label, source) in enumerate(sources.items(), 1):
            name = file.name
            # The name is shown to students, so it must not give the input away.
            if not name and (file.hidden or not isinstance(source, Instance)):
                sort = DATA_KEY if DATA_KEY in file.keys else "random"
                name = f"{'hidden' if file.hidden else sort}-{int(path[-1]) + 1}"
            if not name and not label:
                name = f"{min(file.keys)}-{int(path[-1]) + 1}"
            if name and len(sources) > 1:
                name = f"{name}-{number}"
            cases.append(Case(name or label, source, file.hidden, self.document.line(path)))
        return cases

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
                    message = Message("problem.not_required", task=entry.task, rule=rule)
                    self.complain(place, message, Message("problem.remove_it"))
            elif None not in tasks:
                message = Message("problem.no_task", name=repr(entry.task))
                self.complain(place, message, suggest(entry.task, sound))
        sample = Sample(found, file.description, file.full_marks, expected)
        return replace(sample, line=self.document.line(path)) if len(self.flaws) == before else None

    def take(self, path: KeyPath, name: str, note: Message = NO_MESSAGE) -> str | None:
        """Make a file or folder part of the problem, and give its clean path."""
        try:
            name = safe_path(name)
            found = self.fetch(name)
        except ArchiveError as error:
            self.complain(path, error.args[0], Message("problem.keep_inside"))
            return None
        if not found:
            remedy = sentences(Message("problem.no_file_remedy"), note)
            self.complain(path, Message("problem.no_file", name=repr(name)), remedy)
            return None
        self.files |= found
        return name

    def once_each(self, path: KeyPath, noun: str, names: list[str | None]) -> None:
        for name in (name for name, times in Counter(names).items() if name and times > 1):
            second = names.index(name, names.index(name) + 1)
            message = Message(f"problem.same_name_{noun}", name=repr(name))
            self.complain((*path, second), message, Message("problem.own_name"))


@dataclass(frozen=True)
class _FileReader:
    builder: Builder
    path: KeyPath

    def read_file(
        self,
        key: str,
        name: str,
        parse: Callable[[str, bytes, list[Flaw]], _T],
        note: Message = NO_MESSAGE,
    ) -> _T | None:
        builder = self.builder
        if (key, name) not in builder.parsed:
            builder.parsed[key, name] = None
            if found := builder.take((*self.path, key), name, note):
                try:
                    content = builder.files.get(found, b"")
                    builder.parsed[key, name] = parse(found, content, builder.warnings)
                except ProblemError as error:
                    builder.flaws += error.flaws
        parsed: _T | None = builder.parsed[key, name]
        return parsed


@dataclass(frozen=True)
class _CaseReader(_FileReader):
    kind: Kind
    file: CaseFile
    as_written: bool
    """If not, a flawed key was dropped, and a complaint about the rest could be unjust."""

    def complain(self, message: Message, remedy: Message, *key: str | int) -> None:
        if self.as_written:
            self.builder.complain((*self.path, *key), message, remedy)

    def wrong_keys(self, needed: Message) -> None:
        given = sorted(self.file.keys) or [Message("problem.no_keys")]
        message = Message("problem.wrong_keys", kind=self.kind.name, needed=needed, given=given)
        self.complain(message, Message("problem.wrong_keys_remedy"))


def _bands(file: TaskFile) -> dict[Language, Bands]:
    if file.speed is None:
        return {}
    special = {Language.GO: file.speed.go, Language.CPP: file.speed.cpp}
    special[Language.JAVA] = file.speed.java
    chosen = {language: special.get(language) or file.speed for language in Language}
    return {language: Bands(bands.full, bands.half) for language, bands in chosen.items()}


def _default_weights(file: TaskFile) -> dict[str, float]:
    others = [*map(str, file.requires), *([SPEED] if file.speed else [])]
    answers = len(others) * ANSWERS_SHARE / (1 - ANSWERS_SHARE) if file.step else _ANSWERS_WEIGHT
    return {ANSWERS: answers} | dict.fromkeys(others, 1.0)


def _in_languages(text: str, translations: Mapping[str, str]) -> str:
    return Message.in_languages(text, translations) if translations else text
