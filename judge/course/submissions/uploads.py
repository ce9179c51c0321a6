"""What one request hands in, and what each of its files is: code, a report, or something else."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property, lru_cache
from pathlib import PurePosixPath

from django.utils import timezone

from judge.core.errors import SubmissionError
from judge.core.messages import Message, sentences
from judge.core.text import shorten, visible
from judge.course.assignments import versions
from judge.course.models import ProblemVersion
from judge.course.web.refusals import Refusal
from judge.files.archives import ArchiveError
from judge.handout.handout import handed_out
from judge.intake.notebooks import with_cells
from judge.intake.sources import by_content, meant_path
from judge.intake.submission import Submission as Program
from judge.intake.submission import documents, submission_from_files
from judge.intake.unpacking import HandedFile, unpack

_REPORT_SUFFIXES = (".pdf", ".docx", ".doc", ".odt", ".rtf")
"""Of one report in two formats, the earlier format is taken."""
_OTHER_REPORT_SUFFIXES = (".pages", ".pptx", ".ppt", ".html", ".md", ".tex")
"""These count only if there is none of the above, since they are often a report's sources."""


@dataclass(frozen=True)
class File:
    name: str
    data: bytes = field(repr=False)


@dataclass(frozen=True)
class Upload:
    files: Mapping[str, bytes] = field(repr=False)
    """The code, and whatever came with it, as it came."""
    attachments: Mapping[str, File] = field(default_factory=dict)
    """By the name of the hand-marked item."""
    request_key: str = ""
    received_at: datetime = field(default_factory=timezone.now)

    @property
    def all_files(self) -> list[File]:
        return [*(File(*each) for each in self.files.items()), *self.attachments.values()]

    @cached_property
    def contents(self) -> list[HandedFile]:
        """Of `files`, with the archives unpacked."""
        return _contents(self.files)

    @property
    def has_documents(self) -> bool:
        return bool(self.attachments) or any(map(_is_document, self.contents))

    @property
    def has_only_documents(self) -> bool:
        return self.has_documents and _are_documents(self.files, self.contents)


def shown_name(name: str) -> str:
    return shorten(visible(name), 255)


@contextmanager
def naming_files(names: Iterable[str]) -> Iterator[None]:
    """Add to any refusal the names of the files that it turns away."""
    try:
        yield
    except Refusal as refusal:
        shown = list(dict.fromkeys(map(shown_name, names)))
        if not shown:
            raise
        not_saved = Message("upload.not_saved", names=shown, count=len(shown))
        message = sentences(refusal.message, not_saved)
        raise Refusal(message, status=refusal.status, headers=refusal.headers) from None


def program_in(files: Mapping[str, bytes], version: ProblemVersion) -> Program:
    if not files:
        raise Refusal(Message("upload.no_code"))
    problem = versions.problem_of(version)
    try:
        program = submission_from_files(files, problem.given_contents)
    except SubmissionError as error:
        raise Refusal(error.message) from None
    languages = problem.languages
    if program.language not in languages:
        message = Message("upload.other_language", language=program.language, languages=languages)
        raise Refusal(message)
    if _handed_out(version, version.created_at).issuperset(filter(None, program.files.values())):
        raise Refusal(Message("upload.only_starter"))
    return program


def checksum(files: Mapping[str, bytes]) -> str:
    """What `sha256sum FILE` prints, or for several files `sha256sum FILES | sha256sum`."""
    sums = {name: hashlib.sha256(data).hexdigest() for name, data in sorted(files.items())}
    if len(sums) == 1:
        return next(iter(sums.values()))
    lines = "".join(f"{each}  {name}\n" for name, each in sums.items())
    return hashlib.sha256(lines.encode()).hexdigest()


def holds_only_documents(files: Mapping[str, bytes]) -> bool:
    """True of no files too."""
    return _are_documents(files, _contents(files))


def _are_documents(files: Mapping[str, bytes], contents: list[HandedFile]) -> bool:
    return not files or (bool(contents) and all(map(_is_document, contents)))


def lone_document(upload: Upload, version: ProblemVersion) -> File | None:
    """The one document among the files or inside their archives; None if there is none or several.

    Beside code, a README and pictures are not taken for a report. What the course itself hands out
    never is.
    """
    contents, handed_out = upload.contents, _handed_out(version, version.created_at)
    own = [file for file in contents if _is_document(file) and file.data not in handed_out]
    others = [file for file in own if not file.name.lower().startswith("readme")]
    found = (
        _with_suffixes(own, _REPORT_SUFFIXES)
        or _with_suffixes(others, _OTHER_REPORT_SUFFIXES)
        or (own if len(own) == len(contents) else [])
    )
    if not found:
        return None
    # The same file twice, loose and in the zip, or in two formats, is still one document.
    first, stem = found[0], PurePosixPath(found[0].name).stem
    for other in found[1:]:
        is_other_format = other.suffix != first.suffix and PurePosixPath(other.name).stem == stem
        if other.data != first.data and not is_other_format:
            return None
    return File(first.name, first.data)


def _with_suffixes(files: list[HandedFile], suffixes: Iterable[str]) -> list[HandedFile]:
    return [file for suffix in suffixes for file in files if file.suffix == suffix]


def _is_document(file: HandedFile) -> bool:
    if file.suffix == ".txt":
        return not meant_path(file.path) and not by_content(file, frozenset())
    return bool(documents({file.path: file.data}))


def _contents(files: Mapping[str, bytes]) -> list[HandedFile]:
    """The files, with each archive that opens replaced by what it holds."""
    try:
        return [file for file in unpack(files) if file.refusal or not file.is_packed]
    except ArchiveError:
        # `program_in` gives the reason.
        return []


@lru_cache(maxsize=16)
def _handed_out(version: ProblemVersion, _created_at: object) -> frozenset[bytes]:
    """The time tells apart versions that had the same id in a database since restored."""
    problem = versions.problem_of(version)
    python = versions.python_of(version)
    handouts = map(with_cells, handed_out(problem, python))
    return frozenset(data for files in handouts for data in files.values() if data)
