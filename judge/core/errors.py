"""Whose fault it is: the student's, the author's or the judge's."""

from collections.abc import Iterable
from dataclasses import dataclass

from judge.core.messages import NO_MESSAGE, Message, sentences


class SubmissionError(Exception):
    """The student's fault: the files cannot be taken as a submission.

    `unread` tells two cases apart. False: nothing was handed in that could be a program (no files,
    empty files, only `judge_trace.py`). True: the files may hold the student's work in a form that
    the judge cannot read (a Word file, a RAR, a damaged zip), so a person must look at them.
    """

    def __init__(self, message: str, unread: bool = False) -> None:
        super().__init__(message)
        self.message = message if isinstance(message, Message) else Message.verbatim(message)
        self.unread = unread


@dataclass(frozen=True)
class Flaw:
    """One thing wrong in a file that an instructor wrote."""

    file: str
    line: int | None
    message: Message
    remedy: Message = NO_MESSAGE

    @property
    def in_full(self) -> Message:
        place = self.file if self.line is None else f"{self.file}:{self.line}"
        return Message("common.at", place=place, message=sentences(self.message, self.remedy))

    def __str__(self) -> str:
        return str(self.in_full)


class ProblemError(Exception):
    """The author's fault: a problem, or another of the instructor's files, is unusable."""

    def __init__(self, flaws: Iterable[Flaw]) -> None:
        self.flaws = tuple(flaws)
        super().__init__(self.flaws)

    def __str__(self) -> str:
        return "\n".join(map(str, self.flaws))


class JudgeError(Exception):
    """The judge's fault. It is never a result and never a zero; the text gives the remedy."""
