"""Advice from reading Python source. It explains lost points and never decides any."""

import ast
import re
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from judge.audit.findings import Advice, RuleFinding
from judge.core.terms import Rule, RuleVerdict
from judge.grading.result import Source

_Definition = ast.FunctionDef | ast.ClassDef | ast.Assign
_NAMED_AFTER = {
    Rule.MRV: re.compile("mrv|min(imum)?_?remaining"),
    Rule.DEGREE: re.compile("degree"),
    Rule.LCV: re.compile("lcv|least_?constrain"),
    Rule.FORWARD_CHECKING: re.compile("forward_?check"),
    Rule.AC3: re.compile("ac_?3|arc_?consisten"),
}


class Habits:
    """Who refers to whom, by name alone: enough to tell what an entry can never reach."""

    def __init__(self, sources: Sequence[Source]) -> None:
        self.definitions: dict[str, list[tuple[str, _Definition]]] = defaultdict(list)
        self.refers_to: dict[str, set[str]] = defaultdict(set)
        for source in sources:
            for name, node in _definitions(source):
                self.definitions[name].append((source.name, node))
                self.refers_to[name] |= {used for used, _ in _references(node)}

    def file_of(self, name: str) -> str:
        """Empty unless exactly one file defines it."""
        files = {file for file, _ in self.definitions.get(name, ())}
        return files.pop() if len(files) == 1 else ""

    def advice(
        self, entry: str, rules: Mapping[Rule, RuleFinding], entries: Iterable[str]
    ) -> Iterator[Advice]:
        if entry in self.definitions:
            yield from self._deep_copies(entry)
            yield from self._idle_helpers(entry, rules, self._reach(entries) | set(entries))

    def _deep_copies(self, entry: str) -> Iterator[Advice]:
        reached = self._reach([entry]) | {entry}
        recursive = {name for name in reached if name in self.refers_to.get(name, ())}
        repeated = self._reach(recursive)
        for name in sorted(reached):
            for file, node in self.definitions.get(name, ()):
                loops = [loop for loop in ast.walk(node) if isinstance(loop, ast.While | ast.For)]
                for region in [node] if name in repeated else loops:
                    if lines := [line for used, line in _references(region) if used == "deepcopy"]:
                        yield Advice(
                            "deepcopy",
                            "Your search calls deepcopy at each step, which often costs more "
                            "than all the rest of the step.",
                            "Note the values that you remove and put them back when you "
                            "backtrack, or copy only the domains that change.",
                            file,
                            min(lines),
                        )
                        return

    def _idle_helpers(
        self, entry: str, rules: Mapping[Rule, RuleFinding], reached: set[str]
    ) -> Iterator[Advice]:
        for rule, pattern in _NAMED_AFTER.items():
            named = [name for name in self.definitions if pattern.search(name.lower())]
            idle = [name for name in named if name not in reached]
            if idle and rule in rules and rules[rule].verdict is RuleVerdict.VIOLATED:
                file, node = self.definitions[idle[0]][0]
                yield Advice(
                    f"idle_{rule}",
                    f"You define `{idle[0]}`, but `{entry}` never calls it.",
                    f"{rule.label} is judged by what the search does, not by names: call it.",
                    file,
                    node.lineno,
                )

    def _reach(self, starts: Iterable[str]) -> set[str]:
        reached: set[str] = set()
        pending = list(starts)
        while pending:
            new = self.refers_to.get(pending.pop(), set()) - reached
            reached |= new
            pending += new
        return reached


def _definitions(source: Source) -> Iterator[tuple[str, _Definition]]:
    if not source.name.endswith(".py"):
        return
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source.text)
    except (SyntaxError, ValueError, MemoryError, RecursionError):
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            yield node.name, node
    for node in tree.body:
        if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name):
            yield node.targets[0].id, node


def _references(tree: ast.AST) -> Iterator[tuple[str, int]]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
            yield node.id, node.lineno
        elif isinstance(node, ast.Attribute):
            yield node.attr, node.lineno
