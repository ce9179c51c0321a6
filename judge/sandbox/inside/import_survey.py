"""Finds which imports of a program will fail, and what `missing_modules` must know about them."""

from __future__ import annotations

import _ast as ast
import sys
from importlib.machinery import PathFinder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable
    from typing import Any

UNEVALUATED_ANNOTATIONS = 0x1000000
"""The flag of `compile` for `from __future__ import annotations`."""

_GIVEN = ("judge_trace", "judge_adapter")
NEED_A_SCREEN = ("tkinter", "turtle")
"""They count as missing even where Python has them, because a sandbox has no screen."""
_TYPES = {"dict", "list", "set", "tuple", "range", "int", "float", "bool", "str", "object"}
_CATCH_AN_IMPORT = {"ImportError", "ModuleNotFoundError", "Exception", "BaseException"}


def missing(imports: Iterable[str], paths: Iterable[str]) -> set[str]:
    """The top-level modules whose failure can wait."""
    own = {part.lower().removesuffix(".py") for path in paths for part in path.split("/")}
    tops = {name.partition(".")[0] for name in imports} - {"", *_GIVEN}
    return {top for top in tops if top.lower() not in own and not _exists(top)}


def _exists(name: str) -> bool:
    if name in sys.modules or name in sys.builtin_module_names:
        return True
    return name not in NEED_A_SCREEN and PathFinder.find_spec(name) is not None


def describe(tree: Any, absent: Collection[str]) -> dict[str, Any]:
    """For one file: the lines of imports, those under a fallback, and those of settings."""
    from ast import walk

    imports: set[int] = set()
    settings: set[int] = set()
    guarded, names = [], set()
    for node in walk(tree):
        if isinstance(node, (ast.Import, ast.ImportFrom)):
            imports.update(_lines(node))
            for alias in node.names:
                if (getattr(node, "module", None) or alias.name).partition(".")[0] in absent:
                    names.add(alias.asname or alias.name.partition(".")[0])
        elif _has_fallback(node):
            body = vars(node)["body"]
            guarded.append((body[0].lineno, body[-1].end_lineno))
        # What a missing decorator returns is a placeholder too, which fails when it is called.
        for decorator in getattr(node, "decorator_list", ()):
            settings.update(_lines(decorator))
    statements = list(tree.body)
    for node in statements:
        if isinstance(node, (ast.If, ast.Try)):
            statements += node.body + node.orelse
    simple = [node for node in statements if not isinstance(node, (ast.If, ast.Try))]
    settings.update(line for node in simple if _is_setting(node, names) for line in _lines(node))
    # A line that also holds another statement may use the module in earnest.
    others = (node for node in simple if not hasattr(node, "body") and not _is_setting(node, names))
    others = (node for node in others if not isinstance(node, (ast.Import, ast.ImportFrom)))
    settings.difference_update(line for node in others for line in _lines(node))
    return {"missing": set(absent), "imports": imports, "guarded": guarded, "settings": settings}


def _lines(node: Any) -> range:
    return range(node.lineno, node.end_lineno + 1)


def _names(node: Any) -> set[str]:
    from ast import walk

    return {each.id for each in walk(node) if isinstance(each, ast.Name)}


def _has_fallback(node: Any) -> bool:
    if isinstance(node, ast.With):  # Such as `contextlib.suppress(ImportError)`.
        return any(_names(item) & _CATCH_AN_IMPORT for item in node.items)
    handlers = getattr(node, "handlers", ())
    return any(not each.type or _names(each.type) & _CATCH_AN_IMPORT for each in handlers)


def _is_setting(node: Any, missing_names: set[str]) -> bool:
    """It names nothing but missing modules, so it can change none of the program's objects."""
    parts: list[Any]
    if isinstance(node, (ast.Assign, ast.AnnAssign)):
        targets = node.targets if isinstance(node, ast.Assign) else [node.target]
        parts = [node.value, *(each for each in targets if not isinstance(each, ast.Name))]
    elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
        parts = [node]
    else:
        return False
    return all(_names(part) - _TYPES <= missing_names for part in parts if part)
