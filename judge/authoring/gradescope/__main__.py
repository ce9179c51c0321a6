"""Runs as root in Gradescope's container: `prepare` when its image is built, then `grade`."""

import json
import sys
from dataclasses import replace
from pathlib import Path

from judge.authoring.gradescope import PROBLEM_FOLDER, SETTINGS_FILE
from judge.authoring.gradescope.results import gradescope_results, staff_notes
from judge.authoring.reference_grading import grade_reference
from judge.core.errors import JudgeError, ProblemError, SubmissionError
from judge.core.locales import set_default_locale
from judge.core.messages import Message
from judge.grading.grader import grade, ungradable
from judge.grading.result import Result
from judge.grading.samples import sample_submission
from judge.intake.submission import read_submission
from judge.problems.loading import load_problem
from judge.problems.model import Problem
from judge.sandbox.choose import open_unprivileged
from judge.sandbox.doctor import Health, examine_language
from judge.sandbox.faults import message_of

_HOME = Path("/autograder")
_TRIES = 2


def prepare(problem: Problem, seed: int) -> None:
    """Fill the caches, and fail the build rather than the first student if grading cannot work."""
    with open_unprivileged() as sandbox:
        for language in problem.languages:
            for finding in examine_language(sandbox, language):
                if finding.health in (Health.FAILED, Health.SKIPPED):
                    raise JudgeError(
                        Message("gradescope.language_fails", language=language, reason=finding.note)
                    )
        if tasks := tuple(task for task in problem.tasks if not task.tests):
            result = grade_reference(replace(problem, tasks=tasks), sandbox, seed)
            _require_full_marks(result, "gradescope.reference_score")
        # The reference goes through no adapter and takes no test.
        for sample in problem.samples if problem.course else ():
            if sample.full_marks:
                result = grade(problem, sample_submission(problem, sample), sandbox, seed)
                _require_full_marks(result, "gradescope.sample_score", path=sample.path)


def _require_full_marks(result: Result, code: str, **values: str) -> None:
    print(Message(code, score=result.score, max_score=result.max_score, **values))
    if result.score < result.max_score:
        raise JudgeError(Message("gradescope.reference_fails"))


def grade_submission(problem: Problem, seed: int) -> None:
    """A fault of the judge leaves no results: Gradescope then shows a failure, not a grade."""
    target = _HOME / "results" / "results.json"
    for tries_left in reversed(range(_TRIES)):
        try:
            result = _result(problem, seed)
            break
        except JudgeError as error:
            if not tries_left:
                raise
            print(Message("gradescope.trying_again", reason=message_of(error)))
    draft = target.with_suffix(".draft")
    draft.write_text(json.dumps(gradescope_results(result), indent=1), encoding="utf-8")
    draft.replace(target)
    print(staff_notes(result))


def _result(problem: Problem, seed: int) -> Result:
    with open_unprivileged() as sandbox:
        try:
            submission = read_submission(_HOME / "submission", problem.given_contents)
        except SubmissionError as error:
            return ungradable(problem, error, sandbox.name, seed)
        return grade(problem, submission, sandbox, seed)


def main(step: str) -> None:
    settings = json.loads((_HOME / "source" / SETTINGS_FILE).read_bytes())
    set_default_locale(settings["locale"])
    problem = replace(load_problem(_HOME / "source" / PROBLEM_FOLDER), name=settings["problem"])
    try:
        {"prepare": prepare, "grade": grade_submission}[step](problem, settings["seed"])
    except (JudgeError, ProblemError) as error:
        reason = message_of(error) if isinstance(error, JudgeError) else str(error)
        print(Message("gradescope.failed", reason=reason), file=sys.stderr)
        sys.exit(3)


if __name__ == "__main__":
    main(sys.argv[1])
