"""The files that sum up a class run: tables, the class page, and the reports to hand back."""

import zipfile
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from judge.classroom.folder import replacing, write
from judge.classroom.grading import Graded, NotGraded
from judge.classroom.overrides import blank_overrides
from judge.classroom.run import ClassResult
from judge.classroom.students import Layout
from judge.copies import Original, find_copies, known_code, side_by_side
from judge.core.messages import Message, translated
from judge.files.sheets import write_sheet
from judge.grading.insights import commonest_faults, distribution
from judge.grading.lessons import lessons
from judge.grading.result import Result, Source
from judge.reports.environment import environment, standalone_page

_GRADES, _GRADES_FOR_EXCEL, _UNSETTLED = TABLES = "grades.csv", "grades-excel.csv", "unsettled.csv"


@dataclass(frozen=True)
class PossibleCopy:
    student: str
    other: str
    is_classmate: bool
    percent: int
    link: str


def write_unsettled(run: ClassResult) -> None:
    """overrides.csv belongs to staff: it is written once, and never again."""
    rows = blank_overrides(
        (graded.student.name, each, graded.checksum)
        for graded in run.graded
        for each in graded.unsettled
    )
    write(run.settings.folder.root / _UNSETTLED, rows)
    if not run.settings.folder.overrides.exists():
        write(run.settings.folder.overrides, rows)


def write_copies(run: ClassResult) -> list[PossibleCopy]:
    folder, known = run.settings.folder, known_code(run.settings.problem)
    for stale in folder.root.glob("staff/copies/*.html"):
        stale.unlink()

    @lru_cache(maxsize=8)
    def sources(student: str) -> tuple[Source, ...]:
        return Result.from_json(folder.result(run.settings.stems[student]).read_bytes()).sources

    copies = []
    # A team's work is compared once, so that its members are not copies of each other.
    teams = {each.student.graded_as or each.student.name: each for each in reversed(run.graded)}
    fingerprints = {each.student.name: each.fingerprint for each in reversed(teams.values())}
    matches = find_copies(fingerprints, known)
    for number, match in enumerate(matches, 1):
        second = match.second
        other = second if isinstance(second, Original) else Original(second, sources(second))
        link = f"staff/copies/{number}.html"
        copy = PossibleCopy(
            match.first, other.name, other is not second, int(match.share * 100), link
        )
        both = side_by_side(match.first, sources(match.first), other.name, other.sources, known)
        body = environment().get_template("classroom/copy.html").render(copy=copy, both=both)
        title = Message("common.and", first=copy.student, last=copy.other)
        styles = ["classroom/class.css", "classroom/copies.css"]
        write(folder.root / link, standalone_page(title, body, styles=styles))
        copies.append(copy)
    return copies


def write_grades(run: ClassResult, copies: Sequence[PossibleCopy]) -> None:
    rows = list(_grade_rows(run, _alike(copies)))
    if any(outcome.student.section for outcome in run.outcomes):
        sections = ["section", *(outcome.student.section for outcome in run.outcomes)]
        rows = [[*row, section] for row, section in zip(rows, sections, strict=True)]
    write(run.settings.folder.root / _GRADES, write_sheet(rows, bom=False))
    # Excel takes a file without a BOM for the local code page; scripts take a BOM for text.
    write(run.settings.folder.root / _GRADES_FOR_EXCEL, write_sheet(rows))


def _grade_rows(
    run: ClassResult, alike: Mapping[str, Sequence[tuple[str, str]]]
) -> Iterator[list[str | float | None]]:
    tasks = [f"task {task.name}" for task in run.settings.problem.tasks]
    yield [
        "student", "score", "max_score", *tasks, "by_hand",
        "id", "late", "unsettled", "similar_to", "report", "note",
    ]  # fmt: skip
    for outcome in run.outcomes:
        student = outcome.student
        who = [student.id, "late" if student.late else ""]
        if isinstance(outcome, NotGraded):
            note = Message("classroom.not_graded_cell", cause=outcome.cause)
            blanks = [None] * (len(tasks) + 1)
            yield [student.name, None, run.max_score, *blanks, *who, None, "", "", note]
            continue
        yield [
            student.name,
            outcome.score,
            run.max_score,
            *[*outcome.task_scores, None][: len(tasks) + 1],
            *who,
            len(outcome.unsettled),
            "; ".join(name for name, _ in alike.get(student.graded_as or student.name, ())[:5]),
            run.settings.folder.report(run.settings.stems[student.name]).name,
            " ".join(map(translated, [*student.notes, outcome.first_fault])).strip(),
        ]


def _alike(copies: Sequence[PossibleCopy]) -> dict[str, list[tuple[str, str]]]:
    """For each flagged student, whom they resemble and the page that shows it."""
    alike = defaultdict(list)
    for copy in copies:
        alike[copy.student].append((copy.other, copy.link))
        if copy.is_classmate:
            alike[copy.other].append((copy.student, copy.link))
    return dict(alike)


def write_reports_zip(run: ClassResult) -> None:
    folder = run.settings.folder
    with (
        replacing(folder.root / "reports.zip") as path,
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive,
    ):
        for graded in run.graded:
            stem = run.settings.stems[graded.student.name]
            archive.write(folder.report(stem), _name_to_hand_back(graded, stem))


def _name_to_hand_back(graded: Graded, stem: str) -> str:
    student = graded.student
    if student.layout is Layout.MOODLE and student.id:
        # Moodle's upload of feedback files finds the student by the second and later fields.
        return f"{stem.partition('_')[0]}_{student.id}_assignsubmission_file_report.html"
    return f"{stem}.html"


def write_class_page(
    run: ClassResult, copies: Sequence[PossibleCopy], notes: Sequence[Message]
) -> None:
    common = commonest_faults(graded.faults for graded in run.graded)
    body = (
        environment()
        .get_template("classroom/class.html")
        .render(
            run=run,
            scores=distribution([graded.score for graded in run.graded], run.max_score),
            faults=common,
            lessons=lessons((graded.faults for graded in run.graded), run.settings.problem.tasks),
            fault_numbers={(fault.task, fault.label): n for n, fault in enumerate(common)},
            copies=copies,
            alike=_alike(copies),
            notes=notes,
        )
    )
    page = standalone_page(
        Message("classroom.page_title", title=run.settings.problem.title),
        body,
        styles=["classroom/class.css", "classroom/lessons.css"],
        scripts=["classroom/class.js"],
    )
    write(run.settings.folder.root / "index.html", page)
