"""A student's files, however they were packed, as one program.

`judge check`, class runs, the site and the API all come here:

    submission = submission_from_files(files, starters)  # or read_submission(path)

`files` is all that was handed in, as it came: give archives, reports and data files too, whole.
Where there is no program to grade, `SubmissionError` says why, and its `unread` says whether a
person must look at the files.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path, PurePosixPath

from judge.core.errors import SubmissionError
from judge.core.messages import Message
from judge.core.terms import Language
from judge.files.archives import (
    ArchiveError,
    ArchiveLimits,
    is_clutter,
    read_folder,
    read_zip,
    safe_path,
    unwrap,
)
from judge.sandbox.protocol import Program


@dataclass(frozen=True)
class Submission(Program):
    """The program to grade, and what there is to say about the rest of the hand-in."""

    unread: tuple[Message, ...] = ()
    """One for each file that may hold the student's work, or that the program may need, but that
    was not graded. With any, a person must look at the hand-in."""
    notes: tuple[Message, ...] = ()
    """Choices that the student should know of and nobody has to check, such as a starter left out.
    """


UPLOAD_LIMITS = ArchiveLimits(files=1000, file_bytes=20 * 2**20, total_bytes=40 * 2**20)
"""For all that was handed in, lab reports and pictures included."""
SOURCE_LIMITS = ArchiveLimits(files=100, file_bytes=256 * 2**10, total_bytes=2**20)
"""For what enters the sandbox."""

_LANGUAGES = {
    ".py": Language.PYTHON,
    ".go": Language.GO,
    ".cpp": Language.CPP,
    ".cc": Language.CPP,
    ".cxx": Language.CPP,
}
_COMPANIONS = {".h", ".hpp", ".txt", ".json", ".yaml", ".yml", ".csv", ".col"}
_OTHER_FORMS = {".ipynb", ".pdf", ".rtf", ".html", ".md", ".java", ".js", ".c", ".rs"}
_DOCUMENTS = {".pdf", ".doc", ".docx", ".odt", ".rtf", ".md", ".png", ".jpg", ".jpeg"}
_ZIPS_DEEP = 2


def read_submission(path: str | PathLike[str], starters: Iterable[bytes] = ()) -> Submission:
    """One file, or a folder or archive of them."""
    path = Path(path)
    try:
        if path.is_dir():
            return submission_from_files(read_folder(path, UPLOAD_LIMITS), starters)
        with path.open("rb") as file:
            data = file.read(UPLOAD_LIMITS.file_bytes + 1)
        return submission_from_files({path.name: data}, starters)
    except ArchiveError as error:
        raise SubmissionError(str(error), unread=True) from error


def documents(files: Mapping[str, bytes]) -> list[str]:
    """The names, as given, of the reports, pictures and the like: what is there for a person to
    read, and is no part of the program. Archives are not opened."""
    return [name for name in files if _suffix(name) in _DOCUMENTS]


def submission_from_files(files: Mapping[str, bytes], starters: Iterable[bytes] = ()) -> Submission:
    """`starters` are the contents of the files that the problem hands out, if it is known."""
    try:
        files = _unpacked(files)
        code = {name: data for name, data in files.items() if _suffix(name) in _LANGUAGES}
        code = code or _misnamed_python(files)
        SOURCE_LIMITS.enforce((name, len(data)) for name, data in code.items())
    except ArchiveError as error:
        raise SubmissionError(str(error), unread=True) from error
    kept = unwrap(code | _companions(files, code))
    names = {_lower_suffix(name): name for name in kept}
    if len(names) < len(kept) or any(
        str(p) in names for n in names for p in PurePosixPath(n).parents
    ):
        raise SubmissionError("Two files or folders have the same name. Rename one.")
    return Submission(_language(code), {name: kept[names[name]] for name in sorted(names)})


def _unpacked(given: Mapping[str, bytes]) -> dict[str, bytes]:
    files = {safe_path(name): data for name, data in given.items()}
    if len(files) > 1:
        files = {name: data for name, data in files.items() if not is_clutter(name)}
    UPLOAD_LIMITS.enforce((name, len(data)) for name, data in files.items())
    for _ in range(_ZIPS_DEEP):
        # A zip beside source files is an old copy or an attachment.
        if any(_suffix(name) in _LANGUAGES for name in files):
            break
        for name in [name for name in files if _suffix(name) == ".zip"]:
            inner = read_zip(files.pop(name), UPLOAD_LIMITS)
            files |= {safe_path(f"{name}/{path}"): data for path, data in inner.items()}
            UPLOAD_LIMITS.enforce((path, len(data)) for path, data in files.items())
    return files


def _misnamed_python(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """A lone text file, such as `solver.py.txt` or `homework`, is taken for Python."""
    if len(files) == 1:
        [(name, data)] = files.items()
        if _suffix(name) not in _OTHER_FORMS and b"\0" not in data:
            return {"solver.py": data}
    if not files:
        raise SubmissionError("The submission holds no files.")
    found = ", ".join(PurePosixPath(name).name for name in sorted(files)[:5])
    raise SubmissionError(
        f"The submission holds no source file, only {found}. "
        "Hand in a .py, .go or .cpp file, or a .zip of them.",
        unread=True,
    )


def _companions(files: Mapping[str, bytes], code: Mapping[str, bytes]) -> dict[str, bytes]:
    """Headers and the data files that the code names, smallest first, while they fit."""
    room = SOURCE_LIMITS.total_bytes - sum(map(len, code.values()))
    wanted = [
        name for name in files if _suffix(name) in _COMPANIONS and files[name] not in code.values()
    ]
    kept: dict[str, bytes] = {}
    for name in sorted(wanted, key=lambda name: len(files[name])):
        stem = PurePosixPath(name).stem.encode()
        needed = _suffix(name) in (".h", ".hpp") or any(stem in text for text in code.values())
        fits = len(files[name]) <= min(room, SOURCE_LIMITS.file_bytes)
        if needed and fits and len(code) + len(kept) < SOURCE_LIMITS.files:
            kept[name] = files[name]
            room -= len(files[name])
    return kept


def _language(code: Mapping[str, bytes]) -> Language:
    own = [name for name in code if PurePosixPath(name).stem != "judge_trace"]
    examples = {_LANGUAGES[_suffix(name)]: PurePosixPath(name).name for name in own}
    if not examples:
        raise SubmissionError("The submission holds only judge_trace. Hand in your solver.")
    if len(examples) > 1:
        raise SubmissionError(
            f"The submission mixes languages ({' and '.join(examples.values())}). "
            "Hand in the files of one language only."
        )
    return next(iter(examples))


def _suffix(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def _lower_suffix(name: str) -> str:
    return str(PurePosixPath(name).with_suffix(_suffix(name)))
