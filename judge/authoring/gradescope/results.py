"""A result in the format of Gradescope's results.json.

Every format is `text`: Gradescope would otherwise render what a solver printed as HTML.
"""

from collections.abc import Iterable, Iterator
from typing import Any

from rich.cells import cell_len, set_cell_size

from judge.audit.findings import Counterexample, RuleFinding, Table
from judge.core import text
from judge.core.messages import Message, all_translated, sentences
from judge.core.terms import CaseVerdict, Rule, RuleVerdict
from judge.grading.result import CaseResult, Part, Result, TaskResult
from judge.grading.review import review_reasons
from judge.problems.model import ANSWERS
from judge.reports.losses import part_reason
from judge.reports.summary import distinct_advice, first_fix

_MOST_CHARACTERS = 3000


def gradescope_results(result: Result) -> dict[str, Any]:
    """One test for each line of the arithmetic, with nothing of a hidden case but its verdict."""
    result = all_translated(result.for_student())
    return {
        "score": result.score,
        "output": _joined(_summary(result)),
        "output_format": "text",
        "visibility": "visible",
        "stdout_visibility": "hidden",
        "tests": [
            _test(task, part) | {"number": f"{i}.{j}"}
            for i, task in enumerate(result.tasks, 1)
            for j, part in enumerate(task.parts, 1)
        ],
    }


def staff_notes(result: Result) -> str:
    """What the results withhold: the seed, and why hidden cases failed."""
    lines: list[str] = [Message("gradescope.graded_with", seed=str(result.seed))]
    for task in all_translated(result.tasks):
        for case in task.cases:
            if case.hidden and case.verdict is not CaseVerdict.ACCEPTED:
                lines += [Message("gradescope.task", task=task.name), *_case(case)]
    return _joined(lines)


def _summary(result: Result) -> Iterator[str]:
    if fix := first_fix(result):
        yield Message("gradescope.fix_first", title=fix.title, tasks=text.listing(fix.tasks))
        yield from (fix.message, fix.diagnosis, fix.hint)
    else:
        yield Message("gradescope.full_marks")
    if reasons := review_reasons(result):
        yield sentences(*(reason.message for reason in reasons), Message("review.ask_staff"))
    yield from result.notes
    if any(task.watched for task in result.tasks):
        yield Message("gradescope.watched")
    for advice in distinct_advice(result):
        yield Message("gradescope.advice", advice=advice.message, hint=advice.hint)


def _test(task: TaskResult, part: Part) -> dict[str, Any]:
    passed, tags = part.score >= part.max_score, []
    if part.name == ANSWERS:
        passed = all(case.verdict is CaseVerdict.ACCEPTED for case in task.cases)
        lines = [Message("gradescope.sentence", text=part.reason), *_cases(task.cases)]
    elif part.name in task.rules:
        finding = task.rules[Rule(part.name)]
        passed, tags = finding.verdict is RuleVerdict.USED, [str(finding.verdict)]
        lines = list(_finding(finding))
    else:
        lines = [part_reason(task, part)]
    return {
        "name": text.visible(f"{task.name}: {text.part_label(part.name)}"),
        "name_format": "text",
        "score": part.score,
        "max_score": part.max_score,
        "status": "passed" if passed else "failed",
        "output": _joined(lines),
        "output_format": "text",
        "tags": tags,
        "visibility": "visible",
    }


def _cases(cases: Iterable[CaseResult]) -> Iterator[str]:
    """A fault that stops every case, such as a syntax error, is explained once."""
    explained = set()
    for case in cases:
        heading, *explanation = _case(case)
        yield heading
        if tuple(explanation) not in explained:
            explained.add(tuple(explanation))
            yield from explanation


def _case(case: CaseResult) -> Iterator[str]:
    about = case.instance.describe() if case.instance else ""
    if case.hidden and not about:
        about = Message("gradescope.hidden")
    verdict = text.verdict_label(case.verdict).lower()
    yield f"{case.name} ({about}): {verdict}" if about else f"{case.name}: {verdict}"
    if case.verdict is CaseVerdict.ACCEPTED:
        return
    details: list[str] = [case.message, case.hint]
    if case.crash:
        details += [
            Message("gradescope.frame", file=frame.file, line=frame.line)
            for frame in case.crash.frames
        ]
        details.append(case.crash.detail)
    if case.call:
        details.append(Message("gradescope.input", input=case.call))
    if case.output:
        details.append(Message("gradescope.printed", output=case.output))
    yield from (_indented(detail) for detail in details if detail)


def _finding(finding: RuleFinding) -> Iterator[str]:
    yield Message(
        "gradescope.verdict", verdict=text.verdict_label(finding.verdict), why=finding.message
    )
    yield finding.diagnosis.message if finding.diagnosis else ""
    yield finding.hint
    if finding.counterexample:
        yield from _counterexample(finding.counterexample)


def _counterexample(example: Counterexample) -> Iterator[str]:
    if example.line:
        yield Message("gradescope.step_at", file=example.file, line=example.line)
    if instance := example.instance:
        path = [f"{instance.variables[at]} = {instance.values[to]}" for at, to in example.path]
        code = "gradescope.assigned" if path else "gradescope.none_assigned"
        yield Message(code, instance=instance.describe(), path=path)
    if example.table:
        yield "\n" + _indented("\n".join(_table(example.table))) + "\n"
    yield example.reading
    if example.reproduce:
        yield Message("gradescope.reproduce", code=_indented(example.reproduce))


def _table(table: Table) -> Iterator[str]:
    rows = (table.header, *table.rows)
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    notes = dict.fromkeys(table.better, Message("gradescope.rules_choice")) | {
        table.chosen: Message("gradescope.your_choice")
    }
    for index, row in enumerate(rows, -1):
        cells = (set_cell_size(cell, width) for cell, width in zip(row, widths, strict=True))
        yield "  ".join([*cells, notes.get(index, "")]).rstrip()


def _indented(lines: str) -> str:
    return "\n".join(f"    {line}" for line in lines.splitlines())


def _joined(lines: Iterable[str]) -> str:
    return "\n".join(text.visible(text.clip(line, _MOST_CHARACTERS)) for line in lines if line)
