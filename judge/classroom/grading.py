"""One student, from the download to the files in the results folder."""

from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from markupsafe import Markup

from judge.classroom.download import Download, open_download
from judge.classroom.folder import ResultsFolder, judge_version, write
from judge.classroom.kept_files import keep_files
from judge.classroom.overrides import Overrides, Unsettled
from judge.classroom.students import Student
from judge.copies import fingerprint
from judge.core.errors import JudgeError, ProblemError, SubmissionError
from judge.core.messages import NO_MESSAGE, Message, translated
from judge.core.text import clip
from judge.files.archives import size_text
from judge.grading.grader import grade, ungradable
from judge.grading.insights import SolverFault, faults
from judge.grading.reference_times import with_reference_times
from judge.grading.result import Result
from judge.intake.submission import Submission, submission_from_files
from judge.problems.model import Problem, files_digest
from judge.reports.environment import environment
from judge.reports.html import render_report
from judge.reports.summary import Urgency, first_fix
from judge.sandbox.choose import open_sandbox
from judge.sandbox.protocol import Sandbox

_FAULT_CHARACTERS = 200


@dataclass(frozen=True)
class RunSettings:
    """What is the same for the whole class."""

    problem: Problem
    source: Path
    encoding: str | None
    folder: ResultsFolder
    sandbox: str
    seed: int
    overrides: Overrides
    stems: Mapping[str, str]
    """The name of each student's files in the results folder."""


@dataclass(frozen=True)
class Graded:
    """The little of a result that the class's pages need. The rest stays on disk."""

    student: Student
    checksum: str
    reused: bool
    score: float
    task_scores: tuple[float, ...]
    first_fault: str
    faults: tuple[SolverFault, ...]
    unsettled: tuple[Unsettled, ...]
    overridden: bool
    overrides_not_applied: tuple[Message, ...]
    fingerprint: bytes


@dataclass(frozen=True)
class NotGraded:
    """The judge's fault: no result, and so no score."""

    student: Student
    cause: Message


class StudentGrader:
    """Grades one student after another, in a sandbox that it opens once and only if needed."""

    def __init__(self, settings: RunSettings) -> None:
        self._settings = settings
        self._download_stack, self._sandbox_stack = ExitStack(), ExitStack()
        self._sandbox: Sandbox | None = None

    def close(self) -> None:
        with self._download_stack:
            self._close_sandbox()

    def grade(self, student: Student) -> Graded | NotGraded:
        try:
            return self._grade(student)
        except ProblemError:
            raise
        except Exception as error:
            # Whatever broke, the next student gets a new sandbox.
            self._close_sandbox()
            return NotGraded(student, _cause(error))

    def _close_sandbox(self) -> None:
        self._sandbox = None
        self._sandbox_stack.close()

    @cached_property
    def _download(self) -> Download:
        settings = self._settings
        opening = open_download(settings.source, settings.folder.root, settings.encoding)
        return self._download_stack.enter_context(opening)

    def _grade(self, student: Student) -> Graded:
        folder, stem = self._settings.folder, self._settings.stems[student.name]
        kept = keep_files(self._download, student, folder.files(stem), folder.files_stamp(stem))
        checksum, result, reused = self._result(student)
        decided = self._settings.overrides.apply(student.name, checksum, result)
        result = decided.result
        panel = environment().get_template("classroom/hand_in.html")
        staff_panel = panel.render(student=student, stem=stem, kept=kept, size=size_text)
        staff_report = render_report(
            result, student=student.name, staff=True, staff_panel=Markup(staff_panel)
        )
        write(folder.result(stem), result.to_json())
        write(folder.report(stem), render_report(result, student=student.name))
        write(folder.staff_report(stem), staff_report)
        return Graded(
            student=student,
            checksum=checksum,
            reused=reused,
            score=result.score,
            task_scores=tuple(task.score for task in result.tasks),
            first_fault=_first_fault(result),
            faults=faults(result),
            unsettled=decided.unsettled,
            overridden=decided.applied > 0,
            overrides_not_applied=decided.not_applied,
            fingerprint=fingerprint(result.sources),
        )

    def _result(self, student: Student) -> tuple[str, Result, bool]:
        """The checksum for overrides.csv, the result, and whether an earlier run had it already."""
        settings = self._settings
        stem = settings.stems[student.graded_as or student.name]
        doubts, files = student.doubts, {}
        try:
            hand_in = self._download.hand_in(student)
            files = dict(hand_in.files)
            if hand_in.too_large:
                doubts += (Message("downloads.too_large", names=hand_in.too_large),)
            submission = submission_from_files(files, settings.problem.given_contents)
        except SubmissionError as error:
            result = ungradable(settings.problem, error, settings.sandbox, settings.seed)
            sizes = sorted((n, self._download.size(path)) for n, path in student.files.items())
            digest = files_digest(files or {"": ascii(sizes).encode()})
            return settings.folder.checksum(stem, digest), _with_doubts(result, doubts), False
        # A decision on files that were not read must lapse when one of those changes.
        digest = files_digest(files if submission.unread else submission.files)
        checksum = settings.folder.checksum(stem, digest, submission.files)
        result, reused = self._stored_or_new(student, stem, submission)
        return checksum, _with_doubts(result, doubts), reused

    def _stored_or_new(
        self, student: Student, stem: str, submission: Submission
    ) -> tuple[Result, bool]:
        settings = self._settings
        inputs = (
            files_digest(submission.files), submission.unread, submission.notes,
            settings.problem.digest, settings.seed, settings.sandbox, judge_version(),
            *settings.problem.packages,
        )  # fmt: skip
        key = files_digest({"": ascii(inputs).encode()})
        result = settings.folder.stored_result(stem, key)
        # What the clock cut short gets another try, but a team always shares one result.
        if result and (student.graded_as or not any(task.interrupted for task in result.tasks)):
            return result, True
        if self._sandbox is None:
            self._sandbox = self._sandbox_stack.enter_context(open_sandbox(settings.sandbox))
        try:
            result = grade(settings.problem, submission, self._sandbox, settings.seed)
            result = with_reference_times(result, settings.problem, self._sandbox)
        except SubmissionError as error:
            result = ungradable(settings.problem, error, settings.sandbox, settings.seed)
        settings.folder.store_result(stem, key, result)
        return result, False


def _with_doubts(result: Result, doubts: tuple[Message, ...]) -> Result:
    if result.score >= result.max_score:
        # No earlier attempt could have earned more.
        doubts = tuple(doubt for doubt in doubts if doubt.code != "downloads.earlier_program")
    return replace(result, unreadable=(*result.unreadable, *doubts))


def _cause(error: Exception) -> Message:
    if error.args and isinstance(error.args[0], Message):
        return error.args[0]
    return Message.verbatim(str(error) if isinstance(error, JudgeError | OSError) else repr(error))


def _first_fault(result: Result) -> str:
    """A zero may be for a wrong file, which staff can put right, so its reason is spelt out."""
    fix = first_fix(result, staff=True)
    if fix and fix.urgency is Urgency.LOAD:
        reason = clip(" ".join(translated(fix.message).split()), _FAULT_CHARACTERS)
        return Message("classroom.does_not_load", reason=reason)
    return fix.title if fix else NO_MESSAGE
