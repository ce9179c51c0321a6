"""One student, from the download to the files in the results folder."""

from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from judge.classroom.download import Download, open_download
from judge.classroom.folder import Folder, judge_version, write
from judge.classroom.overrides import Overrides, Unsettled
from judge.classroom.students import Student
from judge.copies import fingerprint
from judge.core.errors import JudgeError, ProblemError, SubmissionError
from judge.core.messages import Message
from judge.grading.grader import grade, ungradable
from judge.grading.insights import SolverFault, faults
from judge.grading.result import Result
from judge.intake.submission import submission_from_files
from judge.problems.model import Problem, files_digest
from judge.reports.html import render_report
from judge.reports.summary import Urgency, first_fix
from judge.reports.text import clip
from judge.sandbox.choose import open_sandbox
from judge.sandbox.protocol import Sandbox

_FAULT_CHARACTERS = 200


@dataclass(frozen=True)
class Job:
    """What is the same for the whole class."""

    problem: Problem
    source: Path
    folder: Folder
    sandbox: str
    seed: int
    overrides: Overrides
    stems: Mapping[str, str]
    """The name of each student's files."""


@dataclass(frozen=True)
class Marked:
    """The little of a result that the class's pages need. The rest stays on disk."""

    student: Student
    checksum: str
    reused: bool
    score: float
    task_scores: tuple[float, ...]
    fix: str
    faults: tuple[SolverFault, ...]
    unsettled: tuple[Unsettled, ...]
    overridden: bool
    overrides_not_applied: tuple[Message, ...]
    fingerprint: bytes


@dataclass(frozen=True)
class Failed:
    """The judge's fault: no result, and so no score."""

    student: Student
    cause: str


class Marker:
    """Marks one student after another, in a sandbox that it opens once and only if needed."""

    def __init__(self, job: Job) -> None:
        self._job = job
        self._conditions = f"{job.problem.digest} {job.seed} {job.sandbox} {judge_version()}"
        self._opened = ExitStack()
        self._download: Download | None = None
        self._sandbox: Sandbox | None = None

    def close(self) -> None:
        self._download = self._sandbox = None
        self._opened.close()

    def mark(self, student: Student) -> Marked | Failed:
        try:
            return self._mark(student)
        except ProblemError:
            raise
        except Exception as error:
            # Whatever broke, the next student starts afresh.
            self.close()
            is_explained = isinstance(error, JudgeError | OSError)
            return Failed(student, str(error) if is_explained else repr(error))

    def _mark(self, student: Student) -> Marked:
        job, stem = self._job, self._job.stems[student.name]
        digest, result, reused = self._result(student, stem)
        # The letter keeps a spreadsheet from taking the checksum for a number.
        checksum = f"s{digest[:8]}"
        settled = job.overrides.apply(student.name, checksum, result)
        result = settled.result
        write(job.folder.result(stem), result.to_json())
        write(job.folder.report(stem), render_report(result, student=student.name))
        write(
            job.folder.staff_report(stem), render_report(result, student=student.name, staff=True)
        )
        return Marked(
            student=student,
            checksum=checksum,
            reused=reused,
            score=result.score,
            task_scores=tuple(task.score for task in result.tasks),
            fix=_first_fault(result),
            faults=faults(result),
            unsettled=settled.unsettled,
            overridden=settled.applied > 0,
            overrides_not_applied=settled.not_applied,
            fingerprint=fingerprint(result.sources),
        )

    def _result(self, student: Student, stem: str) -> tuple[str, Result, bool]:
        """The submission's digest, its result, and whether an earlier run had that already."""
        job = self._job
        if self._download is None:
            self._download = self._opened.enter_context(open_download(job.source, job.folder.root))
        try:
            submission = submission_from_files(self._download.read(student))
        except SubmissionError as error:
            digest = files_digest({"": ascii(error).encode()})
            return digest, ungradable(job.problem, error, job.sandbox, job.seed), False
        digest = files_digest(submission.files)
        key = f"{digest} {self._conditions}"
        if result := job.folder.recall(stem, key):
            return digest, result, True
        if self._sandbox is None:
            self._sandbox = self._opened.enter_context(open_sandbox(job.sandbox))
        try:
            result = grade(job.problem, submission, self._sandbox, job.seed)
        except SubmissionError as error:
            result = ungradable(job.problem, error, job.sandbox, job.seed)
        job.folder.keep(stem, key, result)
        return digest, result, False


def _first_fault(result: Result) -> str:
    """A zero may be for a wrong file, which staff can put right, so its reason is spelt out."""
    fix = first_fix(result, staff=True)
    if fix and fix.urgency is Urgency.LOAD:
        return clip(" ".join(f"Does not load. {fix.message}".split()), _FAULT_CHARACTERS)
    return fix.title if fix else ""
