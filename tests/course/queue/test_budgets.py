from judge.course.assignments import versions
from judge.course.grades import regrades
from judge.course.practice import runs
from judge.course.queue.handlers import HANDLERS
from judge.course.queue.models import Job
from judge.course.reviewing import copy_scans
from judge.course.submissions.uploads import Upload
from judge.problems.loading import problem_from_files
from tests.course.world import PROBLEM, RIGHT


def test_every_job_that_grades_is_given_more_time_than_its_problem_allows(world):
    files = PROBLEM | {"problem.yaml": PROBLEM["problem.yaml"] + b"total_seconds: 3600\n"}
    slow = problem_from_files("slow", files)
    versions.post(world.assignment, slow)
    world.submit()
    regrades.start(world.instructor, world.assignment, world.assignment.submissions.all())
    versions.post(world.assignment, slow, check=True)
    copy_scans.start(world.assignment)
    runs.start(world.assignment, world.student, Upload({"solver.py": RIGHT.encode()}))

    budgets = {
        job.kind: HANDLERS[job.kind].budget_seconds(job.subject_id) for job in Job.objects.all()
    }
    assert budgets.keys() == HANDLERS.keys()
    assert {kind for kind, seconds in budgets.items() if seconds <= 3600} == {"copies"}
