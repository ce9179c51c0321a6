"""The rows of `benchmarks.speed` that set Django up, and so each need a process of their own."""

import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.site import temporary_site
from judge.course.startup import setup
from judge.problems.loading import load_problem
from tests.drill.deployment import WORKERS, Deployment
from tests.drill.students import Students, Work
from tests.services import wait_for

# As the page asks, in site.js.
_FIRST_PAUSE_SECONDS, _PAUSE_GROWTH = 0.15, 1.15
_IDLE_SECONDS = 1
_PATIENCE_SECONDS = 300


def statements():
    """Of a second attempt through the API. BEGIN and COMMIT count."""
    with temporary_site() as connection:
        from django.test.utils import CaptureQueriesContext

        from tests.course.world import BACKWARDS, RIGHT, World, api_client, path

        world = World()
        world.submit(BACKWARDS)
        api, address = api_client(world.student), path("api-submissions", world.assignment)
        body, headers = {"files": {"solver.py": RIGHT}}, {"Idempotency-Key": "second"}
        with CaptureQueriesContext(connection) as queries:
            answer = api.post(address, body, "application/json", headers=headers)
        assert answer.status_code == 201, answer.content
        return len(queries)


def practice(repeats):
    """The median seconds of a right `map-coloring` solver, on `judge serve`, through the API."""
    problem = load_problem("map-coloring")
    source = problem.files["samples/solution.py"].decode()
    with tempfile.TemporaryDirectory() as folder, Deployment(Path(folder), True) as deployment:
        deployment.start()
        os.environ.update(deployment.environment)
        setup()
        from judge.course.queue.models import Worker
        from tests.drill.night import open_course

        assignment, [token] = open_course(problem, 1)
        ready = Worker.objects.alive().filter(trouble="")
        wait_for(lambda: ready.count() == WORKERS, "the workers", seconds=120)
        students = Students(deployment.url, assignment.pk)
        seconds = []
        for number in range(WORKERS + int(repeats)):
            work = Work(number, token, "", {"solver.py": f"{source}\n# {number}\n"}, 0)
            seconds.append(_seconds_to_report(students, work))
            time.sleep(_IDLE_SECONDS)
        deployment.site.stop()
    return statistics.median(seconds[WORKERS:])  # The first runs warm the workers up.


def _seconds_to_report(students, work):
    start, pause = time.perf_counter(), _FIRST_PAUSE_SECONDS
    address = f"/api/v1/assignments/{students.assignment_id}/practice"
    answer = students.ask(address, work, {"files": work.files})
    while answer and not answer["report"] and time.perf_counter() < start + _PATIENCE_SECONDS:
        time.sleep(pause)
        pause *= _PAUSE_GROWTH
        answer = students.ask(f"/api/v1/practice/{answer['id']}", work)
    if not answer or not (result := answer["result"]) or result["score"] < result["max_score"]:
        sys.exit(f"The practice run did not get full marks: {answer}")
    return time.perf_counter() - start


if __name__ == "__main__":
    print({"statements": statements, "practice": practice}[sys.argv[1]](*sys.argv[2:]))
