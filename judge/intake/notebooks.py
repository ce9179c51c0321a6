"""Reads a Jupyter notebook: its code cells, and the files that `%%writefile` would make.

Outputs and text cells are dropped here, so they count against no limit on source.
"""

import json
import posixpath
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from judge.core.messages import Message
from judge.files.archives import ArchiveError, safe_path
from judge.files.source_text import source_text
from judge.intake.formats import Format
from judge.intake.unpacking import HandedFile
from judge.sandbox.inside.cells import SUFFIX, as_python, cell_name, in_order, notebook_of

MAX_CODE_CELLS = 500
_NAME = re.compile(r"(?is)(.*?)(?:\.py|\.ipynb)?(?:\.txt|\.json)*")
_WRITEFILE = re.compile(
    r"\s*%%(?:write)?file[ \t]+(?P<append>(?:-a|--append)[ \t]+)?(?P<path>[^\n]+)\n?"
)


class UnreadableNotebook(Exception):
    """The argument is the message."""


@dataclass(frozen=True)
class Notebook:
    file: HandedFile
    cells: Mapping[int, str] = field(repr=False)
    """The code, by the cell's number among all cells."""
    written: Mapping[str, tuple[int, str]] = field(repr=False)
    """For each path that `%%writefile` names, its first cell and its text."""

    @property
    def path(self) -> str:
        found = _NAME.fullmatch(self.file.path)
        assert found
        return found[1] + SUFFIX

    @property
    def python(self) -> str:
        return "\n".join(map(as_python, self.cells.values()))

    def cell_files(self) -> dict[str, bytes]:
        return {cell_name(self.path, n): text.encode() for n, text in self.cells.items()}

    def written_files(self) -> Iterator[tuple[HandedFile, Message]]:
        """Each beside the notebook, with a note that says where it came from."""
        for name, (number, text) in self.written.items():
            path = posixpath.join(posixpath.dirname(self.file.path), name)
            note = Message(
                "intake.written_by_cell", cell=cell_name(self.file.name, number), name=name
            )
            yield replace(self.file, path=path, data=text.encode()), note


def is_notebook(file: HandedFile) -> bool:
    # One with much metadata before its cells is known only by its name.
    is_named = file.suffix == SUFFIX and file.format is Format.TEXT
    return file.format is Format.NOTEBOOK or (is_named and file.data.lstrip()[:1] == b"{")


def read_notebook(file: HandedFile) -> Notebook:
    try:
        document = json.loads(source_text(file.data), strict=False)
        language = _language(document.get("metadata") or {})
        code = dict(_code_cells(document))
    except (ValueError, RecursionError, LookupError, TypeError, AttributeError):
        raise UnreadableNotebook(Message("intake.damaged_notebook", name=file.path)) from None
    if not language.lower().startswith(("python", "ipython")):
        message = Message("intake.notebook_language", name=file.path, language=language[:40])
        raise UnreadableNotebook(message)
    if len(code) > MAX_CODE_CELLS:
        message = Message("intake.too_many_cells", name=file.path, limit=MAX_CODE_CELLS)
        raise UnreadableNotebook(message)
    cells: dict[int, str] = {}
    written: dict[str, tuple[int, str]] = {}
    for number, text in code.items():
        magic = _WRITEFILE.match(text)
        if magic and (name := _written_name(magic["path"])):
            first, start = written.get(name, (number, "")) if magic["append"] else (number, "")
            written[name] = first, start + text[magic.end() :]
        else:
            cells[number] = text
    return Notebook(file, cells, written)


def with_cells(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """These files, with each notebook as a program has it. For a problem's own files."""
    expanded: dict[str, bytes] = {}
    for path, data in files.items():
        if notebook := notebook_in(path, data):
            expanded |= notebook.cell_files()
            expanded |= {file.path: file.data for file, _ in notebook.written_files()}
        else:
            expanded[path] = data
    return expanded


def with_whole_notebooks(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """A program's files, with the cells of each notebook as one file of Python."""
    whole: dict[str, bytes] = {}
    for path in sorted(files, key=in_order):
        if notebook := notebook_of(path):
            code = as_python(source_text(files[path])).encode()
            whole[notebook] = whole.get(notebook, b"") + code + b"\n"
        else:
            whole[path] = files[path]
    return whole


def notebook_in(path: str, data: bytes) -> Notebook | None:
    file = HandedFile(path, data)
    try:
        return read_notebook(file) if is_notebook(file) else None
    except UnreadableNotebook:
        return None


def _language(metadata: dict[str, Any]) -> str:
    kernel, info = metadata.get("kernelspec") or {}, metadata.get("language_info") or {}
    return str(kernel.get("language") or info.get("name") or "python")


def _code_cells(document: dict[str, Any]) -> Iterator[tuple[int, str]]:
    # Format 3, from before 2015, has worksheets, and `input` for `source`.
    cells = document["cells"] if "cells" in document else document["worksheets"][0]["cells"]
    for number, cell in enumerate(cells, 1):
        if cell["cell_type"] == "code":
            lines = cell.get("source") or cell.get("input") or ""
            text = re.sub(r"\r\n?", "\n", "".join(lines)).encode(errors="replace").decode()
            if text.strip():
                yield number, text.removesuffix("\n") + "\n"


def _written_name(argument: str) -> str | None:
    """An absolute path, such as Colab's `/content/solver.py`, means a file beside the notebook."""
    name = argument.strip().strip("\"'").replace("\\", "/")
    if name.startswith(("/", "~", "..")) or ":" in name:
        name = posixpath.basename(name)
    try:
        return safe_path(name)
    except ArchiveError:
        return None
