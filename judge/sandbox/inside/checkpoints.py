"""Compiles a solver a second time, with a call to the watcher at each checkpoint.

A checkpoint is where a search is between steps: the entry to a function, or the head of a `while`
loop. A value written on trial has been taken out again by then, and the values that one propagation
sets show up together. The `for` loop around a recursive call is one too, since only there are the
tries seen that fail at once.

A checkpoint that turns out to be no search is switched off, and then costs one test. `sys.settrace`
would slow every line of the solver until it ends.
"""

from __future__ import annotations

import _ast as ast

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Checkpoint = tuple[str, int, str]
    """The file, the line, and the keyword of the statement: `def`, `while` or `for`."""

HOOKS = "__judge_checkpoints__"
"""The built-in list that has a function for each checkpoint, or None if it is switched off."""
ENTERS, ROUND, LEAVES = range(3)
"""What such a function is told: the call or the loop begins, a round begins, the loop is left."""
_KEYWORDS: dict[type, str] = {ast.FunctionDef: "def", ast.While: "while", ast.For: "for"}


def compile_watchable(
    module: ast.Module, path: str, flags: int, checkpoints: list[Checkpoint]
) -> Any:
    """Every line keeps its number. The checkpoints are added to the list."""

    def rewritten(original: Any, function: str = "") -> Any:
        node = type(original)(**vars(original))
        function = node.name if isinstance(node, ast.FunctionDef) else function
        for field in ("body", "orelse", "finalbody", "handlers", "cases"):
            if hasattr(node, field):
                setattr(node, field, [rewritten(each, function) for each in getattr(node, field)])
        keyword = _KEYWORDS.get(type(node))
        if not keyword or (keyword == "for" and not _mentions(original.body, function)):
            return node
        number = len(checkpoints)
        checkpoints.append((path, node.lineno, keyword))
        place: Any = {"lineno": node.lineno, "col_offset": 0}
        enters, leaves = (ast.Expr(_hook(number, e, place), **place) for e in (ENTERS, LEAVES))
        if isinstance(node, ast.While):
            node.test = ast.BoolOp(ast.Or(), [_hook(number, ROUND, place), node.test], **place)
            return ast.Try([enters, node], [], [], [leaves], **place)
        first = node.body[0]
        has_docstring = isinstance(first, ast.Expr) and isinstance(first.value, ast.Constant)
        node.body.insert(has_docstring, enters)
        return node

    try:
        return compile(rewritten(module), path, "exec", flags, dont_inherit=True)
    except (SyntaxError, RecursionError):  # It is nested too deeply to take one more block.
        return compile(module, path, "exec", flags, dont_inherit=True)


def _mentions(body: list[Any], function: str) -> bool:
    """Outside any inner `for` loop."""
    pending = list(body)
    while pending:
        node = pending.pop()
        if isinstance(node, list):
            pending += node
        elif isinstance(node, ast.AST) and not isinstance(node, ast.For):
            if function in (getattr(node, "id", None), getattr(node, "attr", None)):
                return True
            pending += vars(node).values()
    return False


def _hook(number: int, event: int, place: Any) -> ast.expr:
    """`HOOKS[number] and HOOKS[number](event)`, whose value is None."""
    hooks = ast.Name(HOOKS, ast.Load(), **place)
    hook = ast.Subscript(hooks, ast.Constant(number, **place), ast.Load(), **place)
    call = ast.Call(hook, [ast.Constant(event, **place)], [], **place)
    return ast.BoolOp(ast.And(), [hook, call], **place)
