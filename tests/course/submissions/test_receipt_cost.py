"""At a deadline everyone hands in at once, so a receipt does little. BEGIN and COMMIT count."""

from django.db import connection
from django.test.utils import CaptureQueriesContext

from judge.course.queue.models import Job
from tests.course.groups.steps import pair
from tests.course.world import BACKWARDS, RIGHT, Visitor, World, api_client, path


def statements(world):
    """Of a receipt from the page, and of one from the API with several files."""
    browser, api = Visitor(world.student), api_client(world.student)
    world.submit(BACKWARDS)
    with CaptureQueriesContext(connection) as from_page:
        assert browser.send("submit", world.assignment, code=RIGHT, key="a").status_code == 302
    count = len(from_page)
    files = {"solver.py": RIGHT, **{f"part{n}.py": f"x = {n}\n" for n in range(5)}}
    with CaptureQueriesContext(connection) as from_api:
        receipt = api.post(
            path("api-submissions", world.assignment),
            {"files": files},
            "application/json",
            headers={"Idempotency-Key": "b"},
        ).json()
    counts = count, len(from_api)
    assert (receipt["number"], receipt["place"], receipt["attempts_left"]) == (3, 3, 3)
    read_back = api.get(path("api-submission", receipt["id"])).json()
    assert receipt == read_back | {"used_attempt": True}
    return counts


def test_a_receipt_takes_twelve_statements_and_two_more_in_a_group(transactional_db):
    world = World()
    world.set(attempt_limit=5)
    world.assignment.extensions.create(student=world.student, extra_attempts=1)
    assert max(statements(world)) <= 12

    world = World("other-")
    world.set(attempt_limit=5, group_size=2)
    world.assignment.extensions.create(student=world.classmate, extra_attempts=1)
    pair(world)
    Job.objects.all().delete()
    assert max(statements(world)) <= 14
