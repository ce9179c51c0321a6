"""What each top-level statement of a notebook reads, changes and calls, by name alone."""

from __future__ import annotations

import ast
import dis
from types import CodeType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
# Calls that change none of their arguments.
_SHOWING = ("print", "pprint", "display", "draw", "plot", "show", "imshow", "scatter", "assert")
_CHANGING_METHODS = ("pop", "popleft", "popitem", "setdefault")


def describe(node: ast.stmt, code: CodeType) -> dict[str, Any]:
    """`code` is the statement, compiled. The keys, besides those of `_effects`:

    binds      the global names that it gives a value
    reads      the global names that it, or a function in it, reads
    functions  the `_effects` of each function and method in it; a class has its constructor's
    """
    functions: dict[str, list[dict[str, Any]]] = {}
    for inner in ast.walk(node):
        if isinstance(inner, _FUNCTIONS):
            functions.setdefault(inner.name, []).append(_function_effects(inner))
        elif isinstance(inner, ast.ClassDef):
            functions.setdefault(inner.name, []).extend(
                _function_effects(each)
                for each in inner.body
                if isinstance(each, _FUNCTIONS) and each.name in ("__init__", "__post_init__")
            )
    is_definition = isinstance(node, (*_FUNCTIONS, ast.ClassDef))
    return {
        **_effects(_decorations(node) if is_definition else [node]),
        "binds": _operands(code, "STORE_NAME", "STORE_GLOBAL", "DELETE_NAME"),
        "reads": {n for each in _nested(code) for n in _operands(each, "LOAD_NAME", "LOAD_GLOBAL")},
        "functions": functions,
        "is_definition": is_definition or _imports_all(node),
        "is_import": isinstance(node, (ast.Import, ast.ImportFrom)),
        "is_assignment": isinstance(node, (ast.Assign, ast.AnnAssign)),
        "is_endless": _is_endless(node),
        "is_simple": not hasattr(node, "body"),
        "aliases": _aliases([node]) if not is_definition else {},
    }


def resets(node: ast.stmt) -> list[ast.stmt]:
    """The assignments of a literal to a global name inside it, such as `steps = 0`."""
    found: list[ast.stmt] = []
    for inner in getattr(node, "body", ()):
        is_literal = isinstance(inner, ast.Assign) and not _names(inner.value) - {"set", "dict"}
        found += [inner] if is_literal else resets(inner)
    if isinstance(node, (*_FUNCTIONS, ast.ClassDef)):
        declared = {
            n for each in ast.walk(node) if isinstance(each, ast.Global) for n in each.names
        }
        return [each for each in found if _names(each) - {"set", "dict"} <= declared]
    return found


def _decorations(definition: Any) -> list[ast.stmt]:
    """A decorator is a call, which may enter the function in a table."""
    return [
        ast.Expr(each if isinstance(each, ast.Call) else ast.Call(each, [], []))
        for each in definition.decorator_list
    ]


def _is_endless(node: ast.stmt) -> bool:
    is_forever = isinstance(node, ast.While) and isinstance(node.test, ast.Constant)
    return is_forever and not any(isinstance(each, ast.Break) for each in ast.walk(node))


def _imports_all(node: ast.stmt) -> bool:
    return any(isinstance(each, ast.alias) and each.name == "*" for each in ast.walk(node))


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def _operands(code: CodeType, *operations: str) -> set[str]:
    return {each.argval for each in dis.get_instructions(code) if each.opname in operations}


def _function_effects(function: ast.FunctionDef | ast.AsyncFunctionDef) -> dict[str, Any]:
    effects, nodes = _effects(function.body), list(ast.walk(function))
    declared = {name for each in nodes if isinstance(each, ast.Global) for name in each.names}
    stored = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    parameters = {each.arg for each in nodes if isinstance(each, ast.arg)}
    own = (stored | parameters) - declared
    effects["changes_arguments"] = bool(effects["changes"] & parameters)
    effects["changes"] = (effects["changes"] - own) | (stored & declared)
    effects["passes"] = {name: passed - own for name, passed in effects["passes"].items()}
    effects["discards"] = {name: passed - own for name, passed in effects["discards"].items()}
    effects["mentions"] -= own
    return effects


