"""Finds the student's line that a fault is about.

A trace knows only where a try was reported. In Python, the names in that line lead back to where
the variable or the value was chosen. Where they lead to more than one place, nothing is claimed.
"""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from judge.core.messages import NO_MESSAGE, Message
from judge.core.terms import Rule
from judge.grading.result import Source, TaskResult
from judge.grading.source_advice import NAMED_AFTER, python_tree
from judge.reports.losses import Symptom

_CHOICE_OF = {
    Rule.FIXED_ORDER: "variable",
    Rule.MRV: "variable",
    Rule.DEGREE: "variable",
    Rule.LCV: "value",
}
_MOST_LINES = 10
_LINES_BEFORE = 3
_MOST_HOPS = 6
_LARGEST_SOURCES = 200_000
_Binding = ast.Assign | ast.AnnAssign | ast.For | ast.NamedExpr


@dataclass(frozen=True)
class Pointer:
    """A line to look at, and the lines from `first` to `last` to show around it."""

    file: str
    line: int
    first: int
    last: int
    label: Message = NO_MESSAGE

    @classmethod
    def at(cls, file: str, line: int, label: Message = NO_MESSAGE) -> "Pointer":
        return cls(file, line, line - _LINES_BEFORE, line + _LINES_BEFORE, label)


@dataclass(frozen=True)
class _Function:
    file: str
    node: ast.FunctionDef

    def own_nodes(self) -> Iterator[ast.AST]:
        """Without those of the functions inside it."""
        pending: list[ast.AST] = list(self.node.body)
        while pending:
            yield (node := pending.pop())
            if not isinstance(node, ast.FunctionDef | ast.Lambda | ast.ClassDef):
                pending += ast.iter_child_nodes(node)

    def pointer(self, line: int, label: Message) -> Pointer:
        """It shows the whole function, if that is short."""
        first, last = self.node.lineno, self.node.end_lineno or line
        if last - first >= _MOST_LINES:
            first = max(first, line - _LINES_BEFORE)
            last = min(last, first + _MOST_LINES - 2)
        return Pointer(self.file, line, first, last, label)


def pointer(symptom: Symptom, sources: Sequence[Source], *, adapted: bool) -> Pointer | None:
    finding, rule, task = symptom.finding, symptom.rule, symptom.task
    example = finding.counterexample if finding else None
    if (case := symptom.case) and case.instance and not case.crash:
        return _search(task, sources, adapted=adapted)
    if not (rule and example):
        return Pointer.at(*symptom.place) if symptom.place else None
    functions = _functions(sources)
    place = symptom.place
    if place and task.watched:
        place = _assignment_before(functions, *place)
    found = None
    if task.step and not adapted:
        named = [each for each in functions if each.node.name == task.entry]
        found = _whole(named, NO_MESSAGE)
    elif rule in _CHOICE_OF and place:
        # On a transposed board, the arguments of `trace` mean the opposite.
        if all(advice.name != "transposed" for advice in task.advice):
            found = _choice(functions, *place, _CHOICE_OF[rule])
    elif rule in NAMED_AFTER:
        named = [
            each
            for each in functions
            if NAMED_AFTER[rule].search(each.node.name.lower())
            and each.node.name != task.entry
            and not each.node.name.startswith("test")
        ]
        found = _whole(named, Message("summary.line_named_after", rule=rule.label))
    if found or not place:
        return found
    file, line = place
    is_last = example.instance and not example.step
    label = Message("summary.line_last_try" if is_last else "summary.line_try")
    return _in_context(functions, file, line, label)


def _search(task: TaskResult, sources: Sequence[Source], *, adapted: bool) -> Pointer | None:
    """No line is known to make an answer wrong or late, so this shows where the search is."""
    functions = _functions(sources)
    examples = filter(None, (finding.counterexample for finding in task.rules.values()))
    places = [(example.file, example.line) for example in examples if example.line]
    if task.replay and len(sources) == 1 and not adapted:
        places += [(sources[0].name, step.line) for step in task.replay.steps[:1] if step.line]
    if places:
        return _in_context(functions, *places[0], Message("summary.line_search"))
    named = [each for each in functions if each.node.name == task.entry and not adapted]
    return _whole(named, Message("summary.line_entry"))


def _in_context(functions: Sequence[_Function], file: str, line: int, label: Message) -> Pointer:
    around = _around(functions, file, line)
    return around[0].pointer(line, label) if around else Pointer.at(file, line, label)


def _functions(sources: Sequence[Source]) -> list[_Function]:
    if sum(len(source.text) for source in sources) > _LARGEST_SOURCES:
        return []
    return [
        _Function(source.name, node)
        for source in sources
        for node in ast.walk(python_tree(source))
        if isinstance(node, ast.FunctionDef)
    ]


