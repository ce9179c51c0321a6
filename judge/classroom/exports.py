"""The files that sum up a class run: tables, the class page, and the reports to hand back."""

import zipfile
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from judge.classroom.folder import replacing, write
from judge.classroom.marking import Failed, Marked
from judge.classroom.overrides import blank_overrides
from judge.classroom.run import ClassResult
from judge.classroom.students import Layout
from judge.copies import Original, find_copies, known_code, side_by_side
from judge.files.sheets import write_sheet
from judge.grading.insights import commonest_faults, distribution
from judge.grading.result import Result, Source
from judge.reports.environment import environment, standalone_page

_GRADES, _GRADES_FOR_EXCEL, _UNSETTLED = TABLES = "grades.csv", "grades-excel.csv", "unsettled.csv"


@dataclass(frozen=True)
class Flag:
    student: str
    other: str
    is_classmate: bool
    percent: int
    link: str


def write_unsettled(run: ClassResult) -> None:
    """overrides.csv belongs to staff: it is written once, and never again."""
    rows = blank_overrides(
        (marked.student.name, each, marked.checksum)
        for marked in run.marked
        for each in marked.unsettled
    )
    write(run.job.folder.root / _UNSETTLED, rows)
    with suppress(FileExistsError), run.job.folder.overrides.open("xb") as file:
        file.write(rows)


def write_copies(run: ClassResult) -> list[Flag]:
    folder, known = run.job.folder, known_code(run.job.problem)
    for stale in folder.root.glob("staff/copies/*.html"):
        stale.unlink()

    @lru_cache(maxsize=8)
    def sources(student: str) -> tuple[Source, ...]:
        return Result.from_json(folder.result(run.job.stems[student]).read_bytes()).sources

    flags = []
    matches = find_copies({each.student.name: each.fingerprint for each in run.marked}, known)
    for number, match in enumerate(matches, 1):
        second = match.second
        other = second if isinstance(second, Original) else Original(second, sources(second))
        link = f"staff/copies/{number}.html"
        flag = Flag(match.first, other.name, other is not second, int(match.share * 100), link)
        both = side_by_side(match.first, sources(match.first), other.name, other.sources, known)
        body = environment().get_template("classroom/copy.html").render(flag=flag, both=both)
        title = f"{flag.student} and {flag.other}"
        styles = ["classroom/class.css", "classroom/copies.css"]
        write(folder.root / link, standalone_page(title, body, styles=styles))
        flags.append(flag)
    return flags


def write_grades(run: ClassResult, flags: Sequence[Flag]) -> None:
    rows = list(_grade_rows(run, _alike(flags)))
    write(run.job.folder.root / _GRADES, write_sheet(rows, bom=False))
    # Excel takes a file without a BOM for the local code page; scripts take a BOM for text.
    write(run.job.folder.root / _GRADES_FOR_EXCEL, write_sheet(rows))


def _grade_rows(
    run: ClassResult, alike: Mapping[str, Sequence[tuple[str, str]]]
) -> Iterator[list[str | float | None]]:
    tasks = [f"task {task.name}" for task in run.job.problem.tasks]
    yield [
        "student", "score", "max_score", *tasks, "by_hand",
        "id", "late", "unsettled", "similar_to", "report", "note",
    ]  # fmt: skip
    for outcome in run.outcomes:
        student = outcome.student
        who = [student.id, "late" if student.late else ""]
        if isinstance(outcome, Failed):
            note = f"Not graded, because the judge failed. {outcome.cause}"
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
            "; ".join(name for name, _ in alike.get(student.name, ())[:5]),
            run.job.folder.report(run.job.stems[student.name]).name,
            " ".join([*student.notes, outcome.fix]).strip(),
        ]


def _alike(flags: Sequence[Flag]) -> dict[str, list[tuple[str, str]]]:
    """For each flagged student, whom they resemble and the page that shows it."""
    alike = defaultdict(list)
    for flag in flags:
        alike[flag.student].append((flag.other, flag.link))
        if flag.is_classmate:
            alike[flag.other].append((flag.student, flag.link))
    return dict(alike)


def write_reports_zip(run: ClassResult) -> None:
    folder = run.job.folder
    with (
        replacing(folder.root / "reports.zip") as path,
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive,
    ):
        for marked in run.marked:
            stem = run.job.stems[marked.student.name]
            archive.write(folder.report(stem), _name_to_hand_back(marked, stem))


def _name_to_hand_back(marked: Marked, stem: str) -> str:
    student = marked.student
    if student.layout is Layout.MOODLE and student.id:
        # Moodle's upload of feedback files finds the student by the second and later fields.
        return f"{stem.partition('_')[0]}_{student.id}_assignsubmission_file_report.html"
    return f"{stem}.html"


def write_class_page(run: ClassResult, flags: Sequence[Flag], remarks: Sequence[str]) -> None:
    common = commonest_faults(marked.faults for marked in run.marked)
    body = (
        environment()
        .get_template("classroom/class.html")
        .render(
            run=run,
            scores=distribution([marked.score for marked in run.marked], run.max_score),
            faults=common,
            fault_numbers={(fault.task, fault.label): n for n, fault in enumerate(common)},
            flags=flags,
            alike=_alike(flags),
            remarks=remarks,
        )
    )
    page = standalone_page(
        f"{run.job.problem.title} · class results",
        body,
        styles=["classroom/class.css"],
        scripts=["classroom/class.js"],
    )
    write(run.job.folder.root / "index.html", page)
