"""Whose fault it is: the student's, the author's or the judge's."""

from collections.abc import Iterable
from dataclasses import dataclass


class SubmissionError(Exception):
    """The student's fault: the files cannot be taken as a submission."""


@dataclass(frozen=True)
class Flaw:
    """One thing wrong in a file that an instructor wrote."""

    file: str
    line: int | None
    message: str
    remedy: str = ""

    def __str__(self) -> str:
        place = self.file if self.line is None else f"{self.file}:{self.line}"
        return f"{place}: {self.message} {self.remedy}".rstrip()


class ProblemError(Exception):
    """The author's fault: a problem, or another of the instructor's files, is unusable."""

    def __init__(self, flaws: Iterable[Flaw]) -> None:
        self.flaws = tuple(flaws)
        super().__init__(self.flaws)

    def __str__(self) -> str:
        return "\n".join(map(str, self.flaws))


class JudgeError(Exception):
    """The judge's fault. It is never a result and never a zero; the text gives the remedy."""