def _around(functions: Sequence[_Function], file: str, line: int) -> list[_Function]:
    """Those that hold the line, the innermost first."""
    return [
        each
        for each in reversed(functions)
        if each.file == file and each.node.lineno <= line <= (each.node.end_lineno or 0)
    ]


def _whole(functions: Sequence[_Function], label: Message) -> Pointer | None:
    return functions[0].pointer(functions[0].node.lineno, label) if len(functions) == 1 else None


def _assignment_before(functions: Sequence[_Function], file: str, line: int) -> tuple[str, int]:
    """Watching may notice `x[a] = b` only at the next call, a few lines further on."""
    lines = {
        node.lineno
        for function in _around(functions, file, line)[:1]
        for node in function.own_nodes()
        if isinstance(node, ast.Assign) and line - _LINES_BEFORE <= node.lineno <= line
        if (pair := _tried(node)) and all(map(_is_alias, pair))
    }
    return file, min(lines) if len(lines) == 1 else line


def _choice(functions: Sequence[_Function], file: str, line: int, what: str) -> Pointer | None:
    """Follows the tried variable or value back, through plain names and the student's helpers."""
    tried = (
        (function, pair[what == "value"])
        for function in _around(functions, file, line)
        for node in function.own_nodes()
        if getattr(node, "lineno", None) == line and (pair := _tried(node))
    )
    if not (start := next(tried, None)):
        return None
    function, expression = start
    label, found = Message(f"summary.line_chooses_{what}"), None
    for _ in range(_MOST_HOPS):
        if found and (helper := _helper(functions, expression)):
            returned = _returned(helper)
            if len(returned) != 1:
                return helper.pointer(helper.node.lineno, label)
            function, expression = helper, returned[0]
        elif (not found or _is_alias(expression)) and (bound := _source_of(function, expression)):
            expression = bound
        else:
            break
        found = function.pointer(expression.lineno, label)
    return found


def _tried(node: ast.AST) -> tuple[ast.expr, ast.expr] | None:
    """The variable and the value of `trace(a, b)`, or of the `x[a] = b` that watching saw."""
    match node:
        case ast.Call(ast.Name("trace") | ast.Attribute(attr="trace"), [variable, value, *_]):
            return variable, value
        case ast.Assign([ast.Subscript(slice=variable)], value):
            return variable, value
    return None


def _is_alias(expression: ast.expr) -> bool:
    """It only passes on what was chosen elsewhere."""
    parts = expression.elts if isinstance(expression, ast.Tuple) else [expression]
    return all(isinstance(part, ast.Name) for part in parts)


def _source_of(function: _Function, expression: ast.expr) -> ast.expr | None:
    """What the names in an expression were taken from, if one statement binds them."""
    names = {node.id for node in ast.walk(expression) if isinstance(node, ast.Name)}
    sources = []
    for node in function.own_nodes():
        match node:
            case ast.Call(ast.Attribute(ast.Name(name), "sort")) if name in names:
                return node if node.lineno <= expression.lineno else None
        if isinstance(node, _Binding) and node.lineno <= expression.lineno:
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            source = node.iter if isinstance(node, ast.For) else node.value
            if names & {name for target in targets for name in _bound(target)}:
                source = source if isinstance(node, ast.For) else _share(targets[0], source, names)
                sources += [source] if source and not _is_blank(source) else []
    return sources[0] if len(sources) == 1 else None


def _share(target: ast.expr, source: ast.expr | None, names: set[str]) -> ast.expr | None:
    """Of `a, b = f(), g()`, the one side that binds these names."""
    if isinstance(target, ast.Tuple) and isinstance(source, ast.Tuple):
        pairs = zip(target.elts, source.elts, strict=False)
        shares = [value for part, value in pairs if names & set(_bound(part))]
        if len(shares) == 1 and len(target.elts) == len(source.elts):
            return shares[0]
    return source


def _bound(target: ast.expr) -> Iterator[str]:
    if isinstance(target, ast.Name):
        yield target.id
    for part in target.elts if isinstance(target, ast.Tuple | ast.List) else ():
        yield from _bound(part)


def _is_blank(expression: ast.expr) -> bool:
    """As in `best = None` before a loop, or `return None` when nothing is left."""
    first = expression.elts[:1] if isinstance(expression, ast.Tuple) else [expression]
    return all(isinstance(part, ast.Constant) for part in first)


def _helper(functions: Sequence[_Function], expression: ast.expr) -> _Function | None:
    match expression:
        case ast.Call(ast.Name(name) | ast.Attribute(ast.Name("self"), name)):
            named = [function for function in functions if function.node.name == name]
            return named[0] if len(named) == 1 else None
    return None


def _returned(function: _Function) -> list[ast.expr]:
    values = (node.value for node in function.own_nodes() if isinstance(node, ast.Return))
    return [value for value in values if value and not _is_blank(value)]
