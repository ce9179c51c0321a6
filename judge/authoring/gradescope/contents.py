"""Which parts of the judge, and which libraries, the autograder needs: whatever its code imports.

A part is a package or module directly under `judge`, or the package `reference`. Parts are taken
whole, so that their data files and the modules that they load by name come along.
"""

import ast
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.metadata import packages_distributions, version
from pathlib import Path

import judge
import reference
from judge.resources import PROBLEMS, TEMPLATES

_JUDGE = Path(judge.__file__).parent
_REFERENCE = Path(reference.__file__).parent


@dataclass(frozen=True)
class Contents:
    files: dict[str, bytes]
    """By their paths under a folder that is on Python's path."""
    requirements: list[str]
    """For pip, at the versions that are installed here."""


def contents() -> Contents:
    # The judge's __init__ is not searched: it imports the public names only when they are used.
    files = dict(_files(_JUDGE / "__init__.py", "judge/__init__.py"))
    pending, seen, libraries = {".".join(__name__.split(".")[:2])}, set(), set()
    while pending:
        seen.add(part := pending.pop())
        for name, data in _part_files(part):
            files[name] = data
            for module in _imports(data) if name.endswith(".py") else ():
                top, *rest = module.split(".")
                if top in ("judge", "reference"):
                    pending |= {".".join([top, *rest[:1]]) if top == "judge" else top} - seen
                elif top not in sys.stdlib_module_names:
                    libraries.add(top)
    files.update(_files(PROBLEMS, "judge/_data/problems"))
    files.update(_files(TEMPLATES, "judge/_data/templates"))
    # What is not installed is no library, such as `judge_trace`; pywin32 is for Windows only.
    installed = packages_distributions()
    names = {name.lower() for top in libraries for name in installed.get(top, ())} - {"pywin32"}
    names.add("pip")  # It is run, and not imported.
    return Contents(files, [f"{name}=={version(name)}" for name in sorted(names)])


def _part_files(part: str) -> Iterator[tuple[str, bytes]]:
    if part == "reference":
        yield from _files(_REFERENCE, part)
    elif name := part.partition(".")[2]:
        yield from _files(_JUDGE / name, f"judge/{name}")
        yield from _files(_JUDGE / f"{name}.py", f"judge/{name}.py")


def _imports(source: bytes) -> Iterator[str]:
    """Every absolute import, also inside functions. `from a import b` gives `a.b`."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def _files(path: Path, name: str) -> Iterator[tuple[str, bytes]]:
    if path.is_file():
        yield name, path.read_bytes()
    elif path.is_dir() and path.name != "__pycache__":
        for child in sorted(path.iterdir()):
            yield from _files(child, f"{name}/{child.name}")
