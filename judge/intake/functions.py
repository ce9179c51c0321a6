"""Which functions a source file defines, and which of them are still to be written.

This is enough to tell a starter from work, and two versions of a program from two parts of one.
Nothing is run.
"""

import ast
import re
import warnings
from collections.abc import Iterator

from judge.core.terms import Language

STUB = ""
"""The body of a function that is not written yet."""

_TO_DO = re.compile(r"(?i)\b(?:todo|fixme)\b|your (?:code|solution)|implement|待实现|在此")
_PYTHON_FUNCTION = re.compile(r"(?m)^[ \t]*def[ \t]+(\w+)[ \t]*\(")
_PYTHON_CODE = re.compile(r"(?m)^[ \t]*(?:def|class|import)\s|^[ \t]*[\w.]+[ \t]*=|\w\(")
_NOT_CODE = re.compile(
    r"""//[^\n]*|/\*.*?(?:\*/|\Z)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n]){1,8}'|`[^`]*`?"""
    r"|^[ \t]*\#[^\n]*",
    re.DOTALL | re.MULTILINE,
)
_HEADS = {
    Language.GO: re.compile(r"(?m)^[ \t]*func\s+(?:\([^()]*\)\s*)?(\w+)"),
    Language.CPP: re.compile(r"\b(\w+)\s*\([^;]*\Z"),
    Language.JAVA: re.compile(r"\b(\w++)\s*+\([^;()]*+\)[\w\s.,]*+\Z"),
}
_JAVA_CLASS = re.compile(r"(?<![\w.])(?:class|interface|enum|record)\s+(\w+)")
_COMPILED_STUB = re.compile(r"(?:panic\(\)|throw[^;]*|return(?:nil|null|false|0|\{\})?)?;?")


def functions(text: str, language: Language) -> dict[str, str]:
    """Each body by its function's name, without comments or layout. `main` is left out."""
    found = _python(text) if language is Language.PYTHON else _compiled(text, language)
    return {name: body for name, body in found if name not in ("main", "init")}


def holds_code(text: str, language: Language) -> bool:
    """More than comments, imports or prose. Code with a syntax error counts."""
    if language is not Language.PYTHON:
        return "{" in _NOT_CODE.sub(" ", text)
    tree = parse_python(text)
    if tree is None:
        return bool(_PYTHON_CODE.search(text))
    return any(
        not isinstance(node, ast.Import | ast.ImportFrom | ast.Pass | ast.Expr | ast.AnnAssign)
        or any(isinstance(inner, ast.Call | ast.Lambda) for inner in ast.walk(node))
        for node in tree.body
    )


def language_of(text: str) -> Language | None:
    """For a file whose name does not say."""
    if re.search(r"(?m)^package \w+\s*$", text) and re.search(r"(?m)^func ", text):
        return Language.GO
    if re.search(r"(?m)^import java\.[\w.*]+;|^public (?:final )?class \w+[\w\s,.]{0,200}\{", text):
        return Language.JAVA
    if _PYTHON_FUNCTION.search(text):
        return Language.PYTHON
    if re.search(r'(?m)^#include\s*[<"]|\bstd::\w', text):
        return Language.CPP
    return None


def java_classes_used(text: str) -> set[str]:
    """In lower case, the capitalised names that it uses and does not declare."""
    code = _NOT_CODE.sub(" ", text)
    names = set(re.findall(r"\b[A-Z]\w*", code)).difference(_JAVA_CLASS.findall(code))
    return {name.lower() for name in names}


def parse_python(text: str) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except (SyntaxError, ValueError, MemoryError, RecursionError):
        return None


def _python(text: str) -> list[tuple[str, str]]:
    if tree := parse_python(text):
        lines = text.split("\n")
        try:
            return [
                (name, STUB if _is_stub(node, lines) else ast.dump(node))
                for name, node in _definitions(tree.body, "")
            ]
        except RecursionError:
            pass
    # A starter has no syntax error, so this is someone's work.
    return [(name, text) for name in _PYTHON_FUNCTION.findall(text)]


def _definitions(body: list[ast.stmt], prefix: str) -> Iterator[tuple[str, ast.stmt]]:
    for node in body:
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            yield prefix + node.name, node
        elif isinstance(node, ast.ClassDef):
            yield from _definitions(node.body, f"{node.name}.")
        elif isinstance(node, ast.Assign) and isinstance(node.value, ast.Lambda):
            yield prefix + ast.unparse(node.targets[0]), node


def _is_stub(function: ast.stmt, lines: list[str]) -> bool:
    if not isinstance(function, ast.FunctionDef | ast.AsyncFunctionDef):
        return False
    if all(map(_does_nothing, function.body)):
        return True
    last = function.body[-1]
    marked = _TO_DO.search("\n".join(lines[function.lineno : (function.end_lineno or 0) + 1]))
    computing = ast.For | ast.While | ast.If | ast.Call | ast.comprehension
    rest = function.body[:-1] if isinstance(last, ast.Raise) else function.body
    idle = not any(isinstance(node, computing) for line in rest for node in ast.walk(line))
    return idle and (bool(marked) or isinstance(last, ast.Raise))


def _does_nothing(node: ast.stmt) -> bool:
    if isinstance(node, ast.Expr | ast.Return):
        value = node.value
        return not value or isinstance(value, ast.Constant) or ast.unparse(value) in ("[]", "{}")
    return isinstance(node, ast.Pass | ast.Raise)


def _compiled(text: str, language: Language) -> list[tuple[str, str]]:
    code = _NOT_CODE.sub(" ", text).replace("interface{}", "any")
    found, depth, head_start, body_start = [], 0, 0, 0
    for brace in re.finditer(r"[{}]", code):
        if brace[0] == "{":
            head = "" if depth else code[max(head_start, brace.start() - 500) : brace.start()]
            if language is Language.JAVA and _JAVA_CLASS.search(head):
                head_start = brace.end()  # Its methods are read as if they stood at the top.
                continue
            body_start = body_start if depth else brace.end()
            depth += 1
        elif depth:
            depth -= 1
            if depth:
                continue
            head = code[max(head_start, body_start - 500) : body_start - 1]
            head_start = brace.end()
            if names := _HEADS[language].findall(head):
                body = "".join(code[body_start : brace.start()].split())
                found.append((names[-1], STUB if _COMPILED_STUB.fullmatch(body) else body))
    return found
