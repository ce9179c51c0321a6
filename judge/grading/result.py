"""The outcome of grading: all that a report needs, as plain data.

Results are stored as JSON and must open in later releases, so a new field needs a default.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Literal

from pydantic import TypeAdapter

from judge.audit.findings import Advice, Replay, RuleFinding
from judge.core.instance import Instance
from judge.core.locales import ENGLISH, using_locale
from judge.core.message_json import add_codes, with_codes
from judge.core.messages import NO_MESSAGE, Message, all_translated
from judge.core.model import Assignment
from judge.core.terms import CaseVerdict, Goal, Language, Rule, Step
from judge.sandbox.protocol import Crash


@dataclass(frozen=True)
class CaseResult:
    name: str
    verdict: CaseVerdict
    cpu_seconds: float = 0.0
    message: Message = NO_MESSAGE
    hint: Message = NO_MESSAGE
    hidden: bool = False
    instance: Instance | None = None
    shown: Assignment | None = None
    """What to draw: the answer, or a solution that was missed."""
    missed: bool = False
    """`shown` is a solution that the answer lacks."""
    marked: tuple[int, ...] = ()
    """The variables at fault."""
    output: str = ""
    crash: Crash | None = None
    nodes: int | None = None
    """Tries traced; None without a trace line."""
    reference_nodes: int | None = None
    call: str = ""
    """The input, if `instance` does not show it: a step's call, or what a program was given."""
    reference_cpu_seconds: float | None = None
    """None unless `with_reference_times` has measured it."""

    @property
    def is_experiment(self) -> bool:
        """It is visible, and its time is that of a search and not of a crash."""
        ran = (CaseVerdict.ACCEPTED, CaseVerdict.WRONG_ANSWER, CaseVerdict.TIME_LIMIT)
        return not self.hidden and self.instance is not None and self.verdict in ran

    @property
    def lacks_solution(self) -> bool:
        """The answer misses a solution, or is an unfinished one."""
        return self.missed or (self.shown is not None and None in self.shown)


@dataclass(frozen=True)
class Speed:
    ratio: float
    """The solver's CPU time over the reference's."""
    cpu_seconds: float
    reference_cpu_seconds: float
    full: float
    half: float
    pairs: int
    """How many times each side was measured."""
    stopped: bool = False
    """The solver was stopped for being too slow, so its time is a lower bound."""
    nodes: int | None = None
    reference_nodes: int | None = None
    doubt: Message = NO_MESSAGE
    """Why this time does not count, whatever the ratio; empty if it counts."""
    failed: bool = False
    """A timed run crashed or answered wrongly, which no override of a rule can mend."""
    staff_decision: Message = NO_MESSAGE
    """A person's word on whether this time counts."""


@dataclass(frozen=True)
class Part:
    """One line of a task's arithmetic."""

    name: str
    """`answers`, a rule, or `speed`."""
    score: float
    max_score: float
    reason: Message


@dataclass(frozen=True)
class NotRun:
    """The work on a task that was left undone when the time for the whole grading was over."""

    cases: tuple[str, ...]
    rules: bool
    speed: bool
    message: Message
    """Why the time was over."""
    hint: Message
    machine_busy: bool = False
    """The clock ended the grading, and not the solver's own use of time."""


@dataclass(frozen=True)
class TaskResult:
    name: str
    score: float
    max_score: float
    cases: tuple[CaseResult, ...]
    rules: Mapping[Rule, RuleFinding]
    speed: Speed | None
    entry: str
    goal: Goal
    parts: tuple[Part, ...]
    watched: bool = False
    """The solver has no trace line, so the rules were judged by watching it run."""
    replay: Replay | None = None
    advice: tuple[Advice, ...] = ()
    not_run: NotRun | None = None
    interrupted: bool = False
    """A busy machine left work undone, and no person has confirmed the score yet."""
    course_fault: Crash | None = None
    """How the adapter or a support file failed, until a person has confirmed the score."""
    step: Step | None = None
    """The one function of a search that it checks. All its calls are then one case."""
    tests: str = ""
    """The pytest file whose tests are its cases, if any."""

    @property
    def answered(self) -> bool:
        """The solver returned an answer, right or wrong, on some case."""
        answers = (CaseVerdict.ACCEPTED, CaseVerdict.WRONG_ANSWER)
        return any(case.verdict in answers for case in self.cases)


@dataclass(frozen=True)
class Source:
    name: str
    text: str


@dataclass(frozen=True, kw_only=True)
class Result:
    format: Literal[1] = 1
    problem: str
    seed: int | None
    """None in a copy for a student who must not learn it."""
    sandbox: str
    score: float
    max_score: float
    tasks: tuple[TaskResult, ...]
    title: str
    kind: str
    language: Language
    sources: tuple[Source, ...] = ()
    notes: tuple[Message, ...] = ()
    """How the hand-in was read, such as which of two files was graded."""
    unreadable: tuple[Message, ...] = ()
    """What the hand-in holds that the judge could not read, and a person may."""
    packages: tuple[str, ...] = ()
    """`name==version` for each package that the sandbox had."""
    adapted: bool = False
    """The tasks' entries are an adapter's functions, and not the student's."""

    @property
    def failed_to_load(self) -> bool:
        """No task's code ran, so this result says nothing of any case."""
        verdicts = {case.verdict for task in self.tasks for case in task.cases}
        return verdicts == {CaseVerdict.LOAD_ERROR}

    def for_student(self, *, keep_seed: bool = False) -> "Result":
        """A copy that holds only the name and the verdict of each hidden case."""
        tasks = tuple(map(_for_student, self.tasks))
        return replace(self, tasks=tasks, seed=self.seed if keep_seed else None)

    def to_json(self) -> str:
        """Always in English, with the codes from which a report can be worded in any language."""
        with using_locale(ENGLISH):
            result = all_translated(self)
            data = _adapter().dump_python(result, mode="json")
            add_codes(result, data)
        return json.dumps(data, separators=(",", ":"))

    @staticmethod
    def from_json(text: str | bytes) -> "Result":
        """Text that was stored without a code, as by 0.1.0, comes back as a verbatim message."""
        result: Result = with_codes(_adapter().validate_json(text), json.loads(text))
        return result


def _for_student(task: TaskResult) -> TaskResult:
    # The error may quote a hidden input.
    fault = task.course_fault and Crash(NO_MESSAGE, in_course_code=True)
    return replace(task, cases=tuple(map(_withheld, task.cases)), course_fault=fault)


def _withheld(case: CaseResult) -> CaseResult:
    return CaseResult(case.name, case.verdict, hidden=True) if case.hidden else case


@cache
def _adapter() -> TypeAdapter[Result]:
    import judge.kinds  # noqa: F401  (Each kind's instances can be read once it is imported.)

    return TypeAdapter(Result)
