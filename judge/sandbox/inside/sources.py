"""Compiles a Python submission and works out which file defines what, without running any of it."""

from __future__ import annotations

import _ast as ast  # `ast` itself takes longer to import than a submission does to compile.
import posixpath

from . import cells, import_survey
from .checkpoints import compile_watchable
from .crashes import syntax_error

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from .checkpoints import Checkpoint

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
        self.watchable: Any = None
        """The code that runs in its place while the solver is watched."""
        self.tree: Any = None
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
        self.tree = tree
        if cells.notebook_of(path):
            tree.body = [each for node in tree.body for each in _without_main_test(node)]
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

    def finish(self, flags: int, checkpoints: list[Checkpoint]) -> None:
        """Compile it again with these flags of `compile`."""
        if flags and self.tree:
            self.code = compile(self.tree, self.path, "exec", flags, dont_inherit=True)
        if self.tree:
            self.watchable = compile_watchable(self.tree, self.path, flags, checkpoints)

    def parts(self) -> list[_File]:
        return [self]

    def place(self, name: str) -> tuple[str, int]:
        return self.path, self.definitions[name][1]

    def uses(self, other: _File) -> bool:
        """It imports the other, itself or through further files."""
        reached = [self]
        for file in reached:
            reached += [each for each in file.imported if each not in reached]
        return other in reached[1:]


class _Notebook(_File):
    """Its cells are files of their own, and its `code` is a list of statements."""

    def __init__(self, path: str, sources: dict[str, bytes]) -> None:
        super().__init__(path, b"")
        self.name = ""  # No `import` line names it.
        self._cells = [
            _File(name, cells.as_python(sources[name].decode(errors="replace")).encode())
            for name in sorted(sources, key=cells.in_order)
        ]
        self._places: dict[str, tuple[str, int]] = {}
        for cell in self._cells:
            self.definitions.update(cell.definitions)
            self._places.update({name: cell.place(name) for name in cell.definitions})
            self.buried.update(cell.buried)
            self.imports |= cell.imports

    def finish(self, flags: int, checkpoints: list[Checkpoint]) -> None:
        from . import statements

        def described(node: ast.stmt, cell: str) -> dict[str, Any]:
            code = compile(ast.Module([node], []), cell, "exec", flags, dont_inherit=True)
            resets = [described(each, cell) for each in statements.resets(node)]
            found = statements.describe(node, code)
            return {**found, "code": code, "resets": resets, "place": (cell, node.lineno)}

        if "__future__.annotations" in self.imports:
            flags |= import_survey.UNEVALUATED_ANNOTATIONS
        self.code, self.watchable = [], []
        for cell in self._cells:
            if cell.tree:
                for node in cell.tree.body:
                    code = compile_watchable(ast.Module([node], []), cell.path, flags, checkpoints)
                    self.code.append(described(node, cell.path))
                    self.watchable.append({**self.code[-1], "code": code})
            else:
                # It stands for its functions, and fails with the syntax error.
                unreadable = {
                    "code": cell.code,
                    "binds": {*cell.definitions},
                    "is_definition": True,
                }
                empty = ast.Pass(lineno=1, col_offset=0)
                self.code.append({**described(empty, cell.path), **unreadable})
                self.watchable.append(self.code[-1])

    def parts(self) -> list[_File]:
        return self._cells

    def place(self, name: str) -> tuple[str, int]:
        return self._places[name]


def _without_main_test(node: ast.stmt) -> list[ast.stmt]:
    """In a notebook the test is always true."""
    return node.body if isinstance(node, ast.If) and _is_main_test(node.test) else [node]


def survey(files: dict[str, bytes]) -> dict[str, Any]:
    python = {path: data for path, data in sorted(files.items()) if path.lower().endswith(".py")}
    found = [
        _File(path, source)
        for path, source in python.items()
        if posixpath.basename(path).lower() != "judge_trace.py"
    ]
    notebooks: dict[str, dict[str, bytes]] = {}
    for path, source in files.items():
        if notebook := cells.notebook_of(path):
            notebooks.setdefault(notebook, {})[path] = source
    used = _names_in(found) if notebooks else set()
    for path, sources in sorted(notebooks.items()):
        found.append(_Notebook(path, sources))
        python.update(sources)
        python[path] = b"".join(sources.values())
    imports = {name for file in found for name in file.imports}
    absent = import_survey.missing(imports, python)
    parts = [part for file in found for part in file.parts()]
    checkpoints: list[Checkpoint] = []
    for file in found:
        # An annotation may name a class of a missing module.
        is_affected = any(name.partition(".")[0] in absent for name in file.imports)
        file.finish(import_survey.UNEVALUATED_ANNOTATIONS if is_affected else 0, checkpoints)
    definers: dict[str, list[_File]] = {}
    for file in found:
        named = {part.lower() for name in file.imports for part in name.split(".")}
        file.imported = [other for other in found if other.name.lower() in named]
        for name in file.definitions:
            definers.setdefault(name, []).append(file)
    # Code that loads a module by its path needs the file itself.
    by_path = any(b'.py"' in source or b".py'" in source for source in python.values())
    modules = {file.path for file in found} - notebooks.keys()
    return {
        "code": {file.path: file.code for file in (*parts, *found)},
        "watchable": {file.path: file.watchable for file in found if file.watchable},
        "checkpoints": checkpoints,
        "used": used,
        "missing": {
            part.path: import_survey.describe(part.tree, absent)
            for part in parts
            if absent and part.tree
        },
        "data": {
            path: data
            for path, data in files.items()
            if path not in python or (by_path and path in modules)
        },
        "places": {
            name: _places(name, candidates, python) for name, candidates in definers.items()
        },
        "buried": {name: place for file in found for name, place in file.buried.items()},
        "imports": sorted(imports),
        "relative": [file.path for file in found if file.relative],
    }


def _names_in(files: list[_File]) -> set[str]:
    """The names and short texts in their code: all that they could take from a notebook."""
    names: set[str] = set()
    codes = [file.code for file in files if file.tree]
    for code in codes:
        names.update(code.co_names)
        for constant in code.co_consts:
            if isinstance(constant, type(code)):
                codes.append(constant)
            for each in constant if isinstance(constant, tuple) else [constant]:
                if isinstance(each, str) and each.isidentifier():
                    names.add(each)
    return names


def _places(name: str, candidates: list[_File], sources: dict[str, bytes]) -> list[tuple[str, int]]:
    """Where the name is really defined; more than one place is for the student to settle."""
    if len(candidates) == 1:
        return [candidates[0].place(name)]
    strongest = max(file.definitions[name][0] for file in candidates)
    candidates = [file for file in candidates if file.definitions[name][0] == strongest]
    # A file that imports another and defines the same name wraps it.
    candidates = [
        file for file in candidates if not any(other.uses(file) for other in candidates)
    ] or candidates
    copies: dict[bytes, _File] = {}
    for file in sorted(candidates, key=lambda file: len(file.path)):
        copies.setdefault(sources[file.path], file)
    return sorted(file.place(name) for file in copies.values())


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
