"""The code that comes with a problem: its starter, its samples and the reference."""

from collections.abc import Mapping
from importlib import resources

from judge.copies.fingerprints import digests, fingerprint
from judge.copies.matching import Known, Original
from judge.copies.tokens import is_source
from judge.core.messages import Message
from judge.files.source_text import source_text
from judge.grading.result import Source
from judge.handout.handout import starter
from judge.intake.notebooks import with_cells
from judge.problems.model import Problem
from judge.sandbox.inside.cells import notebook_of


def known_code(problem: Problem) -> Known:
    given = [s for language in problem.languages for s in _sources(starter(problem, language))]
    originals = [
        Original(
            Message("classroom.the_sample", name=sample.path.removeprefix("samples/")),
            _sources(
                {
                    name: data
                    for name, data in problem.files.items()
                    if f"{name}/".startswith(f"{sample.path}/")
                }
            ),
        )
        for sample in problem.samples
    ]
    reference = {
        f"reference/{path.name}": path.read_bytes()
        for path in resources.files("reference").iterdir()
        if path.is_file()
    }
    originals.append(Original(Message("classroom.the_reference"), _sources(reference)))
    return Known(frozenset(digests(fingerprint(given))), tuple(originals))


def _sources(files: Mapping[str, bytes]) -> tuple[Source, ...]:
    return tuple(
        Source(name, source_text(data))
        for name, data in sorted(with_cells(files).items())
        if is_source(name) or notebook_of(name)
    )
