"""How long the site's lists take in a large course, and how many queries they make.

    python -m benchmarks.site [--students 1000] [--attempts 4]

There are five assignments, one of them in pairs, so the default is 20,000 submissions.
Three bundled samples are really graded, and their rows copied.
It works in a test database: SQLite, or with JUDGE_DATABASE_URL a
new one on that server. Times are inside Django, without the network: the median of five.
"""

import argparse
import logging
import os
import statistics
import tempfile
import time
from contextlib import contextmanager
from datetime import timedelta

ASSIGNMENTS = 5
SAMPLES = ("samples/solution.py", "samples/lab_report.py", "samples/crash.py")


def build(students, attempts):
    from judge.course.assignments import versions
    from judge.course.models import Submission
    from judge.course.queue.models import Job
    from judge.course.submissions import intake
    from judge.grading.samples import sample_submission
    from judge.problems.loading import load_problem
    from judge.sandbox.choose import open_sandbox
    from tests.course.crowd import add_crowd
    from tests.course.queue.draining import drain
    from tests.course.world import World

    world, problem = World(), load_problem("map-coloring")
    first = world.assignment
    versions.post(first, problem)
    for sample in problem.samples:
        if sample.path in SAMPLES:
            intake.receive(
                first, world.student, intake.Upload(sample_submission(problem, sample).files)
            )
    with open_sandbox("none") as sandbox:
        drain(sandbox)
    assert not Job.objects.unfinished().exists()
    graded = list(Submission.objects.all())
    for week in range(1, ASSIGNMENTS):
        due_at = first.due_at + timedelta(weeks=week)
        assignment = world.course.assignments.create(
            title=f"Lab {week + 1}",
            published=True,
            opens_at=first.opens_at,
            due_at=due_at,
            closes_at=due_at,
            group_size=2 if week == 1 else 1,
        )
        version = versions.post(assignment, problem)
        for row in Submission.objects.filter(assignment=first):
            row.assignment, row.version = assignment, version
            graded.append(row)
    return world, add_crowd(world.instructor, graded, students, attempts)


def measure(world, student):
    from django.db import connection
    from django.test.utils import CaptureQueriesContext

    from tests.course.world import Visitor, path

    staff, course, assignment = Visitor(world.instructor), world.course, world.assignment
    submission = student.submissions.filter(assignment=assignment).last()
    pages = {
        "Your courses (the baseline)": (staff, path("home")),
        "Assignments, for staff": (staff, path("course", course)),
        "Gradebook": (staff, path("gradebook", course)),
        "Gradebook as CSV": (staff, path("gradebook-csv", course)),
        "Review queue": (staff, path("review", assignment)),
        "Review queue, filtered": (
            staff,
            path("review", assignment) + "?rule=lcv&verdict=violated",
        ),
        "Next in the queue": (staff, path("review-next", submission)),
        "A submission, for staff": (staff, path("submission", submission)),
        "Insights": (staff, path("insights", assignment)),
        "Groups": (staff, path("groups", course.assignments.get(group_size=2))),
        "People": (staff, path("people", course)),
        "Log": (staff, path("log", course)),
        "Assignment, for a student": (Visitor(student), path("assignment", assignment)),
    }
    print("| Page | Queries | ms | Times the baseline |\n|---|--:|--:|--:|")
    baseline = None
    for name, (visitor, address) in pages.items():
        visitor.get(address)
        seconds = []
        for _ in range(5):
            with CaptureQueriesContext(connection) as queries:
                start = time.perf_counter()
                status = visitor.get(address).status_code
                seconds.append(time.perf_counter() - start)
            assert status < 400, name
        median = statistics.median(seconds)
        baseline = baseline or median
        print(f"| {name} | {len(queries)} | {median * 1000:.0f} | {median / baseline:.0f} |")


@contextmanager
def temporary_site():
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"JUDGE_DATA": folder, "JUDGE_REDIS_URL": "", "JUDGE_PUBLIC_URL": ""}
        from judge.course.startup import setup

        setup(secret=True)
        logging.disable(logging.INFO)
        from django.db import connection
        from django.test.utils import setup_test_environment

        setup_test_environment()
        name = f"{folder}/benchmark" if connection.vendor == "sqlite" else f"judge_{os.getpid()}"
        connection.settings_dict["TEST"]["NAME"] = name
        before = connection.settings_dict["NAME"]
        connection.creation.create_test_db(verbosity=0, serialize=False)
        try:
            yield connection
        finally:
            connection.creation.destroy_test_db(before, verbosity=0)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--students", type=int, default=1000)
    parser.add_argument(
        "--attempts", type=int, default=4, help="of each student at each assignment"
    )
    options = parser.parse_args()
    with temporary_site() as connection:
        from judge.course.models import Submission

        world, members = build(options.students, options.attempts)
        submissions = Submission.objects.count()
        print(f"{connection.vendor}: {len(members)} students, {submissions} submissions\n")
        measure(world, members[0])


if __name__ == "__main__":
    main()
