"""Grading a sample takes seconds, so its result is kept for the other tests of the same run."""

import os
from pathlib import Path

from judge import grade, load_problem, open_sandbox
from judge.grading.result import Result
from judge.grading.samples import sample_submission

ROOT = Path(__file__).parents[1]


def _kept(name, path):
    return Path(os.environ["XDG_CACHE_HOME"], "graded", name, f"{Path(path).name}.json")


def grade_sample(problem, path, sandbox):
    [sample] = (sample for sample in problem.samples if sample.path == path)
    result = grade(problem, sample_submission(problem, sample), sandbox)
    file = _kept(problem.name, path)
    file.parent.mkdir(parents=True, exist_ok=True)
    # Another process of the run may be reading it.
    draft = file.with_suffix(f".{os.getpid()}")
    draft.write_text(result.to_json(), encoding="utf-8")
    draft.replace(file)
    return result


def stored_result(sample):
    """That of a file such as `problems/queens/samples/solution.py`, as it is read from JSON."""
    folder, _, name = sample.partition("/samples/")
    file = _kept(Path(folder).name, name)
    if not file.exists():
        with open_sandbox("none") as sandbox:
            grade_sample(load_problem(ROOT / folder), f"samples/{name}", sandbox)
    return Result.from_json(file.read_bytes())
