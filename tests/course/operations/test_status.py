from datetime import timedelta
from unittest import mock

import pytest
from django.db import OperationalError, connection
from django.db.models.functions import Now

from judge.course.models import Course, Member, Role, User
from judge.course.queue import jobs
from judge.course.queue.handlers import HANDLERS, Handler
from judge.course.queue.models import LEASE, Fault, Job, State, Worker

pytestmark = pytest.mark.django_db


@pytest.fixture
def stopped(client, monkeypatch):
    """Jobs 1 and 2 in a course where the client is a TA, and 3 in one where it is a student."""
    monkeypatch.setitem(HANDLERS, "test", Handler(*[mock.Mock()] * 4))
    user = User.objects.create(username="ta")
    for role, subjects in [(Role.TA, [1, 2]), (Role.STUDENT, [3])]:
        course = Course.objects.create(name=role, time_zone="UTC")
        Member.objects.create(course=course, user=user, role=role)
        for subject in subjects:
            jobs.enqueue("test", subject, owner="a", scope=str(course.pk), label=f"work {subject}")
    for job in Job.objects.all():
        cause = f"<script>cause {job.subject_id}"
        Job.objects.filter(pk=job.pk).update(state=State.FAILED, cause=cause, finished_at=Now())
        Fault.objects.create(job=job, cause=cause)
    client.force_login(user)
    return dict(Job.objects.values_list("subject_id", "pk"))


def waiting():
    return set(Job.objects.waiting().values_list("subject_id", flat=True))


def test_staff_see_the_faults_of_their_own_courses_as_text(client, stopped):
    Worker.objects.create(name="sick", trouble="No Docker engine answers.")
    page = client.get("/status/").text
    assert page.count("&lt;script&gt;cause 1") == 2
    assert "<script>cause" not in page
    assert "cause 3" not in page and "work 3" not in page
    assert "No Docker engine answers." in page and "No worker can grade." in page


def test_staff_retry_the_jobs_of_their_own_courses(client, stopped):
    for choice in (stopped[3], "", "1 OR 1", "9" * 40):
        assert client.post("/status/retry/", {"job": choice}).status_code == 302
    assert waiting() == set()
    client.post("/status/retry/", {"job": stopped[1]})
    assert waiting() == {1}
    client.post("/status/retry/", {"job": "all"})
    assert waiting() == {1, 2}


def test_health_names_each_concern_and_stays_200(client, monkeypatch, redis_server):
    def concerns():
        response = client.get("/health")
        assert response.status_code == 200
        assert response.json()["status"] == ("degraded" if response.json()["concerns"] else "ok")
        return response.json()["concerns"]

    Worker.objects.create(name="w", sandbox="docker", seen_at=Now() - 2 * LEASE)
    assert concerns() == ["no_worker"]
    Worker.objects.update(seen_at=Now())
    monkeypatch.setenv("JUDGE_REDIS_URL", redis_server.url)
    jobs.enqueue("test", 1, owner="a", background=True)
    Job.objects.update(queued_at=Now() - timedelta(hours=1))
    assert concerns() == []

    Job.objects.update(background=False)
    assert concerns() == ["long_wait"]
    assert client.get("/health").json()["longest_wait_seconds"] >= 3599
    Job.objects.update(state=State.FAILED, finished_at=Now())
    redis_server.kill()
    assert concerns() == ["redis", "stopped_jobs"]


def test_health_is_503_without_the_database(client):
    with connection.execute_wrapper(mock.Mock(side_effect=OperationalError("secret host"))):
        response = client.get("/health")
    assert response.status_code == 503
    assert response.json() == {"status": "down", "concerns": ["database"]}
