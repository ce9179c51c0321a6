"""Advice from reading Python source. It explains lost points and never decides any."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from judge.audit.findings import Advice, RuleFinding
from judge.core.messages import Message
from judge.core.terms import CaseVerdict, Rule, RuleVerdict
from judge.files.source_text import source_text
from judge.grading.result import Source, TaskResult
from judge.grading.scoring import speed_share
from judge.intake.functions import parse_python
from judge.problems.model import Problem
from judge.sandbox.inside.cells import as_python, notebook_of

_Definition = ast.FunctionDef | ast.ClassDef | ast.Assign
_STARTS_A_PROCESS = {"multiprocessing", "Pool", "Process", "ProcessPoolExecutor", "fork"}
NAMED_AFTER = {
    Rule.MRV: re.compile("mrv|min(imum)?_?remaining"),
    Rule.DEGREE: re.compile("degree"),
    Rule.LCV: re.compile("lcv|least_?constrain"),
    Rule.FORWARD_CHECKING: re.compile("forward_?check"),
    Rule.AC3: re.compile("ac_?3|arc_?consisten"),
}


def with_source_advice(tasks: Sequence[TaskResult], graph: "CallGraph") -> list[TaskResult]:
    """The tasks, each with the advice that could explain points which it lost."""
    entries = [task.entry for task in tasks]
    advised = []
    for task in tasks:
        advice = [*task.advice, *graph.uncalled_helpers(task.entry, task.rules, entries)]
        if _was_too_slow(task):
            advice += graph.deep_copies(task.entry)
        if any(finding.verdict is RuleVerdict.UNPROVEN for finding in task.rules.values()):
            advice += graph.other_processes(task.entry)
        advised.append(replace(task, advice=tuple(advice)))
    return advised


def _was_too_slow(task: TaskResult) -> bool:
    """A search that never answers is more likely stuck than slowed by its copies."""
    verdicts = {case.verdict for case in task.cases}
    late = {CaseVerdict.TIME_LIMIT, CaseVerdict.ACCEPTED} <= verdicts
    return late or bool(task.speed and not task.speed.failed and speed_share(task.speed) < 1)


class CallGraph:
    """Which definition refers to which, by name alone: enough to tell what is never called."""

    def __init__(self, sources: Sequence[Source]) -> None:
        self.definitions: dict[str, list[tuple[str, _Definition]]] = defaultdict(list)
        self.refers_to: dict[str, set[str]] = defaultdict(set)
        self._sources = sources
        self._adapters_entries: set[str] = set()
        self.named_by_course: set[str] = set()
        for source in sources:
            for name, node in _definitions(source):
                self.definitions[name].append((source.name, node))
                self.refers_to[name] |= {used for used, _ in _references(node)}

    def add_course_code(self, problem: Problem) -> None:
        """Each entry may reach whatever the course's files name, or a whole program calls."""
        text = " ".join(map(source_text, problem.course_files.values()))
        if problem.has_adapter:
            self._adapters_entries = {task.entry for task in problem.tasks}
            text += " ".join(_outside_definitions(source) for source in self._sources)
        self.named_by_course = set(re.findall(r"\w+", text))
        for task in problem.tasks:
            self.refers_to[task.entry] |= self.named_by_course - {task.entry}

    def file_of(self, name: str) -> str:
        """Empty unless exactly one file of the student's defines it."""
        if name in self._adapters_entries:
            return ""
        files = {file for file, _ in self.definitions.get(name, ())}
        return files.pop() if len(files) == 1 else ""

    def deep_copies(self, entry: str) -> Iterator[Advice]:
        reached = self._reach([entry]) | {entry}
        recursive = {name for name in reached if name in self.refers_to.get(name, ())}
        repeated = self._reach(recursive)
        for name in sorted(reached):
            for file, node in self.definitions.get(name, ()):
                loops = [loop for loop in ast.walk(node) if isinstance(loop, ast.While | ast.For)]
                for region in [node] if name in repeated else loops:
                    if lines := [line for used, line in _references(region) if used == "deepcopy"]:
                        message, hint = (
                            Message("grading.deepcopy"),
                            Message("grading.deepcopy_hint"),
                        )
                        yield Advice("deepcopy", message, hint, file, min(lines))
                        return

    def other_processes(self, entry: str) -> Iterator[Advice]:
        reached = self._reach([entry])
        if "trace" in reached and not reached.isdisjoint(_STARTS_A_PROCESS):
            message, hint = Message("grading.processes"), Message("grading.processes_hint")
            yield Advice("processes", message, hint, self.file_of(entry))

    def uncalled_helpers(
        self, entry: str, rules: Mapping[Rule, RuleFinding], entries: Sequence[str]
    ) -> Iterator[Advice]:
        """Functions named after a violated rule, where no such function is ever called."""
        if entry not in self.definitions and entry not in self._adapters_entries:
            return
        reached = self._reach(entries) | set(entries)
        functions = {
            name: (file, node)
            for name, [(file, node), *_] in self.definitions.items()
            if isinstance(node, ast.FunctionDef) and not name.startswith("test")
        }
        for rule, pattern in NAMED_AFTER.items():
            if rule not in rules or rules[rule].verdict is not RuleVerdict.VIOLATED:
                continue
            # An entry that is named after a rule is a task's function, and no helper.
            named = [n for n in functions if pattern.search(n.lower()) and n not in entries]
            if named and not reached.intersection(named):
                file, node = functions[named[0]]
                message = Message("grading.never_called", name=named[0], entry=entry)
                if entry in self._adapters_entries:
                    message = Message("adapter.never_called", name=named[0])
                hint = Message("grading.never_called_hint", rule=rule.label)
                yield Advice(f"idle_{rule}", message, hint, file, node.lineno)

    def _reach(self, starts: Iterable[str]) -> set[str]:
        reached: set[str] = set()
        pending = list(starts)
        while pending:
            new = self.refers_to.get(pending.pop(), set()) - reached
            reached |= new
            pending += new
        return reached


def python_tree(source: Source) -> ast.Module:
    """Empty unless it is Python that can be read."""
    if notebook_of(source.name):
        return parse_python(as_python(source.text)) or ast.Module([], [])
    tree = parse_python(source.text) if source.name.endswith(".py") else None
    return tree or ast.Module([], [])


def _outside_definitions(source: Source) -> str:
    """The names that the code at the top level uses."""
    code = (
        n for n in python_tree(source).body if not isinstance(n, ast.FunctionDef | ast.ClassDef)
    )
    return "".join(f" {name}" for node in code for name, _ in _references(node))


def _definitions(source: Source) -> Iterator[tuple[str, _Definition]]:
    tree = python_tree(source)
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
