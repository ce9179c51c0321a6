"""Writes this release's fixtures, which every later release must open.

    python -m tests.course.operations.keep_release

Run it once for each release. Never change the files of a release that is out.
"""

import json
import os
import tempfile
from datetime import timedelta
from importlib.metadata import version
from pathlib import Path

from judge.core.terms import Language, Rule, RuleVerdict
from judge.course.startup import setup
from judge.grading.grader import grade
from judge.intake.submission import Submission
from judge.problems.loading import load_problem
from judge.resources import PROBLEMS
from judge.sandbox.choose import open_sandbox
from tests.course.operations.contents import contents

RELEASES = Path(__file__).with_name("releases")


def sample(name):
    return (PROBLEMS / "map-coloring" / "samples" / name).read_bytes()


def varied_result(sandbox):
    """A crash in one task, an honest but weaker search in another, and a timed third."""
    source = sample("solution.py") + b"\n\ndef backtracking(neighbors, colors):\n    return 1 / 0\n"
    source += b"\n\nac3 = heuristics\n"
    solver = Submission(Language.PYTHON, {"solver.py": source})
    return grade(load_problem("map-coloring"), solver, sandbox)


def fill_site(sandbox):
    from django.utils import timezone

    from judge.course import models
    from judge.course.assignments import versions
    from judge.course.groups import regrouping
    from judge.course.marking import marks
    from judge.course.practice import runs
    from judge.course.reviewing import reviews
    from judge.course.submissions import intake
    from tests.course.queue.draining import drain

    course = models.Course.objects.create(name="Sample course", time_zone="Asia/Shanghai")

    def member(username, name, role):
        user = models.User.objects.create(username=username, name=name)
        return models.Member.objects.create(course=course, user=user, name=name, role=role)

    ta = member("ta", "Demo TA", models.Role.TA)
    first = member("student1", "Student 1", models.Role.STUDENT)
    second = member("student2", "学生 2", models.Role.STUDENT)
    partner = member("student3", "Student 3", models.Role.STUDENT)
    now = timezone.now()
    due = now + timedelta(days=7)
    assignment = models.Assignment.objects.create(
        course=course, title="Maps", published=True, opens_at=now, due_at=due, closes_at=due
    )
    assignment.group_size = 2
    assignment.save()
    regrouping.apply(ta, regrouping.plan(assignment, [regrouping.Lineup([first, partner])]))
    item = assignment.items.create(name="Lab report", points=10)
    assignment.extensions.create(student=second, extra_attempts=1, reason="A power cut.")
    rules = [Rule.BACKTRACKING, Rule.MRV, Rule.LCV]
    versions.post(assignment, load_problem("map-coloring"), {"heuristics": (45, rules)})

    def submit(student, name, **attachments):
        upload = intake.Upload({name: sample(name)}, attachments)
        return intake.receive(assignment, student, upload)

    report = intake.File("报告.pdf", bytes(range(0, 256, 5)))
    flawed = submit(first, "lab_report.py", **{item.name: report})
    crashed = submit(second, "crash.py")
    runs.start(assignment, second, intake.Upload({"solver.py": sample("solution.py")}))
    drain(sandbox)
    submit(second, "solution.py")  # still in the queue

    reviews.ask(flawed, "Please look at my LCV.")
    reviews.override_rule(ta, flawed, "heuristics", Rule.LCV, RuleVerdict.USED, "Shown in person.")
    reviews.override_score(ta, crashed, 12.5, "One typo.")
    line = item.lines.create(text="No plot", points=-1.5)
    marks.save(ta, item, first, marks.Draft("Clear.", line_ids=[line.pk]), seen=None)
    flawed.comments.create(author=ta, file="lab_report.py", line=3, text='好 — "quoted"\n\\ 🙂')
    flawed.comments.create(author=ta, text="On the whole submission.")
    link_to_a_platform(assignment, second)


def link_to_a_platform(assignment, student):
    from judge.course import models

    address = "https://lms.example.edu"
    student.user.identities.create(issuer=address, subject="2")
    platform = models.Platform.objects.create(name="Campus", origins=address, issuer=address)
    linked = platform.courses.create(course=assignment.course, deployment_id="1", context_id="7")
    enrolment = linked.enrolments.create(subject="2", role=student.role, member=student)
    column = linked.line_items.create(assignment=assignment, url=f"{address}/columns/1")
    column.scores.create(enrolment=enrolment, points=12.5, out_of=55, sent=True)


def main():
    folder = RELEASES / version("judge")
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as data, open_sandbox() as sandbox:
        os.environ.update(JUDGE_DATA=data, JUDGE_DATABASE_URL="", JUDGE_REDIS_URL="")
        setup()
        from judge.course.operations import backups, preparation

        preparation.migrate()
        fill_site(sandbox)
        with (folder / "backup.zip").open("wb") as file:
            backups.back_up(file)
        (folder / "contents.json").write_text(json.dumps(contents(), indent=1) + "\n")
        (folder / "result.json").write_text(varied_result(sandbox).to_json() + "\n")


if __name__ == "__main__":
    main()
