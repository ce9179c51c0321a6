"""Lets a Python solver find its data files as it did on the student's machine.

There, letter case may not matter, `\\` may separate folders, and the program may have been started
from another folder. A path that does not exist here is matched to the one submitted file or folder
that it can mean.
"""

from __future__ import annotations

import builtins
import io
import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection
    from typing import Any

submitted: list[str] = []
"""The paths of the data files, for the message about one that is missing."""


def make_findable(paths: Collection[str], entry_folder: str) -> None:
    """Call it in the folder that holds the files."""
    submitted[:] = sorted(paths)
    if not paths:
        return
    top = os.getcwd()
    if entry_folder and any(path.startswith(f"{entry_folder}/") for path in paths):
        os.chdir(entry_folder)
    else:
        entry_folder = ""
    folders = {path[:end] for path in paths for end, mark in enumerate(path) if mark == "/"}

    def find(asked: str) -> str | None:
        found = _match(asked, {*paths, *folders}, entry_folder)
        return found and os.path.join(top, found)

    reader = _Retrying(builtins.open, find)
    vars(builtins)["open"] = vars(io)["open"] = reader
    for name in ("stat", "lstat", "listdir", "scandir"):
        setattr(os, name, _Retrying(getattr(os, name), find))


class _Retrying:
    """An object, because a function that is stored in a class would become a method."""

    def __init__(self, function: Callable[..., Any], find: Callable[[str], str | None]) -> None:
        self._function, self._find = function, find

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        try:
            return self._function(*arguments, **options)
        except FileNotFoundError as error:
            mode = arguments[1] if len(arguments) > 1 else options.get("mode", "r")
            found = "r" in mode and error.filename and self._find(os.fsdecode(error.filename))
            if not found:
                raise
        options = {key: value for key, value in options.items() if key not in ("file", "path")}
        return self._function(found, *arguments[1:], **options)


def _match(asked: str, paths: Collection[str], working_folder: str) -> str | None:
    """The closest path that ends as `asked` does, unless two are equally close."""
    wanted = _parts(asked)
    ranks: dict[tuple[bool, int], list[str]] = {}
    for path in paths:
        parts = _parts(path)
        shared = min(len(parts), len(wanted))
        if shared and parts[-shared:] == wanted[-shared:]:
            is_beside = parts == _parts(working_folder) + wanted
            ranks.setdefault((not is_beside, abs(len(parts) - len(wanted))), []).append(path)
    closest = ranks[min(ranks)] if ranks else []
    return closest[0] if len(closest) == 1 else None


def _parts(path: str) -> list[str]:
    if not path.isascii():
        from unicodedata import normalize

        path = normalize("NFC", path)  # macOS stores an accent apart from its letter.
    parts = path.replace("\\", "/").casefold().split("/")
    return [part for part in parts if part not in ("", ".", "..")]
