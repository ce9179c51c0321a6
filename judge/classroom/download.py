"""The folder or zip of a class, read one student at a time so that its size does not matter."""

import io
import os
import stat
import zipfile
import zlib
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO

from judge.classroom.students import ClassList, Layout, LayoutError, Student, find_students
from judge.classroom.students.directory import is_archive, is_program, own_files
from judge.core.errors import Flaw, ProblemError, SubmissionError
from judge.core.messages import Message
from judge.files.archives import ArchiveError, is_clutter, read_member
from judge.files.zip_names import Names, decode_names, member_names
from judge.intake.submission import PACKED_LIMITS, UPLOAD_LIMITS, documents

Place = Path | zipfile.ZipInfo | OSError
"""A folder that cannot be listed is an error that waits until its student is read."""


@dataclass(frozen=True)
class HandIn:
    """What the intake is given of a student's files."""

    files: Mapping[str, bytes]
    too_large: Sequence[str]
    """Left out, though they are not known to be reports or pictures."""


@dataclass(frozen=True)
class Download:
    name: str
    places: Mapping[str, Place]
    """By relative POSIX path. Folders end in a slash, so that an empty one is still seen."""
    names: Names
    archive: zipfile.ZipFile | None = None

    def students(self, layout: Layout | None = None, functions: Collection[str] = ()) -> ClassList:
        found = find_students(
            self.places,
            layout,
            read=self._peek,
            functions=functions,
            name=self.name,
            zipped=self.archive is not None,
        )
        if not self.names.encoding:
            return found
        code = "downloads.guessed_encoding" if self.names.guessed else "downloads.named_encoding"
        return replace(found, notes=(Message(code, encoding=self.names.encoding), *found.notes))

    def hand_in(self, student: Student) -> HandIn:
        """Programs come first. A report or a video that would pass the limits is left out."""
        paths = student.files
        for path in paths.values():
            self.size(path)  # An unreadable folder fails here, wherever it is.
        # A path with ".." looks like clutter, but is kept for the intake to refuse.
        names = {*own_files(paths), *(name for name in paths if ".." in name.split("/"))}
        sizes = {name: self.size(paths[name]) for name in sorted(names)}
        if links := [name for name in sizes if self.is_link(paths[name])]:
            raise SubmissionError(Message("downloads.link", name=links[0]), unread=True)
        packed = {name: size for name, size in sizes.items() if is_archive(name)}
        kept = {name: size for name, size in sizes.items() if is_program(name)}
        try:
            UPLOAD_LIMITS.enforce((name, 0 if name in packed else kept[name]) for name in kept)
            replace(PACKED_LIMITS, files=UPLOAD_LIMITS.files).enforce(packed.items())
        except ArchiveError as error:
            raise SubmissionError(error.message, unread=True) from error
        room = UPLOAD_LIMITS.total_bytes - sum(kept.values()) + sum(packed.values())
        for size, name in sorted((sizes[name], name) for name in sizes.keys() - kept.keys()):
            if size <= min(room, UPLOAD_LIMITS.file_bytes) and len(kept) < UPLOAD_LIMITS.files:
                kept[name], room = size, room - size
        left_out = dict.fromkeys(sizes.keys() - kept.keys(), b"")
        harmless = documents(left_out) if any(map(is_program, kept)) else ()
        files = {name: self._bytes(paths[name]) for name in sorted(kept)}
        return HandIn(files, sorted(left_out.keys() - harmless))

    def size(self, path: str) -> int:
        place = self._place(path)
        return place.lstat().st_size if isinstance(place, Path) else place.file_size

    def version(self, path: str) -> str:
        """Changes when the file does, and is known without reading it."""
        place = self._place(path)
        if isinstance(place, Path):
            status = place.lstat()
            return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}"
        return f"{place.file_size} {place.CRC}"

    def is_link(self, path: str) -> bool:
        """Or a device. Neither is ever followed."""
        place = self._place(path)
        if isinstance(place, Path):
            return not stat.S_ISREG(place.lstat().st_mode)
        return stat.S_ISLNK(place.external_attr >> 16)

    @contextmanager
    def open(self, path: str) -> Iterator[IO[bytes]]:
        """A link reads as the path that it points to."""
        place = self._place(path)
        if isinstance(place, Path):
            target = os.fsencode(place.readlink()) if place.is_symlink() else b""
            with io.BytesIO(target) if self.is_link(path) else place.open("rb") as file:
                yield file
            return
        assert self.archive
        try:
            with self.archive.open(place) as member:
                yield member
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
            raise OSError(Message("downloads.damaged", name=path, reason=str(error))) from None

    def _place(self, path: str) -> Path | zipfile.ZipInfo:
        place = self.places[path]
        if isinstance(place, OSError):
            raise place
        return place

    def _bytes(self, path: str) -> bytes:
        place = self._place(path)
        if isinstance(place, Path):
            return place.read_bytes()
        assert self.archive
        try:
            return read_member(self.archive, place)
        except ArchiveError as error:
            # The student did not make this zip, so it must not cost them their marks.
            raise OSError(Message("downloads.damaged", name=path, reason=error.message)) from None

    def _peek(self, path: str) -> bytes:
        """For telling the layout. A file's faults are reported when its student is graded."""
        try:
            is_readable = not self.is_link(path) and self.size(path) <= PACKED_LIMITS.file_bytes
            return self._bytes(path) if is_readable else b""
        except (KeyError, OSError):
            return b""


