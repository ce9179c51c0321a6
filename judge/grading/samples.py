"""A problem's own sample solvers, and whether they get what their author expects."""

from judge.core.terms import CaseVerdict
from judge.grading.result import Result
from judge.intake.submission import Submission, submission_from_files
from judge.problems.loading import files_under
from judge.problems.model import Problem, Sample


def sample_submission(problem: Problem, sample: Sample) -> Submission:
    return submission_from_files(files_under(problem.files, sample.path))


def surprises(sample: Sample, result: Result) -> list[str]:
    """Each way in which the result differs from what is expected."""
    found = []
    for task in result.tasks:
        if sample.full_marks:
            found += [
                f"{task.name}: expected full marks, but {part.name} got {part.score:g} of "
                f"{part.max_score:g} ({part.reason})."
                for part in task.parts
                if part.score < part.max_score
            ]
        expected = sample.tasks.get(task.name)
        if expected is None:
            continue
        verdicts = {case.verdict for case in task.cases}
        got = verdicts - {CaseVerdict.ACCEPTED} or verdicts
        if expected.answers and expected.answers not in got:
            found.append(f"{task.name}: expected {expected.answers}, got {', '.join(sorted(got))}.")
        found += [
            f"{task.name}: expected {rule} to be {verdict}, but it is {task.rules[rule].verdict}."
            for rule, verdict in expected.rules.items()
            if task.rules[rule].verdict is not verdict
        ]
    return found
