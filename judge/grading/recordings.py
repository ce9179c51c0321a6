"""Whether a program holds so much data that its trace could be a recording.

Where the probes are the same under every seed, nothing in a trace tells a search from its replay.
But a replay needs its data, and a search needs next to none. This accuses nobody: it asks a person.
"""

import ast
import re
import zlib
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from judge.audit.findings import Findings, RuleFinding
from judge.core.messages import Message
from judge.core.terms import RuleVerdict
from judge.files.source_text import source_text
from judge.intake.functions import parse_python
from judge.sandbox.inside.cells import notebook_of

_MOST_BYTES = 150
"""Compressed. One placement for each board from 4 to 20 takes a little more."""
_ENOUGH_CHARACTERS = 20_000
_COMPILED = (".go", ".cpp", ".cc", ".cxx", ".c", ".h", ".hpp", ".java")
_STRING = r""" "{3}(?:\\.|(?!"{3}).)*+"{0,3} | "(?:\\.|[^"\\\n])*+"? | '(?:\\.|[^'\\\n])*+'? """
_LONG_STRING = r"'{3}(?:\\.|(?!'{3}).)*+'{0,3}"
_PYTHON_STRING = re.compile(f"(?P<string>{_LONG_STRING}|{_STRING})", re.VERBOSE | re.DOTALL)
_COMPILED_STRING = re.compile(
    rf"""//[^\n]*+ | /\*(?:(?!\*/).)*+
    | (?P<string>`[^`]*+`? | R"\((?:(?!\)").)*+\)?"? | {_STRING})""",
    re.VERBOSE | re.DOTALL,
)
# Many in a row, with no more between two than commas, brackets or the name of a function.
_BETWEEN = r"(?:[\s,;:(){}\[\]-]++|None|nil|[Tt]rue|[Ff]alse|[A-Za-z_][\w.]*+[({=]){1,16}+"
_NUMBERS = re.compile(rf"(?:\b\d\w*+(?:{_BETWEEN})?){{8,}}+|\b\d\w{{15,}}+")
_PROSE = re.compile(
    r"\{[\w.:!<>^ ,()\[\]]{0,30}\}|%[\d.-]*+[a-z]|\\[nt]|[^\x00-\x7f]|\s"
    r"|(?<![^\s\"'(])(?:[A-Z]?[a-z'_-]{1,20}+|[A-Z-]{1,12}+)[.,:;!?)]*+(?![^\s\"'\\])"
)
_READS_FILES = re.compile(
    r"\bopen\((?![^)]*'[wa])|read_text|read_bytes|\bload\w*\(|getsource|__doc__|ifstream|fopen"
    r"|ReadFile|os\.Open\(|go:embed|Files\.read|FileReader|FileInputStream|getResource"
)


class StoredData(NamedTuple):
    size: int
    """In bytes, compressed."""
    file: str
    """The file that has the most of it."""

    @property
    def is_much(self) -> bool:
        return self.size > _MOST_BYTES


def stored_data(files: Mapping[str, bytes], starts: Collection[str]) -> StoredData:
    """The tables and encoded text within reach of the functions named `starts`."""
    texts = {name: source_text(data) for name, data in files.items()}
    code = {name: text for name, text in texts.items() if name.endswith(_COMPILED)}
    code |= _reached_python(texts, starts)
    data = {name: "".join(_literals(name, text)) for name, text in code.items()}
    if any(map(_READS_FILES.search, code.values())):
        for name, text in texts.items():
            data[name] = "".join(_literals(name, text)) if name in code else _PROSE.sub("", text)
    packed = zlib.compress("".join(data.values())[:_ENOUGH_CHARACTERS].encode(errors="replace"), 9)
    return StoredData(len(packed), max(data, key=lambda name: len(data[name]), default=""))


def unless_recorded(findings: Findings, stored: StoredData) -> Findings:
    """Nothing is proved by traces that this data may hold."""
    if not stored.is_much:
        return findings
    message = Message("grading.may_be_recorded", file=stored.file)
    hint = Message("grading.may_be_recorded_hint")
    rules = {
        rule: RuleFinding(RuleVerdict.UNPROVEN, found.chances, 0, message, hint)
        if found.verdict is RuleVerdict.USED
        else found
        for rule, found in findings.rules.items()
    }
    return replace(findings, rules=rules, speed_withheld=findings.speed_withheld or message)


