"""The pytest file of a task: which tests it has, and its text without the hidden ones.

The file is parsed and never run here.
"""

import ast
import re
import warnings
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass

from judge.core.errors import Flaw, ProblemError
from judge.core.messages import Message
from judge.files.source_text import source_text

MAX_TESTS = 200

_Function = ast.FunctionDef | ast.AsyncFunctionDef
_ADDS = re.compile(r"\w+\.(?:append|extend|add|update)\(")


@dataclass(frozen=True)
class PytestCase:
    name: str
    """As pytest writes it: `test_revise`, or `TestRevise::test_empty`."""
    hidden: bool


@dataclass(frozen=True)
class PytestFile:
    path: str
    text: str
    cases: tuple[PytestCase, ...]

    def shown_name(self, case: PytestCase) -> str:
        """The name of a hidden test could give it away."""
        hidden = [each for each in self.cases if each.hidden]
        return f"hidden-{hidden.index(case) + 1}" if case.hidden else case.name

    def text_for(self, case: PytestCase | None = None) -> str:
        """Without every other hidden test, and what only those use. Lines keep their numbers."""
        tree = _parse(self.text)
        tests = list(_tests(tree))
        needed = [node for test, node in tests if not test.hidden or test == case]
        removed: list[ast.stmt] = [node for _, node in tests if node not in needed]
        classes = {test.name.split("::")[0] for test, _ in tests if not test.hidden or test == case}
        owners = {test.name.split("::")[0] for test, _ in tests} - classes
        removed += _only_used_by(tree, removed, owners, needed, classes)
        return _blanked(self.text, tree, removed)

    def public_text(self) -> str:
        """For students to read."""
        return re.sub(r"\n{4,}", "\n\n\n", self.text_for()).strip("\n") + "\n"


def read_pytest_file(path: str, data: bytes, _warnings: list[Flaw]) -> PytestFile:
    if not path.endswith(".py"):
        raise ProblemError([Flaw(path, None, Message("pytest.not_python"))])
    text = source_text(data)
    try:
        tree = _parse(text)
    except (SyntaxError, ValueError, MemoryError, RecursionError) as error:
        message = Message("pytest.unreadable", reason=getattr(error, "msg", str(error)))
        raise ProblemError([Flaw(path, getattr(error, "lineno", None), message)]) from error
    cases = tuple({test.name: test for test, _ in _tests(tree)}.values())
    if not 0 < len(cases) <= MAX_TESTS:
        message = Message("pytest.count", found=len(cases), most=MAX_TESTS)
        raise ProblemError([Flaw(path, None, message, Message("pytest.count_remedy"))])
    # A mark that is not understood here would hand a secret test to every student.
    holders = [tree, *(node for node in ast.walk(tree) if isinstance(node, ast.ClassDef))]
    understood = [
        mark for node in [*holders, *dict(_tests(tree)).values()] for mark in _marks(node)
    ]
    for node in ast.walk(tree):
        if _is_hidden_mark(node) and node not in understood:
            message, remedy = Message("pytest.stray_mark"), Message("pytest.stray_mark_remedy")
            raise ProblemError([Flaw(path, getattr(node, "lineno", None), message, remedy)])
    return PytestFile(path, text, cases)


def _parse(text: str) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(text)


def _tests(tree: ast.Module) -> Iterator[tuple[PytestCase, ast.stmt]]:
    """Those that pytest collects by its default rules, with the function of each."""
    classes = {node.name: node for node in tree.body if isinstance(node, ast.ClassDef)}

    def ancestry(node: ast.ClassDef) -> list[ast.ClassDef]:
        found = [node]
        for each in found:
            bases = (classes.get(ast.unparse(base)) for base in each.bases)
            found += [base for base in bases if base and base not in found]
        return found

    def collect(
        body: list[ast.stmt], prefix: str, hidden: bool
    ) -> Iterator[tuple[PytestCase, ast.stmt]]:
        for node in body:
            if isinstance(node, _Function) and _is_test(node):
                yield PytestCase(prefix + node.name, hidden or bool(_marks(node))), node
            elif isinstance(node, ast.ClassDef):
                family = ancestry(node)
                bases = [ast.unparse(base) for each in family for base in each.bases]
                if node.name.startswith("Test") or any(b.endswith("TestCase") for b in bases):
                    members = [member for each in reversed(family) for member in each.body]
                    is_hidden = hidden or any(map(_marks, family))
                    yield from collect(members, f"{prefix}{node.name}::", is_hidden)

    return collect(tree.body, "", bool(_marks(tree)))


def _is_test(function: _Function) -> bool:
    decorators = (ast.unparse(each).partition("(")[0] for each in function.decorator_list)
    return function.name.startswith("test") and not any("fixture" in name for name in decorators)


