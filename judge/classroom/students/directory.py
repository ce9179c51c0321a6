"""One level of a download: what every layout reads."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from judge.files.archives import is_clutter
from judge.files.environments import outside_environments
from judge.files.source_text import source_text
from judge.intake.sources import meant_path

_ARCHIVE_SUFFIX = re.compile(
    r"\.(zipx?|tar|tar[.-]\w+|tgz|tbz2?|txz|gz|bz2|xz|zst|rar|7z)$", re.IGNORECASE
)
_IMPORT = re.compile(
    r"""^[ \t]*(?:from[ \t]+\.*(\w+)|import[ \t]+([\w, .]+)|\#include[ \t]*"(\w+))""", re.MULTILINE
)


@dataclass(frozen=True)
class Directory:
    """An entry is a file's name, or a folder's name with a final slash."""

    paths: tuple[str, ...]
    """All that is in it, at any depth. An empty folder is a path with a final slash."""
    read: Callable[[str], bytes]
    """Takes a path in the download. Gives no bytes for a file that cannot be read."""
    prefix: str = ""
    """Its own path in the download."""

    @cached_property
    def entries(self) -> Mapping[str, list[str]]:
        """The paths within each entry. Clutter and virtual environments are no entries."""
        contents: dict[str, list[str]] = defaultdict(list)
        for path in sorted(self.paths):
            name, slash, inner = path.partition("/")
            contents[name + slash] += [inner] if inner else []
        wanted = {path.partition("/")[0] for path in outside_environments(self.paths)}
        return {
            entry: inner
            for entry, inner in contents.items()
            if entry.rstrip("/") in wanted and not is_clutter(entry)
            if not _is_only_environment(entry, inner)
        }

    def inside(self, folder: str) -> "Directory":
        return Directory(tuple(self.entries[folder]), self.read, self.prefix + folder)

    def files(self, entry: str, name: str = "") -> dict[str, str]:
        """The entry's files as a `Student` has them. `name` is the entry's name in the hand-in.

        Without one, a file keeps its name and a folder is the hand-in itself.
        """
        if not entry.endswith("/"):
            return {name or entry: self.prefix + entry}
        inner = (path for path in self.entries[entry] if not path.endswith("/"))
        return {name.lstrip("/") + path: self.prefix + entry + path for path in inner}

    def text(self, path: str) -> str:
        """`path` is a path in the download."""
        return source_text(self.read(path))


def _is_only_environment(entry: str, inner: list[str]) -> bool:
    """Such as the teacher's own, made beside the submissions. A student's has no such name."""
    return entry.lower() in ("venv/", "env/") and not own_files(
        entry + path for path in inner if is_program(path) and not path.endswith("/")
    )


def own_files(paths: Iterable[str]) -> list[str]:
    """Without what an operating system, an editor or a virtual environment left."""
    return [path for path in outside_environments(paths) if not is_clutter(path)]


def is_source(name: str) -> bool:
    return meant_path(name) is not None


def is_archive(name: str) -> bool:
    return bool(_ARCHIVE_SUFFIX.search(name))


def is_program(entry: str) -> bool:
    """By its name it may hold a program, unlike a report or a picture."""
    return entry.lower().endswith(("/", ".ipynb")) or is_archive(entry) or is_source(entry)


def stem(entry: str) -> str:
    """`a` for `a/`, `a.py`, `a.py.txt` and `a.tar.gz`; `a.b` for `a.b.py`."""
    name = entry.rstrip("/").rpartition("/")[2]
    if entry.endswith("/"):
        return name
    if is_archive(name):
        return _ARCHIVE_SUFFIX.sub("", name) or name
    if name.lower().endswith((".txt", ".text")):
        name = meant_path(name) or name
    return name.rpartition(".")[0] or name


def imported_names(text: str) -> set[str]:
    """The modules and headers that source imports or includes."""
    names = ("".join(groups) for groups in _IMPORT.findall(text))
    return {word for name in names for word in re.findall(r"\w+", name)}
