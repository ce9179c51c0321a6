"""The files that the editor begins with, and the lines of them that a report points to."""

from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import Any

from judge.core.messages import all_translated
from judge.core.terms import Language
from judge.course.assignments import versions
from judge.course.models import ProblemVersion
from judge.course.submissions.handing_in_views import PASTED_NAMES
from judge.files.source_text import source_text
from judge.grading.result import Result
from judge.handout.handout import starter
from judge.reports.source import line_anchor
from judge.reports.summary import fixes, other_advice
from judge.sandbox.inside.cells import notebook_of

MOST_FILES = 20
MOST_BYTES = 500_000
_SOURCES = (".py", ".go", ".java", ".cpp", ".cc", ".cxx", ".h", ".hpp")


def editable(files: Mapping[str, bytes]) -> dict[str, str]:
    """All as text, the longest source first, or else none: a part would be another program."""
    too_large = len(files) > MOST_FILES or sum(map(len, files.values())) > MOST_BYTES
    if too_large or any(map(notebook_of, files)):
        return {}
    texts = {}
    for name in sorted(files, key=lambda name: (not _is_source(name), -len(files[name]))):
        texts[name] = text = source_text(files[name])
        # A page carries text, so a data file must come back from it byte for byte.
        is_kept = text.encode(errors="replace") == files[name] and "\r" not in text
        if "\0" in text or not (is_kept or _is_source(name)):
            return {}
    return texts


def from_starter(version: ProblemVersion, language: Language) -> dict[str, str]:
    """Without what the judge and the course put beside the student's code anyway."""
    problem = versions.problem_of(version)
    own = {
        name: data
        for name, data in starter(problem, language, versions.python_of(version)).items()
        if name not in problem.course.support and not _is_judges(name)
    }
    sources = {name: data for name, data in own.items() if _is_source(name)}
    if sources and (texts := editable(own) or editable(sources)):
        return texts
    suffix = PurePosixPath(PASTED_NAMES[language]).suffix
    wanted = [name for name in problem.course.names if name.endswith(suffix)]
    return dict.fromkeys(wanted or [PASTED_NAMES[language]], "")


def marks(result: Result) -> dict[str, Any]:
    """For editor.js: a note for each line at fault, and how the report's links name each file."""
    result = all_translated(result.for_student())
    found = fixes(result)
    notes = [(*fix.place, "bad", str(fix)) for fix in found if fix.place]
    notes += [
        (a.file, a.line, "warn", str(a.message)) for a in other_advice(result, found) if a.line
    ]
    return {
        "notes": [dict(zip(("file", "line", "tone", "text"), n, strict=True)) for n in notes],
        "anchors": {line_anchor(s.name, 0).removesuffix("0"): s.name for s in result.sources},
    }


def _is_source(name: str) -> bool:
    return name.lower().endswith(_SOURCES)


def _is_judges(name: str) -> bool:
    return name.lower().startswith(("judge_trace.", "judgetrace."))
