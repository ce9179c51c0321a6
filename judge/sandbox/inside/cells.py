"""A notebook in a program: each code cell is a file, named as in `lab.ipynb, cell 3`.

So whatever goes by file and line goes by cell and line. The host uses this module too.
"""

from __future__ import annotations

_MARK = ", cell "
SUFFIX = ".ipynb"

# The cell magics whose body is Python that the notebook's own kernel runs.
_RUN_THEIR_BODY = ("time", "capture", "prun", "python", "python3", "memit")
_TOKEN = r"""(?xs) \#[^\n]* | \\\n | [()\[\]{}\n]
    | (?P<long>'''|\"\"\") (?:\\.|(?!(?P=long)).)* (?:(?P=long))?
    | (?P<short>['"]) (?:\\.|(?!(?P=short))[^\\\n])* (?P=short)?"""
# `%magic`, `!shell`, `name?`, `files = !ls` and `pip install x`, with their continuation lines.
_NOT_PYTHON = r"""(?x) (?P<indent>[ \t]*)
    (?: %time[ \t]+(?P<timed>[^\n]+)
      | %run[ \t]+(?:-i[ \t]+)?(?:\./)?(?P<script>[A-Za-z_]\w*)(?:\.py)?[ \t]*(?=\n|\Z)
      | (?: [%!?] | [\w.]+\?\??[ \t]*(?=\n|\Z) | \w[\w., \t]*=[ \t]*[%!]
          | (?:pip3?|conda)[ \t]+install\b ) (?:\\\n|[^\n])* )"""


def cell_name(notebook: str, number: int) -> str:
    """`number` counts all cells from 1, text cells too, as editors do."""
    return f"{notebook}{_MARK}{number}"


def notebook_of(name: str) -> str:
    """The path of a cell's notebook; "" for any other file."""
    notebook, _, number = name.rpartition(_MARK)
    is_number = number.isascii() and number.isdigit() and len(number) < 10
    return notebook if notebook.endswith(SUFFIX) and is_number else ""


def in_order(name: str) -> tuple[str, int]:
    """The sort key for a program's files, which puts cell 2 before cell 10."""
    notebook = notebook_of(name)
    return (notebook, int(name.rpartition(_MARK)[2])) if notebook else (name, 0)


def as_python(cell: str) -> str:
    """Without IPython's magics and shell lines. Every line keeps its number."""
    import re
    import textwrap

    if magic := re.match(r"\s*%%(\w*)", cell):
        if magic[1] not in _RUN_THEIR_BODY:
            return "\n" * cell.count("\n")
    elif cell.lstrip("\n")[:1] in (" ", "\t"):
        cell = textwrap.dedent(cell)  # As IPython does, for code that was pasted.
    token, not_python = re.compile(_TOKEN), re.compile(_NOT_PYTHON)
    parts, position, depth, starts_statement = [], 0, 0, True
    while position < len(cell):
        if starts_statement and (found := not_python.match(cell, position)):
            script = found["script"] and not found["indent"] and f"from {found['script']} import *"
            if found["timed"]:
                parts.append(found["indent"])
                position, starts_statement = found.start("timed"), False
                continue
            parts.append(found["indent"] + (script or "pass") + "\n" * found[0].count("\n"))
            position = found.end()
        found = token.search(cell, position)
        if not found:
            break
        depth = max(0, depth + (found[0] in tuple("([{")) - (found[0] in tuple(")]}")))
        starts_statement = found[0] == "\n" and not depth
        parts.append(cell[position : found.end()])
        position = found.end()
    return "".join(parts) + cell[position:]
