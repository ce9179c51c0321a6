"""A student's files, however they were packed, as one program.

`judge check`, class runs, the site and the API all come here:

    submission = submission_from_files(files, starters)  # or read_submission(path)

`files` is all that was handed in, as it came: give archives, reports and data files too, whole.
Where there is no program to grade, `SubmissionError` says why, and its `unread` says whether a
person must look at the files.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path, PurePosixPath

from judge.core.errors import SubmissionError
from judge.core.messages import Message
from judge.core.terms import Language
from judge.files.archives import ArchiveError, read_folder, unwrap
from judge.files.source_text import source_text
from judge.intake import companions
from judge.intake.formats import ARCHIVES, DOCUMENTS, WRITINGS, Format
from judge.intake.functions import parse_python
from judge.intake.notebook_sources import NotebookChoice
from judge.intake.notebooks import notebook_in
from judge.intake.refusals import refusal, why_unreadable
from judge.intake.selection import Selection
from judge.intake.sources import (
    SOURCE_LIMITS,
    SourceFile,
    by_content,
    by_name,
    meant_path,
    without_layout,
)
from judge.intake.unpacking import PACKED_LIMITS, UPLOAD_LIMITS, HandedFile, unpack
from judge.sandbox.inside.cells import in_order
from judge.sandbox.protocol import Program

__all__ = [
    "PACKED_LIMITS",
    "SOURCE_LIMITS",
    "UPLOAD_LIMITS",
    "Submission",
    "documents",
    "read_submission",
    "submission_from_files",
]

_DOCUMENT_SUFFIXES = {
    ".pdf", ".doc", ".docx", ".odt", ".rtf", ".pages", ".md", ".tex", ".ppt", ".pptx", ".xls",
    ".xlsx", ".png", ".jpg", ".jpeg", ".gif", ".heic", ".svg", ".mp4", ".mov",
}  # fmt: skip


@dataclass(frozen=True)
class Submission(Program):
    """The program to grade, and what there is to say about the rest of the hand-in."""

    unread: tuple[Message, ...] = ()
    """One for each file that may hold the student's work, or that the program may need, but that
    was not graded. With any, a person must look at the hand-in."""
    notes: tuple[Message, ...] = ()
    """Choices that the student should know of and nobody has to check, such as a starter left out.
    """


def read_submission(path: str | PathLike[str], starters: Iterable[bytes] = ()) -> Submission:
    """One file, or a folder or archive of them."""
    path = Path(path)
    if path.is_dir():
        try:
            files = read_folder(path, replace(PACKED_LIMITS, files=UPLOAD_LIMITS.files))
        except ArchiveError as error:
            raise SubmissionError(error.message, unread=True) from error
    else:
        with path.open("rb") as file:
            files = {path.name: file.read(min(path.stat().st_size, PACKED_LIMITS.file_bytes) + 1)}
    return submission_from_files(files, starters)


def documents(files: Mapping[str, bytes]) -> list[str]:
    """The names, as given, of the reports, pictures and the like: what is there for a person to
    read, and is no part of the program. Archives are not opened."""
    return [name for name, data in files.items() if _is_document(HandedFile(name, data))]


def submission_from_files(files: Mapping[str, bytes], starters: Iterable[bytes] = ()) -> Submission:
    """`starters` are the contents of the files that the problem hands out, if it is known.

    Without them, a starter is known by its functions that are not written yet.
    """
    known_starters = frozenset(without_layout(text) for data in starters for text in _code(data))
    try:
        handed = unpack(files)
        selection, rest = _select(handed, known_starters)
        return _submission(selection, rest, handed)
    except ArchiveError as error:
        raise SubmissionError(error.message, unread=True) from error


def _code(starter: bytes) -> list[str]:
    if notebook := notebook_in("starter", starter):
        return [notebook.python, *(text for _, text in notebook.written.values())]
    return [source_text(starter)]


def _select(
    handed: list[HandedFile], known_starters: frozenset[str]
) -> tuple[Selection, list[HandedFile]]:
    """The source to grade, and the files that are not source."""
    named = [source for file in handed if (source := by_name(file, known_starters))]
    choice = NotebookChoice(list(named), known_starters)
    choice.add_all(handed)
    selection = Selection(unread=choice.unread, notes=choice.notes)
    selection.add(choice.sources)
    taken = {source.file.path for source in named} | choice.taken
    rest = [file for file in handed if file.path not in taken] + choice.data
    guessed = _unnamed_sources(rest, bool(selection.work), known_starters)
    selection.add(guessed)
    selection.require_one_language()
    taken |= {source.file.path for source in guessed} | selection.passed_over
    return selection, [file for file in rest if taken.isdisjoint((file.path, *file.archives))]


def _unnamed_sources(
    files: list[HandedFile], has_work: bool, known_starters: frozenset[str]
) -> list[SourceFile]:
    """Texts that hold a program, though their names do not say so."""
    # Beside real work, any other ending is that of a backup or of data.
    files = [file for file in files if not has_work or file.suffix in ("", ".txt")]
    found = [by_content(file, known_starters) for file in files if not meant_path(file.path)]
    sources = [source for source in found if source]
    if sum(len(source.file.data) for source in sources) > SOURCE_LIMITS.total_bytes:
        return sources  # Too much to parse. The selection will say so.
    # Notes that quote some code are no Python file.
    whole = [s for s in sources if s.language is Language.PYTHON and parse_python(s.text)]
    return whole if whole or has_work else sources


def _submission(
    selection: Selection, rest: list[HandedFile], handed: list[HandedFile]
) -> Submission:
    sources, work = selection.sources, selection.work
    unreadable = [message for file in rest if (message := why_unreadable(file, work))]
    # A starter is graded only when it is all there is: `judge check` is run on it at first.
    if not sources or (not work and (unreadable or selection.unread)):
        raise refusal(handed, unreadable + selection.unread)
    if not work and (writings := [file.path for file in rest if file.format in WRITINGS]):
        unreadable = [Message("intake.only_starter", names=writings)]
    language = sources[0].language
    # A judge_trace beside the archive that holds the work would keep the archive's name in paths.
    archives = {source.file.archives for source in sources if not source.is_trace_module}
    sources = [source for source in sources if source.file.archives in archives]
    pairs = [pair for source in sources for pair in source.program_files().items()]
    code = dict(pairs)
    clashes = [path for path, content in pairs if code[path] != content]
    if language is Language.CPP:
        code = companions.with_exact_includes(companions.headers(rest) | code)
        SOURCE_LIMITS.enforce((path, len(data)) for path, data in code.items())
    packing = {archive for source in sources for archive in source.file.archives}
    data, missing, notes = companions.data_files(
        [file for file in rest if not meant_path(file.path) and file.path not in packing], code
    )
    files = code | data
    folders = {str(folder) for path in files for folder in PurePosixPath(path).parents}
    if clashes := clashes or sorted(folders & files.keys()):
        raise SubmissionError(Message("intake.same_name", name=clashes[0]), unread=True)
    assumed = [note for source in sources for note in source.notes()]
    return Submission(
        language,
        dict(sorted(unwrap(files).items(), key=lambda file: in_order(file[0]))),
        unread=(*unreadable, *selection.unread, *missing),
        notes=(*selection.notes, *assumed, *notes),
    )


def _is_document(file: HandedFile) -> bool:
    if meant_path(file.path) or file.format in ARCHIVES:
        return False
    if file.format is Format.TEXT and by_content(file, frozenset()):
        return False
    return file.format in DOCUMENTS or file.suffix in _DOCUMENT_SUFFIXES