def _is_python(name: str) -> bool:
    return name.endswith(".py") or bool(notebook_of(name))


def _literals(name: str, code: str) -> Iterator[str]:
    strings = _PYTHON_STRING if _is_python(name) else _COMPILED_STRING
    for match in strings.finditer(code):
        yield _PROSE.sub("", match["string"] or "").strip("\"'")
    for run in _NUMBERS.findall(strings.sub("", code)):
        yield ",".join(re.findall(r"\b\d\w*+", run))


def _reached_python(texts: Mapping[str, str], starts: Collection[str]) -> dict[str, str]:
    """Each file without its tests, demonstrations, comments and docstrings."""
    trees = {name: parse_python(text) for name, text in texts.items() if _is_python(name)}
    statements = [each for tree in trees.values() if tree for each in tree.body]
    reached = _reached_statements([each for each in statements if not _is_main(each)], starts)
    names = {name for each in reached for name in _names(each)}
    found = {}
    for name, tree in trees.items():
        try:
            found[name] = "\n".join(
                ast.unparse(each if "__doc__" in names else _WithoutDocstrings().visit(each))
                for each in (tree.body if tree else ())
                if each in reached or "__doc__" in names
            )
        except (RecursionError, ValueError):
            found[name] = texts[name]
    return found


def _reached_statements(statements: Sequence[ast.stmt], starts: Collection[str]) -> set[ast.stmt]:
    """The definitions that `starts` lead to, and whatever sets or fills the variables of those."""
    names = {each: _names(each) for each in statements}
    definitions: dict[str, list[ast.stmt]] = {}
    for each in statements:
        if isinstance(each, ast.FunctionDef | ast.ClassDef):
            definitions.setdefault(each.name, []).append(each)

    def closure(wanted: Collection[str]) -> set[str]:
        found, pending = set(wanted), list(wanted)
        while pending:
            new = {n for each in definitions.get(pending.pop(), ()) for n in names[each]} - found
            found |= new
            pending += new
        return found

    others = [each for each in statements if not isinstance(each, ast.FunctionDef | ast.ClassDef)]
    variables = {name for each in others for name in _assigned(each)}
    # A call such as `print(solve(8))` sets nothing, unless its functions use a variable.
    touched = {each: closure(names[each]) for each in others}
    wanted, reached = closure(starts), set[ast.stmt]()
    while new := {s for s in others if s not in reached and touched[s] & wanted & variables}:
        reached |= new
        wanted = wanted.union(*(touched[each] for each in new))
    return reached | {each for name in wanted for each in definitions.get(name, ())}


def _names(statement: ast.stmt) -> set[str]:
    """Those that it uses, without a function's own variables."""
    nodes = list(ast.walk(statement))
    names = {node.id for node in nodes if isinstance(node, ast.Name)}
    if isinstance(statement, ast.FunctionDef):
        names -= _assigned(statement) | {node.arg for node in nodes if isinstance(node, ast.arg)}
        names |= _names_in_defaults(statement)
    for node in nodes:
        if isinstance(node, ast.Attribute):
            names.add(node.attr)
        elif isinstance(node, ast.Global):
            names.update(node.names)
        elif isinstance(node, ast.alias):
            names.update((node.name, node.asname or node.name))
    return names


def _names_in_defaults(function: ast.FunctionDef) -> set[str]:
    return {node.id for node in ast.walk(function.args) if isinstance(node, ast.Name)}


def _assigned(statement: ast.stmt) -> set[str]:
    found = set()
    for node in ast.walk(statement):
        if isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Store):
            found.add(node.id if isinstance(node, ast.Name) else node.attr)
        elif isinstance(node, ast.alias) and node.asname:
            found.add(node.asname)
        elif isinstance(node, ast.FunctionDef):
            found.add(node.name)
    return found


def _is_main(statement: ast.stmt) -> bool:
    test = statement.test if isinstance(statement, ast.If) else None
    return isinstance(test, ast.Compare) and ast.unparse(test) == "__name__ == '__main__'"


class _WithoutDocstrings(ast.NodeTransformer):
    def visit_Expr(self, node: ast.Expr) -> ast.stmt:
        return ast.Pass() if isinstance(node.value, ast.Constant) else node
