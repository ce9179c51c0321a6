"""A problem's own sample solvers, and whether they get what their author expects."""

from judge.core.messages import Message
from judge.core.terms import CaseVerdict
from judge.grading.result import Result
from judge.intake.submission import Submission, submission_from_files
from judge.problems.loading import files_under
from judge.problems.model import Problem, Sample


def sample_submission(problem: Problem, sample: Sample) -> Submission:
    return submission_from_files(files_under(problem.files, sample.path), problem.given_contents)


def surprises(sample: Sample, result: Result) -> list[Message]:
    """Each way in which the result differs from what is expected."""
    found = []
    for task in result.tasks:
        if sample.full_marks:
            found += [
                Message(
                    "grading.sample_lost_points",
                    task=task.name,
                    part=part.name,
                    score=part.score,
                    max_score=part.max_score,
                    reason=part.reason,
                )
                for part in task.parts
                if part.score < part.max_score
            ]
        expected = sample.tasks.get(task.name)
        if expected is None:
            continue
        verdicts = {case.verdict for case in task.cases}
        got = verdicts - {CaseVerdict.ACCEPTED} or verdicts
        if expected.answers and expected.answers not in got:
            found.append(
                Message(
                    "grading.sample_answers",
                    task=task.name,
                    expected=expected.answers,
                    got=sorted(got),
                )
            )
        found += [
            Message(
                "grading.sample_rule",
                task=task.name,
                rule=rule,
                expected=verdict,
                got=task.rules[rule].verdict,
            )
            for rule, verdict in expected.rules.items()
            if task.rules[rule].verdict is not verdict
        ]
    return found