def _effects(body: list[ast.stmt]) -> dict[str, Any]:
    """
    changes   the names whose objects it changes in place
    passes    for each function or method that it calls, the names that it hands to it
    discards  the same for calls whose result is not kept, and which so are made for their effect
    mentions  every name and attribute in it
    """
    changes: set[str] = set()
    mentions: set[str] = set()
    passes: dict[str, set[str]] = {}
    discards: dict[str, set[str]] = {}
    for node in (each for statement in body for each in ast.walk(statement)):
        if isinstance(node, (ast.Attribute, ast.Subscript)) and not isinstance(node.ctx, ast.Load):
            changes |= _root(node)
        elif isinstance(node, ast.AugAssign):
            changes |= _root(node.target)
        elif isinstance(node, ast.Call):
            passes.setdefault(_callee(node), set()).update(_handed(node))
            changes |= _root(node.func) if _callee(node) in _CHANGING_METHODS else set()
            changes |= _root(node.args[0]) if _callee(node) == "setattr" and node.args else set()
        for call in _discarded_calls(node):
            if not _callee(call).startswith(_SHOWING):
                discards.setdefault(_callee(call), set()).update(_handed(call))
        if isinstance(node, (ast.Name, ast.Attribute)):
            mentions.add(node.id if isinstance(node, ast.Name) else node.attr)
    aliases = _aliases(body)
    for names in (changes, *passes.values(), *discards.values()):
        while more := {origin for name in names for origin in aliases.get(name, ())} - names:
            names |= more
    return {"changes": changes, "passes": passes, "discards": discards, "mentions": mentions}


def _discarded_calls(node: ast.AST) -> list[ast.Call]:
    if not isinstance(node, ast.Expr):
        return []
    value = node.value.elt if isinstance(node.value, ast.ListComp) else node.value
    return [value] if isinstance(value, ast.Call) else []


def _aliases(body: list[ast.stmt]) -> dict[str, set[str]]:
    """For each name, those whose object, or a part of it, it may stand for."""
    found: dict[str, set[str]] = {}
    for node in (each for statement in body for each in ast.walk(statement)):
        if isinstance(node, (ast.For, ast.comprehension)):
            counts = isinstance(node.iter, ast.Call) and _callee(node.iter) == "range"
            targets, origins = _names(node.target), set() if counts else _names(node.iter)
        elif isinstance(node, ast.Assign):
            targets = {each.id for each in node.targets if isinstance(each, ast.Name)}
            is_part = not isinstance(node.value, ast.Call) or _callee(node.value) in (
                "get",
                "setdefault",
            )
            origins = _root(node.value) if is_part else set()
        else:
            continue
        for target in targets if origins else ():
            found.setdefault(target, set()).update(origins)
    return found


def _callee(call: ast.Call) -> str:
    return str(getattr(call.func, "id", None) or getattr(call.func, "attr", ""))


def _handed(call: ast.Call) -> set[str]:
    """The arguments, and the object of a method."""
    values = [*call.args, *(each.value for each in call.keywords)]
    values = [value for value in values if not isinstance(value, ast.Call)]
    values += [call.func] if isinstance(call.func, ast.Attribute) else []
    return {name for value in values for name in _root(value)}


def _root(node: ast.AST) -> set[str]:
    """`a` for `a.b[c].d()`."""
    while isinstance(node, (ast.Attribute, ast.Subscript, ast.Starred, ast.Call)):
        node = node.func if isinstance(node, ast.Call) else node.value
    return {node.id} if isinstance(node, ast.Name) else set()


def _names(node: ast.AST) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}
