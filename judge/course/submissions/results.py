"""Grading a submission through the queue, and its result as each reader may see it."""

from dataclasses import astuple, replace
from typing import Any

from django.urls import reverse
from django.utils import timezone

from judge.core.messages import Message
from judge.core.text import points
from judge.course.assignments import versions
from judge.course.courses import log
from judge.course.grades import overrides
from judge.course.grades.standings import hidden_released
from judge.course.lti.changes import grades_may_have_changed
from judge.course.models import Blob, Grading, Member, ProblemVersion, Submission
from judge.course.queue import jobs
from judge.course.submissions import storage
from judge.grading.insights import faults
from judge.grading.result import Result
from judge.grading.scoring import confirm_score
from judge.sandbox.protocol import Sandbox

JOB = "submission"
OUTCOME = ("score", "max_score", "review_kinds", "points_in_doubt", "verdicts", "findings")


def outcome(result: Result) -> dict[str, Any]:
    """The columns of `OUTCOME`."""
    verdicts = {
        f"{rule}:{finding.verdict}" for task in result.tasks for rule, finding in task.rules.items()
    }
    return {
        "score": result.score,
        "max_score": result.max_score,
        **overrides.review_columns(result),
        "verdicts": f" {' '.join(sorted(verdicts))} ",
        "findings": [astuple(fault) for fault in faults(result)],
    }


def with_overrides(result: Result, submission: Submission) -> Result:
    rules, speeds = submission.overrides.all(), submission.speed_overrides.all()
    return overrides.with_overrides(result, rules, speeds)


def full_result(submission: Submission) -> Result | None:
    """For staff only."""
    if submission.grading is None or submission.grading.result is None:
        return None
    return with_overrides(storage.result(submission.grading.result), submission)


def result_for(reader: Member, submission: Submission) -> Result | None:
    result = full_result(submission)
    if result and (submission.reviewed or submission.score_override is not None):
        result = confirm_score(result)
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


def enqueue(submission: Submission) -> None:
    jobs.enqueue(
        JOB,
        submission.pk,
        owner=f"user-{submission.student.user_id}",
        scope=str(submission.assignment.course_id),
        label=f"submission {submission.pk}",
        link=reverse("submission", args=[submission.pk]),
    )


def grade_against(submission: Submission, version: ProblemVersion, sandbox: Sandbox) -> str:
    from judge.grading.grader import grade  # Only workers need it.
    from judge.grading.reference_times import with_reference_times

    program = storage.program_of(submission)
    problem = versions.problem_of(version)
    problem = replace(problem, packages=tuple(version.packages) or problem.packages)
    result = grade(problem, program, sandbox, seed=submission.assignment.seed)
    return with_reference_times(result, problem, sandbox).to_json()


def fill(grading: Grading, result_json: str) -> None:
    for column, value in outcome(Result.from_json(result_json)).items():
        setattr(grading, column, value)
    grading.result = Blob.keep(result_json.encode())
    grading.finished_at = timezone.now()
    grading.save()


def budget_seconds(submission_id: int) -> float:
    return versions.grading_seconds(Submission.objects.get(pk=submission_id).version)


def run(submission_id: int, sandbox: Sandbox) -> str:
    submission = Submission.objects.get(pk=submission_id)
    return grade_against(submission, submission.version, sandbox)


def store(submission_id: int, result_json: str) -> None:
    submission = Submission.objects.select_for_update(no_key=True).get(pk=submission_id)
    before = submission.score
    grading = Grading(submission=submission, version_id=submission.version_id)
    fill(grading, result_json)
    # Only now, and not on receipt: until it is graded, a submission holds one of the attempts.
    if submission.grading_id is None and submission.assignment.spares_unloadable:
        submission.spared = Result.from_json(result_json).failed_to_load
    submission.grading = grading
    submission.state, submission.fault, submission.reviewed = Submission.State.GRADED, "", False
    rescore(submission)
    grades_may_have_changed(submission.assignment.course_id)
    if before is not None and submission.score is not None:
        scores = {"before": points(before), "after": points(submission.score)}
        log.grade(None, submission, Message("reviewing.graded_again", **scores), "")


def give_up(submission_id: int, cause: str) -> None:
    Submission.objects.filter(pk=submission_id).update(
        state=Submission.State.FAULT, fault=cause, refunded=True, reviewed=False
    )


def reopen(submission_id: int) -> None:
    Submission.objects.filter(pk=submission_id).update(state=Submission.State.QUEUED, fault="")
