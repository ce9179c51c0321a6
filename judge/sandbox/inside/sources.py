"""Compiles a Python submission and works out which file defines what, without running any of it."""

from __future__ import annotations

import _ast as ast  # `ast` itself takes longer to import than a submission does to compile.
import posixpath

from .crashes import syntax_error

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

# The kinds of definition, weakest first: a starter's stub gives way to anything else.
_STUB, _ALIAS, _WRITTEN = range(3)
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


class _File:
    def __init__(self, path: str, source: bytes) -> None:
        self.path = path
        self.name = posixpath.basename(path[:-3].removesuffix("/__init__"))
        self.definitions: dict[str, tuple[int, int]] = {}
        """The kind and the line of each name that exists after an import."""
        self.buried: dict[str, tuple[str, int]] = {}
        """Functions that an import does not reach, such as methods."""
        self.imports: set[str] = set()
        self.imported: list[_File] = []
        self.relative = False
        self.code: Any
        try:
            tree: Any = compile(source, path, "exec", ast.PyCF_ONLY_AST, dont_inherit=True)
            self.code = compile(tree, path, "exec", dont_inherit=True)
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            import re

            self.code = syntax_error(path, source, error)
            for found in re.finditer(rb"(?m)^(?:\xef\xbb\xbf)?def +(\w+)", source):
                line = source.count(b"\n", 0, found.start()) + 1
                self.definitions[found[1].decode()] = (_WRITTEN, line)
            return
        for statement in _top_level(tree.body):
            self._define(statement)
        for node in _statements(tree):
            self._note(node)

    def _define(self, node: ast.stmt) -> None:
        if isinstance(node, _FUNCTIONS):
            self.definitions[node.name] = (_STUB if _is_stub(node) else _WRITTEN, node.lineno)
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                if alias.asname:
                    self.definitions[alias.asname] = (_ALIAS, node.lineno)
        elif isinstance(node, (ast.Assign, ast.AnnAssign)):
            for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                for name in getattr(target, "elts", [target]):
                    if isinstance(name, ast.Name):
                        earlier = self.definitions.get(name.id, (_ALIAS, 0))[0]
                        self.definitions[name.id] = (max(earlier, _ALIAS), node.lineno)

    def _note(self, node: ast.AST) -> None:
        if isinstance(node, ast.Import):
            self.imports.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            self.relative |= node.level > 0
            self.imports.update(f"{node.module or ''}.{alias.name}" for alias in node.names)
        elif isinstance(node, _FUNCTIONS) and node.name not in self.definitions:
            self.buried.setdefault(node.name, (self.path, node.lineno))

    def uses(self, other: _File) -> bool:
        """It imports the other, itself or through further files."""
        reached = [self]
        for file in reached:
            reached += [each for each in file.imported if each not in reached]
        return other in reached[1:]


def survey(files: dict[str, bytes]) -> dict[str, Any]:
    python = {path: data for path, data in sorted(files.items()) if path.lower().endswith(".py")}
    found = [
        _File(path, source)
        for path, source in python.items()
        if posixpath.basename(path).lower() != "judge_trace.py"
    ]
    definers: dict[str, list[_File]] = {}
    for file in found:
        named = {part.lower() for name in file.imports for part in name.split(".")}
        file.imported = [other for other in found if other.name.lower() in named]
        for name in file.definitions:
            definers.setdefault(name, []).append(file)
    # Code that loads a module by its path needs the file itself.
    by_path = any(b'.py"' in source or b".py'" in source for source in python.values())
    modules = {file.path for file in found}
    return {
        "code": {file.path: file.code for file in found},
        "data": {
            path: data
            for path, data in files.items()
            if path not in python or (by_path and path in modules)
        },
        "places": {
            name: _places(name, candidates, python) for name, candidates in definers.items()
        },
        "buried": {name: place for file in found for name, place in file.buried.items()},
        "imports": sorted({name for file in found for name in file.imports}),
        "relative": [file.path for file in found if file.relative],
    }


def _places(name: str, candidates: list[_File], sources: dict[str, bytes]) -> list[tuple[str, int]]:
    """Where the name is really defined; more than one place is for the student to settle."""
    if len(candidates) == 1:
        return [(candidates[0].path, candidates[0].definitions[name][1])]
    strongest = max(file.definitions[name][0] for file in candidates)
    candidates = [file for file in candidates if file.definitions[name][0] == strongest]
    # A file that imports another and defines the same name wraps it.
    candidates = [
        file for file in candidates if not any(other.uses(file) for other in candidates)
    ] or candidates
    copies: dict[bytes, _File] = {}
    for file in sorted(candidates, key=lambda file: len(file.path)):
        copies.setdefault(sources[file.path], file)
    return sorted((file.path, file.definitions[name][1]) for file in copies.values())


def _top_level(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    """The statements that run on import."""
    for node in body:
        yield node
        if isinstance(node, ast.If) and _is_main_test(node.test):
            continue
        if isinstance(node, (ast.If, ast.Try, ast.With)):
            yield from _top_level(node.body + getattr(node, "orelse", []))


def _is_main_test(test: ast.expr) -> bool:
    if not isinstance(test, ast.Compare) or not isinstance(test.ops[0], ast.Eq):
        return False
    return any(getattr(side, "id", "") == "__name__" for side in (test.left, *test.comparators))


def _statements(tree: ast.AST) -> Iterator[ast.AST]:
    """Like `ast.walk`, but several times faster for leaving expressions out."""
    pending = [tree]
    while pending:
        node = pending.pop()
        yield node
        for field in ("body", "orelse", "finalbody", "handlers", "cases"):
            pending += getattr(node, field, ())


def _is_stub(function: ast.FunctionDef | ast.AsyncFunctionDef) -> bool:
    def is_empty(node: ast.stmt) -> bool:
        if isinstance(node, (ast.Expr, ast.Return)):
            return node.value is None or isinstance(node.value, ast.Constant)
        return isinstance(node, (ast.Pass, ast.Raise))

    return all(map(is_empty, function.body))
