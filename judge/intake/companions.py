"""The files that go into the sandbox with the source: C++ headers and data files."""

import re
from collections.abc import Iterable, Mapping
from pathlib import PurePosixPath

from judge.core.messages import Message
from judge.files.archives import size_text
from judge.intake.formats import Format
from judge.intake.sources import HEADERS, SOURCE_LIMITS, as_utf8, meant_path
from judge.intake.unpacking import HandedFile
from judge.sandbox.inside.cells import notebook_of

_READS_FILES = re.compile(
    rb"open\b|Open\b|read_text|read_bytes|ReadFile|fstream|glob\b|listdir|scandir|iterdir"
    rb"|fileinput|linecache|configparser|sqlite3|ZipFile|loadtxt|genfromtxt|\.read_\w+\("
    rb"|FileReader|FileInputStream|new File\b|Files\."
)
_INCLUDE = re.compile(rb'(?m)^([ \t]*#[ \t]*include[ \t]*")([^"\n]+)"')
_DATA = {Format.TEXT, Format.EMPTY, Format.BINARY}
_NEVER_DATA = {".md", ".pyc", ".o", ".obj", ".exe", ".pdb", ".class"}


def headers(files: Iterable[HandedFile]) -> dict[str, bytes]:
    paths = {meant_path(file.path) or "": file for file in files if file.format in _DATA}
    return {
        path: as_utf8(file.data)
        for path, file in paths.items()
        if PurePosixPath(path).suffix in HEADERS and len(file.data) <= SOURCE_LIMITS.file_bytes
    }


def with_exact_includes(code: Mapping[str, bytes]) -> dict[str, bytes]:
    """`#include "lib\\Utils.h"` finds `lib/utils.h`, as it does on Windows."""

    def exact(found: re.Match[bytes]) -> bytes:
        asked = found[2].decode(errors="replace").replace("\\", "/")
        wanted = "/" + re.sub(r"^(?:\.\.?/)+", "", asked)
        paths = [f"/{path}" for path in code if f"/{path}".lower().endswith(wanted.lower())]
        if paths and not any(path.endswith(wanted) for path in paths):
            asked = asked[: len(asked) - len(wanted) + 1] + paths[0][1 - len(wanted) :]
        return found[1] + asked.encode() + b'"'

    return {path: _INCLUDE.sub(exact, data) for path, data in code.items()}


def data_files(
    files: Iterable[HandedFile], code: Mapping[str, bytes]
) -> tuple[dict[str, bytes], list[Message], list[Message]]:
    """What the code may open, with `Submission.unread` and `.notes` for what does not fit.

    A name may be built as the program runs, so code that reads any file gets every data file.
    """
    text = b"\n".join(code.values()).lower()
    reads = any(map(_READS_FILES.search, code.values()))

    def mentioned(words: str) -> bool:
        return words.lower().encode() in text

    def wanted(file: HandedFile) -> bool:
        if file.format in _DATA and file.suffix not in _NEVER_DATA:
            return reads or (file.format is Format.TEXT and mentioned(file.name))
        return reads and mentioned((file.is_packed and file.suffix) or file.name)

    def may_be_needed(file: HandedFile) -> bool:
        start = re.match(r"[^\W\d_]*", file.name)
        return mentioned(start[0] if start and start[0] else file.suffix)

    kept: dict[str, bytes] = {}
    unread: list[Message] = []
    notes: list[Message] = []
    source_files = len({notebook_of(path) or path for path in code})
    room = SOURCE_LIMITS.total_bytes - sum(map(len, code.values()))
    for file in sorted(
        filter(wanted, files), key=lambda file: (not may_be_needed(file), len(file.data))
    ):
        fits = len(file.data) <= min(room, SOURCE_LIMITS.file_bytes)
        if fits and source_files + len(kept) < SOURCE_LIMITS.files:
            kept[file.path] = file.data
            room -= len(file.data)
            continue
        message = Message(
            "intake.data_left_out",
            name=file.path,
            files=SOURCE_LIMITS.files,
            each=size_text(SOURCE_LIMITS.file_bytes),
            total=size_text(SOURCE_LIMITS.total_bytes),
        )
        (unread if may_be_needed(file) else notes).append(message)
    # An archive that the code opens is a file to it, not a folder.
    inner = tuple(f"{path}/" for path in kept)
    return {path: data for path, data in kept.items() if not path.startswith(inner)}, unread, notes