def _marks(node: ast.AST) -> list[ast.expr]:
    """Each `pytest.mark.hidden` that applies to the whole of a function, a class or the file."""
    marks: list[ast.expr] = list(getattr(node, "decorator_list", ()))
    for member in node.body if isinstance(node, ast.Module | ast.ClassDef) else ():
        if isinstance(member, ast.Assign) and _defined(member) == {"pytestmark"}:
            marks += getattr(member.value, "elts", [member.value])
    called = (mark.func if isinstance(mark, ast.Call) else mark for mark in marks)
    return list(filter(_is_hidden_mark, called))


def _is_hidden_mark(node: ast.AST) -> bool:
    is_named = isinstance(node, ast.Attribute) and node.attr.lower() == "hidden"
    return is_named and ast.unparse(node).lower().endswith("mark.hidden")


def _only_used_by(
    tree: ast.Module,
    removed: list[ast.stmt],
    removed_classes: set[str],
    kept: list[ast.stmt],
    kept_classes: set[str],
) -> list[ast.stmt]:
    """The classes, helpers, fixtures and data that only the removed tests need."""
    statements = [node for node in _statements(tree) if node not in removed]

    def reach(names: set[str]) -> list[ast.stmt]:
        found: list[ast.stmt] = []
        while new := [s for s in statements if s not in found and _defined(s) & names]:
            found += new
            names = names | _used(new)
        return found

    secret = reach(_used(removed) | removed_classes)
    inner = [member for node in secret for member in _statements(node)]
    others = [node for node in statements if node not in secret and node not in inner]
    public = reach(_used([*kept, *others]) | kept_classes)
    # What stays in a class that stays may need more.
    members = [
        m for node in public for m in _statements(node) if m in statements and m not in secret
    ]
    public = reach(_used([*kept, *others, *members]) | kept_classes)
    return [node for node in secret if node not in public]


def _statements(holder: ast.AST) -> Iterator[ast.stmt]:
    """Those of the file and of its classes."""
    for node in holder.body if isinstance(holder, ast.Module | ast.ClassDef) else ():
        yield node
        yield from _statements(node)


def _defined(node: ast.stmt) -> set[str]:
    """The names that it defines, or whose data it adds to."""
    if isinstance(node, _Function | ast.ClassDef):
        runs_unasked = re.match(r"(?i)set_?up|tear_?down|pytest_|__", node.name) or any(
            "autouse" in ast.unparse(each) for each in node.decorator_list
        )
        return set() if runs_unasked else {node.name}
    targets: list[ast.expr] = []
    if isinstance(node, ast.Assign):
        targets = [each for target in node.targets for each in getattr(target, "elts", [target])]
    elif isinstance(node, ast.AnnAssign | ast.AugAssign):
        targets = [node.target]
    elif isinstance(node, ast.Expr) and _ADDS.match(ast.unparse(node)):
        targets = [node.value]
    return {re.split(r"\W", ast.unparse(target))[0] for target in targets}


def _used(nodes: Iterable[ast.stmt]) -> set[str]:
    """Every word that may name something: a fixture is asked for by a parameter, or by text."""
    names = set()
    for node in nodes:
        # A class's members are statements of their own.
        parts = [*node.bases, *node.decorator_list] if isinstance(node, ast.ClassDef) else [node]
        for inner in (each for part in parts for each in ast.walk(part)):
            words = (getattr(inner, field, None) for field in ("id", "attr", "arg", "value"))
            names |= {word for word in words if isinstance(word, str)}
    return names


def _blanked(text: str, tree: ast.Module, removed: Collection[ast.stmt]) -> str:
    """Without these statements and the comments above, inside and indented below them."""
    lines = text.split("\n")
    for node in sorted(removed, key=lambda node: -node.lineno):
        first = min(each.lineno for each in [node, *getattr(node, "decorator_list", ())]) - 1
        last = node.end_lineno or node.lineno
        ends = [each.end_lineno or 0 for each in _statements(tree)]
        earliest = max((end for end in ends if end <= first), default=0)
        while first > earliest and lines[first - 1].strip()[:1] in ("", "#"):
            first -= 1
        deeper = re.compile(rf"\s*$|\s{{{node.col_offset + 1},}}#")
        while last < len(lines) and deeper.match(lines[last]):
            last += 1
        indent = lines[node.lineno - 1][: node.col_offset]
        lines[first:last] = [""] * (last - first)
        for holder in _statements(tree):
            body = holder.body if isinstance(holder, ast.ClassDef) and holder not in removed else []
            if body[:1] == [node] and all(member in removed for member in body):
                lines[node.lineno - 1] = f"{indent}pass"
    return "\n".join(lines)
