"""`judge grade` from start to end, as told in the terminal."""

from collections.abc import Sequence
from dataclasses import replace

import click
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from judge.classroom import exports
from judge.classroom.folder import write
from judge.classroom.gradebook import Gradebook, fill_gradebook, late_students, read_gradebook
from judge.classroom.grading import Graded
from judge.classroom.run import ClassResult, Request, grade_students, prepare, read_class_list
from judge.classroom.students import ClassList, Layout
from judge.core.errors import Flaw, ProblemError
from judge.core.messages import Message, translated
from judge.core.text import points, visible
from judge.grading.insights import distribution

_FILLED = ("gradebook-filled.csv", "gradebook-filled.xlsx")
_LINES_SHOWN = 30


def grade_class(request: Request) -> ClassResult:
    class_list = read_class_list(request)
    students, gradebook = class_list.students, _gradebook(request, class_list.layout)
    if gradebook:
        late = late_students(gradebook, students)
        students = tuple(replace(s, late=s.late or s.name in late) for s in students)
    settings = prepare(request, students)
    code = "classroom.start" if class_list.layout is Layout.PLAIN else "classroom.start_download"
    layout = class_list.layout.title()
    _say(Message(code, count=len(students), layout=layout, sandbox=settings.sandbox))

    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task(Message("classroom.progress"), total=len(students))
        run = grade_students(settings, students, request.jobs, lambda: bar.advance(task))

    notes = _notes(run, class_list)
    _list(Message("classroom.notes"), notes)
    exports.write_unsettled(run)
    _list(
        Message("classroom.unsettled", file=str(request.out / settings.overrides.file)),
        [_unsettled(graded) for graded in run.graded if graded.unsettled],
    )
    copies = exports.write_copies(run)
    _list(
        Message("classroom.copies"),
        [
            Message("classroom.copy", first=each.student, second=each.other, percent=each.percent)
            for each in copies
        ],
    )
    exports.write_grades(run, copies)
    exports.write_reports_zip(run)
    notes += _fill(gradebook, run, request)
    exports.write_class_page(run, copies, notes)
    _sum_up(run)
    return run


def _gradebook(request: Request, layout: Layout) -> Gradebook | None:
    if request.gradebook is None:
        return None
    file, problem = str(request.gradebook), request.problem
    tables = (request.out / name for name in (*exports.TABLES, *_FILLED))
    if any(table.exists() and table.samefile(request.gradebook) for table in tables):
        raise ProblemError([Flaw(file, None, Message("classroom.would_overwrite"))])
    data = request.gradebook.read_bytes()
    titles = (problem.title, problem.name)
    gradebook = read_gradebook(data, file, request.column, titles, request.encoding)
    if layout in (Layout.CANVAS, Layout.MOODLE) and layout is not gradebook.layout:
        book = gradebook.layout.title()
        message = Message("classroom.other_system", gradebook=book, download=layout.title())
        raise ProblemError([Flaw(file, None, message)])
    if request.scale and not gradebook.max_score:
        message = Message("classroom.no_maximum", column=gradebook.column_title)
        raise ProblemError([Flaw(file, None, message)])
    return gradebook


def _notes(run: ClassResult, class_list: ClassList) -> list[Message]:
    students = [outcome.student for outcome in run.outcomes]
    notes = list(class_list.notes)
    if sections := sorted({student.section for student in students} - {""}):
        notes.append(Message("classroom.sections", names=sections))
    notes += [Message("downloads.skipped", name=name) for name in class_list.skipped]
    notes += [
        Message("classroom.about", student=student.name, note=note)
        for student in students
        for note in student.notes
    ]
    if late := [student.name for student in students if student.late]:
        notes.append(Message("classroom.late", names=late))
    notes += run.settings.overrides.notes
    notes += [note for graded in run.graded for note in graded.overrides_not_applied]
    if run.settings.sandbox == "none":
        notes.append(Message("classroom.no_sandbox"))
    return notes


def _unsettled(graded: Graded) -> Message:
    items: dict[str, list[str]] = {}
    for each in graded.unsettled:
        place = each.task or Message(
            "classroom.hand_in" if each.about_code else "classroom.by_hand"
        )
        items.setdefault(place, []).append(each.item)
    groups = (f"{task}: {', '.join(names)}" for task, names in items.items())
    return Message("classroom.open_items", student=graded.student.name, items="; ".join(groups))


def _fill(gradebook: Gradebook | None, run: ClassResult, request: Request) -> list[Message]:
    for path in (request.out / name for name in _FILLED):
        if path.exists() and not (gradebook and gradebook.sheet.suffix == path.suffix):
            path.unlink()
            _say("", Message("classroom.removed_gradebook", file=str(path)))
    if gradebook is None:
        return []
    path = (request.out / _FILLED[0]).with_suffix(gradebook.sheet.suffix)
    notes, factor = [*gradebook.sheet.encoding_notes], 1.0
    if gradebook.max_score and run.max_score not in (0, gradebook.max_score):
        factor = gradebook.max_score / run.max_score if request.scale else 1
        code = "classroom.scaled" if request.scale else "classroom.not_scaled"
        notes.append(
            Message(code, column=points(gradebook.max_score), problem=points(run.max_score))
        )
    scores = {graded.student.name: graded.score for graded in run.graded}
    filled = fill_gradebook(gradebook, [each.student for each in run.outcomes], scores, factor)
    write(path, filled.data)
    notes += filled.remarks
    column = gradebook.column_title
    _say("", Message("classroom.filled", count=filled.count, column=column, file=str(path)))
    _indented(notes)
    return [Message("classroom.about_gradebook", note=note) for note in notes]


def _sum_up(run: ClassResult) -> None:
    if run.graded:
        scores = distribution([graded.score for graded in run.graded], run.max_score)
        reused = sum(graded.reused for graded in run.graded)
        summary = Message(
            "classroom.summary_of_rerun" if reused else "classroom.summary",
            count=scores.count,
            unchanged=reused,
            mean=points(scores.mean),
            median=points(scores.median),
            most=points(run.max_score),
        )
        _say("", summary)
    _say(Message("classroom.what_next", page=str(run.settings.folder.root / "index.html")))
    if run.not_graded:
        _say("", Message("classroom.not_graded"), error=True)
        for each in run.not_graded:
            line = Message("classroom.about", student=each.student.name, note=each.cause)
            _say(f"  {line}", error=True)


def _list(title: Message, lines: Sequence[Message]) -> None:
    if lines:
        _say("", title)
        _indented(lines)


def _indented(lines: Sequence[Message]) -> None:
    for line in lines[:_LINES_SHOWN]:
        _say("  " + translated(line).replace("\n", "\\n"))
    if rest := lines[_LINES_SHOWN:]:
        _say("  " + Message("classroom.more_lines", count=len(rest)))


def _say(*lines: str, error: bool = False) -> None:
    click.echo(visible("\n".join(lines)), err=error)
