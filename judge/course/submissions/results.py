"""Grading a submission through the queue, and its result as each reader may see it."""

from dataclasses import astuple, replace
from typing import Any

from django.utils import timezone

from judge.core.terms import Language, Rule, RuleVerdict
from judge.course.assignments import versions
from judge.course.grades.standings import hidden_released
from judge.course.models import Blob, Grading, Member, ProblemVersion, Submission
from judge.course.submissions import storage
from judge.grading.insights import faults
from judge.grading.result import Result
from judge.grading.review import needs_review
from judge.grading.scoring import override_rule
from judge.intake.submission import Submission as Program
from judge.sandbox.protocol import Sandbox

JOB = "submission"
OUTCOME = ("score", "max_score", "needs_review", "verdicts", "findings")


def outcome(result: Result) -> dict[str, Any]:
    """The columns of `OUTCOME`."""
    verdicts = {
        f"{rule}:{finding.verdict}" for task in result.tasks for rule, finding in task.rules.items()
    }
    return {
        "score": result.score,
        "max_score": result.max_score,
        "needs_review": needs_review(result),
        "verdicts": f" {' '.join(sorted(verdicts))} ",
        "findings": [astuple(fault) for fault in faults(result)],
    }


def with_overrides(result: Result, submission: Submission) -> Result:
    """An override of a rule that this version does not require lies dormant."""
    required = {(task.name, rule) for task in result.tasks for rule in task.rules}
    for each in submission.overrides.all():
        rule = Rule(each.rule)
        if (each.task, rule) in required:
            result = override_rule(result, each.task, rule, RuleVerdict(each.verdict), each.reason)
    return result


def full_result(submission: Submission) -> Result | None:
    """For staff only."""
    if submission.grading is None or submission.grading.result is None:
        return None
    return with_overrides(storage.result(submission.grading.result), submission)


def result_for(reader: Member, submission: Submission) -> Result | None:
    result = full_result(submission)
    if result is None or reader.is_staff:
        return result
    if hidden_released(submission.assignment):
        return replace(result, seed=None)
    return result.for_student()


def rescore(submission: Submission) -> None:
    """Bring the columns of a locked submission in line with its grading and overrides."""
    if result := full_result(submission):
        for column, value in outcome(result).items():
            setattr(submission, column, value)
    submission.save()


def grade_against(submission: Submission, version: ProblemVersion, sandbox: Sandbox) -> str:
    from judge.grading.grader import grade  # Only workers need it.

    program = Program(Language(submission.language), storage.files(submission.archive))
    problem = versions.problem_of(version)
    return grade(problem, program, sandbox, seed=submission.assignment.seed).to_json()


def fill(grading: Grading, result_json: str) -> None:
    for column, value in outcome(Result.from_json(result_json)).items():
        setattr(grading, column, value)
    grading.result = Blob.keep(result_json.encode())
    grading.finished_at = timezone.now()
    grading.save()


def run(submission_id: int, sandbox: Sandbox) -> str:
    submission = Submission.objects.get(pk=submission_id)
    return grade_against(submission, submission.version, sandbox)


def store(submission_id: int, result_json: str) -> None:
    submission = Submission.objects.select_for_update(no_key=True).get(pk=submission_id)
    grading = Grading(submission=submission, version_id=submission.version_id)
    fill(grading, result_json)
    submission.grading = grading
    submission.state, submission.fault, submission.reviewed = Submission.State.GRADED, "", False
    rescore(submission)


def give_up(submission_id: int, cause: str) -> None:
    Submission.objects.filter(pk=submission_id).update(
        state=Submission.State.FAULT, fault=cause, refunded=True, reviewed=False
    )


def reopen(submission_id: int) -> None:
    Submission.objects.filter(pk=submission_id).update(state=Submission.State.QUEUED, fault="")
