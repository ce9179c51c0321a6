"""Pages that list many results."""

from collections.abc import Iterable
from dataclasses import dataclass

from judge.grading.result import Result
from judge.reports.environment import environment, standalone_page
from judge.reports.summary import first_fix


@dataclass(frozen=True)
class IndexRow:
    name: str
    description: str
    link: str
    """The report's path from the index, with forward slashes."""
    result: Result


def render_index(title: str, rows: Iterable[IndexRow], *, intro: str = "") -> str:
    """A page that links to the reports of samples, problem by problem."""
    problems: dict[str, list[IndexRow]] = {}
    for row in rows:
        problems.setdefault(row.result.problem, []).append(row)
    template = environment().get_template("classroom/samples.html")
    body = template.render(title=title, intro=intro, problems=problems, first_fix=first_fix)
    return standalone_page(title, body, styles=["classroom/class.css"])
