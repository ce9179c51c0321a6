"""The folder or zip of a class, read one student at a time so that its size does not matter."""

import os
import stat
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from judge.classroom.students import Layout, Student, recognise, top_entries
from judge.copies.tokens import is_source
from judge.core.errors import Flaw, ProblemError, SubmissionError
from judge.files.archives import ArchiveError, is_clutter, member_name, read_member, readable_name
from judge.intake.submission import SOURCE_LIMITS, UPLOAD_LIMITS

Place = Path | zipfile.ZipInfo | OSError
"""A folder that cannot be listed is an error that waits until its student is read."""


@dataclass(frozen=True)
class Download:
    places: Mapping[str, Place]
    """By relative POSIX path. Folders end in a slash, so that an empty one is still seen."""
    archive: zipfile.ZipFile | None = None

    def read(self, student: Student) -> dict[str, bytes]:
        """The student's files. A large attachment is never run, so only its name is kept."""
        places = {name: self.places[path] for name, path in student.files.items()}
        try:
            sizes = {name: _size(name, place) for name, place in places.items()}
            wanted = {
                name: size
                for name, size in sizes.items()
                if size <= SOURCE_LIMITS.total_bytes or is_source(name) or _is_zip(name)
            }
            UPLOAD_LIMITS.enforce((name, wanted.get(name, 0)) for name in places)
            return {name: self._bytes(places[name]) if name in wanted else b"\0" for name in places}
        except ArchiveError as error:
            raise SubmissionError(str(error)) from error

    def _bytes(self, place: Place) -> bytes:
        if isinstance(place, Path):
            return place.read_bytes()
        assert self.archive and isinstance(place, zipfile.ZipInfo)
        try:
            return read_member(self.archive, place)
        except ArchiveError as error:
            # The student did not make this zip, so it must not cost them their marks.
            raise OSError(
                f"Cannot read {member_name(place)} from the class's zip. {error}"
            ) from None


@contextmanager
def open_download(path: Path, out: Path) -> Iterator[Download]:
    """`out` is where results go, which may stand among the students."""
    if path.is_dir():
        yield Download(_unwrapped(dict(_walk(path, out.resolve())), path.resolve().name, False))
        return
    try:
        archive = zipfile.ZipFile(path)
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        message = "This is neither a folder nor a whole zip."
        remedy = "To grade one file, use `judge check`."
        raise ProblemError([Flaw(str(path), None, message, remedy)]) from None
    with archive:
        yield Download(_unwrapped(dict(_members(archive)), path.stem, True), archive)


def _walk(root: Path, out: Path) -> Iterator[tuple[str, Place]]:
    def named(path: Path) -> str:
        return readable_name(os.fsencode(path.relative_to(root).as_posix()))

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
            folders[:] = [name for name in folders if not is_clutter(name)]
            links = [name for name in folders if Path(folder, name).is_symlink()]
            for name in (*files, *folders):
                if not is_clutter(name):
                    slash = "/" if name in folders and name not in links else ""
                    yield named(Path(folder, name)) + slash, Path(folder, name)
        yield from ((f"{named(Path(error.filename))}/*", error) for error in errors)


def _members(archive: zipfile.ZipFile) -> Iterator[tuple[str, Place]]:
    for member in archive.infolist():
        name = member_name(member)
        parts = [part for part in name.split("/") if part not in ("", ".")]
        # A path with ".." is kept, to be refused as that one student's fault.
        for depth, part in enumerate(parts, 1):
            if part != ".." and is_clutter(part):
                break
            is_folder = depth < len(parts) or name.endswith("/")
            yield "/".join(parts[:depth]) + "/" * is_folder, member


def _unwrapped(places: Mapping[str, Place], name: str, zipped: bool) -> Mapping[str, Place]:
    """Without the folders that zipping or unpacking put around the class.

    A lone folder may also be the only student, so it goes only on some sign that it is a wrapper.
    """
    entries = top_entries(places)
    top = next(iter(entries), "")
    if len(entries) != 1 or not top.endswith("/") or recognise(entries) is not Layout.PLAIN:
        return places
    inner = {path.removeprefix(top): place for path, place in places.items() if path != top}
    inside = top_entries(inner)
    holds_class = recognise(inside) is not Layout.PLAIN or (zipped and len(inside) > 1)
    if holds_class or top == f"{name}/":
        return _unwrapped(inner, name, False)
    deeper = _unwrapped(inner, name, zipped)
    return places if deeper is inner else deeper


def _size(name: str, place: Place) -> int:
    if isinstance(place, OSError):
        raise place
    if isinstance(place, Path):
        status = place.lstat()
        size, is_plain = status.st_size, stat.S_ISREG(status.st_mode)
    else:
        size, is_plain = place.file_size, not stat.S_ISLNK(place.external_attr >> 16)
    if not is_plain:
        raise ArchiveError(f"{name} is a link or a device. Hand in the file itself.")
    return size


def _is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")
