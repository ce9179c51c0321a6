"""`judge grade` from start to end, as told in the terminal."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import click
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from judge.classroom import exports
from judge.classroom.folder import write
from judge.classroom.gradebook import Gradebook, fill_gradebook, late_students, read_gradebook
from judge.classroom.marking import Marked
from judge.classroom.run import ClassResult, mark_class, plan, read_roll
from judge.classroom.students import Layout, Roll
from judge.core.errors import Flaw, ProblemError
from judge.grading.insights import distribution
from judge.problems.model import Problem
from judge.reports.text import count, listing, points, visible

_FILLED = ("gradebook-filled.csv", "gradebook-filled.xlsx")
_LINES_SHOWN = 30


@dataclass(frozen=True)
class Request:
    problem: Problem
    path: Path
    out: Path
    jobs: int
    sandbox_name: str
    seed: int | None
    layout: Layout | None
    gradebook: Path | None
    column: str
    scale: bool
    encoding: str | None = None


def grade_class(request: Request) -> ClassResult:
    roll = read_roll(request.path, request.out, request.layout)
    gradebook = _gradebook(request, roll)
    if gradebook:
        late = late_students(gradebook, roll.students)
        students = (replace(s, late=s.late or s.name in late) for s in roll.students)
        roll = replace(roll, students=tuple(students))
    job = plan(
        request.problem,
        request.path,
        request.out,
        roll,
        request.sandbox_name,
        request.seed,
        request.encoding,
    )
    origin = "" if roll.layout is Layout.PLAIN else f" from a {roll.layout.title()} download"
    _say(f"Grading {count(len(roll.students), 'student')}{origin}; sandbox: {job.sandbox}.")

    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("Grading", total=len(roll.students))
        run = mark_class(job, roll, request.jobs, lambda: bar.advance(task))

    remarks = _remarks(run, roll)
    _list("Note:", remarks)
    exports.write_unsettled(run)
    _list(
        f"Unsettled, and worth 0 until you decide in {job.folder.root / job.overrides.file} "
        "(unsettled.csv has the rows to fill in):",
        [_unsettled(marked) for marked in run.marked if marked.unsettled],
    )
    flags = exports.write_copies(run)
    _list(
        "Possible copies (no score is changed):",
        [f"{flag.student} and {flag.other}: {flag.percent}%" for flag in flags],
    )
    exports.write_grades(run, flags)
    exports.write_reports_zip(run)
    remarks += _fill(gradebook, run, request)
    exports.write_class_page(run, flags, remarks)
    _sum_up(run)
    return run


def _gradebook(request: Request, roll: Roll) -> Gradebook | None:
    if request.gradebook is None:
        return None
    file, problem = str(request.gradebook), request.problem
    tables = (request.out / name for name in (*exports.TABLES, *_FILLED))
    if any(table.exists() and table.samefile(request.gradebook) for table in tables):
        message = "The run would write over this file."
        raise ProblemError([Flaw(file, None, message, "Move it out of the results folder.")])
    data = request.gradebook.read_bytes()
    titles = (problem.title, problem.name)
    gradebook = read_gradebook(data, file, request.column, titles, request.encoding)
    if roll.layout in (Layout.CANVAS, Layout.MOODLE) and roll.layout is not gradebook.layout:
        message = (
            f"This file is {gradebook.layout.title()}'s, but the submissions are "
            f"{roll.layout.title()}'s, so their ids have nothing to do with each other."
        )
        raise ProblemError([Flaw(file, None, message)])
    if request.scale and not gradebook.max_score:
        column = gradebook.column_title
        message = f"The file gives no one number of points that '{column}' is out of."
        remedy = "Download it again, or enter the scores as they are with --no-scale."
        raise ProblemError([Flaw(file, None, message, remedy)])
    return gradebook


def _remarks(run: ClassResult, roll: Roll) -> list[str]:
    remarks = [f"{name} is not taken for a submission." for name in roll.strays]
    remarks += [f"{student.name}: {note}" for student in roll.students for note in student.notes]
    if any(re.search("%[89a-f][0-9a-f]", student.name) for student in roll.students):
        remarks.append(
            "Some names are not UTF-8, and show as % codes. "
            "Unpack the zip on the system that made it, and grade the folder."
        )
    if late := [student.name for student in roll.students if student.late]:
        remarks.append(f"Late, with no penalty applied: {listing(late, _LINES_SHOWN)}.")
    remarks += run.job.overrides.notes
    remarks += [note for marked in run.marked for note in marked.overrides_not_applied]
    if run.job.sandbox == "none":
        remarks.append(
            "The code ran without a sandbox, so it could have tampered with the results."
        )
    return remarks


def _unsettled(marked: Marked) -> str:
    items: dict[str, list[str]] = {}
    for each in marked.unsettled:
        place = each.task or ("hand-in" if each.about_code else "by hand")
        items.setdefault(place, []).append(each.item)
    groups = (f"{task}: {', '.join(names)}" for task, names in items.items())
    return f"{marked.student.name} ({'; '.join(groups)})"


def _fill(gradebook: Gradebook | None, run: ClassResult, request: Request) -> list[str]:
    for path in (request.out / name for name in _FILLED):
        if path.exists() and not (gradebook and gradebook.sheet.suffix == path.suffix):
            path.unlink()
            _say(f"\nRemoved {path}, which held the last run's scores. --gradebook makes it again.")
    if gradebook is None:
        return []
    path = (request.out / _FILLED[0]).with_suffix(gradebook.sheet.suffix)
    remarks: list[str] = [*gradebook.sheet.encoding_notes]
    factor = 1.0
    if gradebook.max_score and run.max_score not in (0, gradebook.max_score):
        factor = gradebook.max_score / run.max_score if request.scale else 1
        remarks.append(
            f"The column is out of {points(gradebook.max_score)} and the problem out of "
            f"{points(run.max_score)}: scores are "
            + (
                "scaled to fit. --no-scale enters them as they are."
                if request.scale
                else "not scaled."
            )
        )
    scores = {marked.student.name: marked.score for marked in run.marked}
    filled = fill_gradebook(gradebook, [each.student for each in run.outcomes], scores, factor)
    write(path, filled.data)
    remarks += filled.remarks
    column = gradebook.column_title
    _say(f"\nFilled in {count(filled.count, 'grade')} under '{column}' in {path}.")
    _indented(remarks)
    return [f"Gradebook: {remark}" for remark in remarks]


def _sum_up(run: ClassResult) -> None:
    if run.marked:
        scores = distribution([marked.score for marked in run.marked], run.max_score)
        reused = sum(marked.reused for marked in run.marked)
        _say(
            f"\n{count(scores.count, 'result')}{f' ({reused} unchanged)' if reused else ''}: "
            f"mean {points(scores.mean)}, median {points(scores.median)}, "
            f"out of {points(run.max_score)}."
        )
    _say(f"Open {run.job.folder.root / 'index.html'}; hand back reports.zip.")
    if run.failed:
        _say("\nNot graded, because the judge failed. Run the same command again for:", error=True)
        for failed in run.failed:
            _say(f"  {failed.student.name}: {failed.cause}", error=True)


def _list(title: str, lines: Sequence[str]) -> None:
    if lines:
        _say(f"\n{title}")
        _indented(lines)


def _indented(lines: Sequence[str]) -> None:
    for line in lines[:_LINES_SHOWN]:
        _say("  " + line.replace("\n", "\\n"))
    if rest := lines[_LINES_SHOWN:]:
        _say(f"  … and {len(rest)} more, on the class page.")


def _say(text: str, *, error: bool = False) -> None:
    click.echo(visible(text), err=error)
