"""Prints what a site holds, as JSON, read as the site reads it and not as a backup does."""

import json

from judge.course.startup import setup


def contents():
    from judge.course.models import Submission

    return [_submission(each) for each in Submission.objects.order_by("id")]


def _submission(submission):
    from judge.course.assignments import versions
    from judge.course.models import Score
    from judge.course.practice import runs
    from judge.course.submissions import results, storage

    student = submission.student
    result = results.full_result(submission)
    return {
        "id": submission.pk,
        "student": submission.student.name,
        "problem": versions.problem_of(submission.version).title,
        "seed": submission.assignment.seed,
        "received_at": submission.received_at.isoformat(),
        "checksum": submission.checksum,
        "bytes": {name: len(data) for name, data in storage.files(submission.archive).items()},
        "attachments": [
            [each.name, each.content.read().hex()] for each in submission.attachments.all()
        ],
        "files": [[each.name, each.content.read().hex()] for each in submission.files.all()],
        "state": submission.state,
        "score": submission.score,
        "score_override": submission.score_override,
        "rules": result
        and {
            task.name: {rule: finding.verdict for rule, finding in task.rules.items()}
            for task in result.tasks
        },
        "overrides": [
            [each.task, each.rule, each.verdict, each.reason] for each in submission.overrides.all()
        ],
        "comments": [
            [each.author.name, each.line, each.text] for each in submission.comments.order_by("id")
        ],
        "marks": [[each.item.name, each.points] for each in submission.student.marks.all()],
        "rubric": [line.text for each in student.marks.all() for line in each.lines.all()],
        "partners": [each.student.name for each in submission.shares.all()],
        "identities": [[each.issuer, each.subject] for each in student.user.identities.all()],
        "sent_to_platform": [
            [each.line_item.url, each.points]
            for each in Score.objects.filter(enrolment__member=student)
        ],
        "practice": [runs.result_of(each).score for each in student.practice_runs.all()],
    }


if __name__ == "__main__":
    setup()
    print(json.dumps(contents()))
