"""Recognises Python's virtual environments, whatever they are called, so that they are left out.

Only an environment's own contents go. Students also keep their work in its folder, as happens
after `python -m venv .`
"""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable

_MARKERS = ("pyvenv.cfg", "conda-meta", "bin/activate", "Scripts/activate", "Scripts/activate.bat")
_OWN_CONTENTS = re.compile(
    r"pyvenv\.cfg|conda-meta|scripts|lib64|include|share|etc|man|dlls|libs|library|tools|ssl"
    r"|s?bin|libexec|pkgs|condabin|compiler_compat|.*-conda.*-linux-gnu|cwp\.py|cachedir\.tag"
    r"|license_python\.txt|.*\.(dll|exe|pdb)",
    re.IGNORECASE,
)


def environment_contents(
    folder_name: str, entries: Collection[str], exists: Callable[[str], bool]
) -> set[str]:
    """Which of a folder's entries belong to an environment. `exists` takes a path within it."""
    if folder_name.lower() != "venv" and not any(map(exists, _MARKERS)):
        return set()
    own = {entry for entry in entries if _OWN_CONTENTS.fullmatch(entry)}
    # Beside the student's files `lib` may be theirs too; its `site-packages` goes as clutter.
    if exists("conda-meta") or not any(name.lower().endswith(".py") for name in entries):
        own |= {entry for entry in entries if entry.lower() == "lib"}
    return own


def outside_environments(paths: Iterable[str]) -> list[str]:
    """Those of these relative POSIX paths that are no part of a virtual environment."""
    split = {path: tuple(path.split("/")) for path in paths}
    entries: dict[tuple[str, ...], set[str]] = defaultdict(set)
    for parts in split.values():
        for depth, name in enumerate(parts):
            entries[parts[:depth]].add(name)

    def contents(folder: tuple[str, ...]) -> set[str]:
        def exists(path: str) -> bool:
            *inner, name = path.split("/")
            return name in entries.get((*folder, *inner), ())

        return environment_contents(folder[-1] if folder else "", entries[folder], exists)

    left_out = {folder: contents(folder) for folder in entries}
    return [
        path
        for path, parts in split.items()
        if not any(name in left_out[parts[:depth]] for depth, name in enumerate(parts))
    ]