@contextmanager
def open_download(path: Path, out: Path, encoding: str | None = None) -> Iterator[Download]:
    """`out` is where results go, which may stand among the students."""
    if path.is_dir():
        found = list(_walk(path, out.resolve()))
        # Unpacking on Linux leaves a zip's names in the encoding that they had.
        names = decode_names((_name_on_disk(name) for name, _ in found), encoding)
        places = dict(zip(names.paths, (place for _, place in found), strict=True))
        yield Download(path.resolve().name, places, names)
        return
    try:
        archive = zipfile.ZipFile(path)
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise ProblemError([Flaw(str(path), None, Message("downloads.not_a_download"))]) from None
    with archive:
        names = member_names(archive, encoding)
        yield Download(path.stem, _members(archive, names), names, archive)


def _name_on_disk(name: str) -> str | bytes:
    return name if name.isascii() else os.fsencode(name)


def _walk(root: Path, out: Path) -> Iterator[tuple[str, Place]]:
    def named(path: Path) -> str:
        return path.relative_to(root).as_posix()

    for top in sorted(root.iterdir()):
        if is_clutter(top.name) or top.resolve() == out:
            continue
        if not top.is_dir():
            # Only the teacher can have put a link here, so it is followed.
            yield named(top), top.resolve()
            continue
        yield f"{named(top)}/", top
        errors: list[OSError] = []
        for folder, folders, files in os.walk(top, onerror=errors.append):
            for path in (Path(folder, name) for name in (*files, *folders)):
                is_folder = path.name in folders and not path.is_symlink()
                yield named(path) + "/" * is_folder, path
        yield from ((f"{named(Path(error.filename))}/*", error) for error in errors)


def _members(archive: zipfile.ZipFile, names: Names) -> dict[str, Place]:
    places: dict[str, zipfile.ZipInfo] = {}
    for name, member in zip(names.paths, archive.infolist(), strict=True):
        parts = [part for part in name.split("/") if part not in ("", ".")]
        for depth in range(1, len(parts) + name.endswith("/")):
            places["/".join(parts[:depth]) + "/"] = member
        if parts and not name.endswith("/"):
            first = places.setdefault(path := "/".join(parts), member)
            # Some programs write ? for each letter that they cannot, and so merge two names.
            if first.CRC != member.CRC and not is_clutter(path):
                raise LayoutError(Message("downloads.name_twice", name=path))
    return dict(places)
