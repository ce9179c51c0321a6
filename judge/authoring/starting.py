"""Puts a handout on disk, beside whatever a student has written already."""

from dataclasses import dataclass
from pathlib import Path

from judge.core.messages import translated
from judge.core.terms import Language
from judge.handout.handout import handout, statement_html
from judge.problems.model import Problem
from judge.reports.environment import standalone_page
from judge.sandbox.python_version import python_here

STATEMENT_PAGE = "statement.html"


@dataclass(frozen=True)
class Started:
    written: tuple[str, ...]
    kept: tuple[str, ...]
    """Files that were there already, with other content."""


def start(problem: Problem, language: Language, folder: Path) -> Started:
    python = python_here()
    body = f'<article class="card statement">{statement_html(problem, python)}</article>'
    page = standalone_page(translated(problem.title), body, styles=["handout/statement.css"])
    written, kept = [], []
    files = {STATEMENT_PAGE: page.encode(), **handout(problem, language, python)}
    for name, data in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with path.open("xb") as file:
                file.write(data)
            written.append(name)
        except FileExistsError:
            if not path.is_file() or path.read_bytes() != data:
                kept.append(name)
    return Started(tuple(written), tuple(kept))
