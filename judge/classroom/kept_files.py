"""Keeps a copy of every file that a student handed in, in the results folder."""

import hashlib
import shutil
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from judge.classroom.download import Download
from judge.classroom.file_names import file_stems
from judge.classroom.folder import write
from judge.classroom.students import Student
from judge.classroom.students.directory import is_archive, is_source, own_files

MAX_BYTES = 2**30
"""For one student. Files past this stay in the download only, and the report says so."""

# A browser shows or saves these. Any other file might run, as HTML, SVG and .bat do.
_PASSIVE_SUFFIXES = {
    ".pdf", ".txt", ".md", ".tex", ".csv", ".tsv", ".json", ".yaml", ".yml", ".col", ".ipynb",
    ".java", ".c", ".doc", ".docx", ".odt", ".rtf", ".pages", ".ppt", ".pptx", ".xls", ".xlsx",
    ".ods", ".png", ".jpg", ".jpeg", ".gif", ".webp", ".heic", ".bmp", ".mp4", ".mov", ".webm",
}  # fmt: skip
_TOOL_FILES = "tool-files.zip"
_MAX_PATH_BYTES = 600


@dataclass(frozen=True)
class KeptFile:
    name: str
    """As it was handed in."""
    size: int
    path: str
    """Within the student's folder of kept files; empty if it was too large to copy."""
    is_disarmed: bool = False
    """`.txt` was added to its name, so that a browser shows it and does not run it."""


@dataclass(frozen=True)
class KeptFiles:
    files: Sequence[KeptFile]
    tool_files: int
    """How many came from an editor, a virtual environment or the like. They share one zip."""
    tool_zip: str


def keep_files(download: Download, student: Student, folder: Path, stamp: Path) -> KeptFiles:
    """Copy the files to `folder`, unless `stamp` shows that it has them already."""
    paths = {**student.files}
    for name, path in student.other_files.items():
        paths[path if name in paths else name] = path
    fitting = _fitting(paths, download)
    own = sorted(own_files(paths))
    tools = {name: paths[name] for name in sorted(fitting.difference(own))}
    disarmed = {name for name in fitting.intersection(own) if _may_run(name, paths[name], download)}
    targets = _targets(
        {name: name + ".txt" * (name in disarmed) for name in own if name in fitting}
    )
    tool_zip = _unused(_TOOL_FILES, targets.values())
    listed = sorted({*own, *(paths.keys() - fitting)})
    files = [
        KeptFile(name, download.size(paths[name]), targets.get(name, ""), name in disarmed)
        for name in listed
    ]

    state = [(name, targets.get(name), download.version(path)) for name, path in paths.items()]
    digest = hashlib.sha256(ascii(sorted(state)).encode()).hexdigest().encode()
    expected = [*targets.values(), *([tool_zip] if tools else ())]
    is_current = stamp.is_file() and stamp.read_bytes() == digest
    if not (is_current and all((folder / path).is_file() for path in expected)):
        stamp.unlink(missing_ok=True)
        if folder.exists():
            shutil.rmtree(folder)
        for name, target in targets.items():
            _copy(download, paths[name], folder / target)
        if tools:
            _pack(download, tools, folder / tool_zip)
        write(stamp, digest)
    return KeptFiles(files, len(tools), tool_zip)


def _fitting(paths: Mapping[str, str], download: Download) -> set[str]:
    room, names = MAX_BYTES, set()
    for size, name in sorted((download.size(path), name) for name, path in paths.items()):
        room -= size
        if room >= 0:
            names.add(name)
    return names


def _may_run(name: str, path: str, download: Download) -> bool:
    suffix = PurePosixPath(name).suffix.lower()
    if suffix == ".txt":
        return False
    is_known = suffix in _PASSIVE_SUFFIXES or is_archive(name)
    if not (is_known or (is_source(name) and suffix[1:].isalpha())) or download.is_link(path):
        return True
    # A browser that does not know the suffix goes by the first bytes.
    with download.open(path) as file:
        return file.read(1024).lstrip(b"\xef\xbb\xbf\xfe\xff\0 \t\r\n\f").startswith(b"<")


def _targets(wanted: Mapping[str, str]) -> dict[str, str]:
    """Each file's path on disk: the wanted one, where that is safe and distinct on every system."""
    split = {name: tuple(path.split("/")) for name, path in wanted.items()}
    children: dict[tuple[str, ...], set[str]] = {}
    for parts in split.values():
        for depth, part in enumerate(parts):
            children.setdefault(parts[:depth], set()).add(part)
    safe = {folder: file_stems(names) for folder, names in children.items()}
    targets: dict[str, str] = {}
    taken = set()
    for name, parts in split.items():
        path = "/".join(safe[parts[:depth]][part] for depth, part in enumerate(parts))
        if parts in children or parts in taken or len(path.encode()) > _MAX_PATH_BYTES:
            path = hashlib.sha256(ascii(name).encode()).hexdigest()[:16]
        # A changed name has lost its suffix, which has been checked and tells how to open it.
        suffix = PurePosixPath(parts[-1]).suffix
        targets[name] = path if path.endswith(suffix) else path + suffix
        taken.add(parts)
    return targets


def _unused(name: str, paths: Iterable[str]) -> str:
    taken = {path.partition("/")[0].casefold() for path in paths}
    while name in taken:
        name = f"_{name}"
    return name


def _copy(download: Download, path: str, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    with download.open(path) as source, target.open("wb") as copy:
        shutil.copyfileobj(source, copy)


def _pack(download: Download, paths: Mapping[str, str], target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(target, "w") as archive:
        for name, path in paths.items():
            inside = "/".join("_" if part == ".." else part for part in name.split("/"))
            with download.open(path) as source, archive.open(inside, "w") as copy:
                shutil.copyfileobj(source, copy)
