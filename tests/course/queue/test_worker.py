"""Real worker processes, real signals, a real Redis."""

import signal
from datetime import timedelta

import pytest
import rq
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.db.models.functions import Now

from judge.course.queue import jobs, tickets
from judge.course.queue.models import Fault, Job, State, Worker
from tests.course.queue.processes import start  # noqa: F401
from tests.services import wait_for

pytestmark = pytest.mark.django_db(transaction=True)
# ruff: noqa: F811


@pytest.fixture
def holding(start, tmp_path):
    """Worker "a", in the middle of job 1."""
    jobs.enqueue("test", 1, owner="x", label="hold")
    process = start("a")
    wait_for((tmp_path / "running-a").exists, "the job to start")
    return process


def reaches(state, subject_id=1):
    return wait_for(Job.objects.filter(subject_id=subject_id, state=state).first, state)


def test_a_stop_finishes_the_running_job_and_takes_no_other(holding, tmp_path):
    jobs.enqueue("test", 2, owner="x")
    holding.terminate()
    (tmp_path / "release-a").touch()
    assert holding.wait(30) == 0
    assert list(Job.objects.order_by("id").values_list("state", flat=True)) == ["done", "waiting"]
    assert not Worker.objects.exists()


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGQUIT])
def test_a_stop_hands_back_a_job_that_takes_too_long(holding, number):
    holding.send_signal(number)
    assert holding.wait(30) == 0
    assert jobs.progress("test", 1) == jobs.Progress(State.WAITING, 1, 0, "")


def test_a_replacement_takes_over_without_waiting_for_the_lease(holding, start, tmp_path):
    holding.kill()
    holding.wait()
    Job.objects.update(due_at=Now() + timedelta(hours=1))
    (tmp_path / "release-a").touch()
    start("a")
    assert reaches(State.DONE).link == "a;"
    assert "died" in Fault.objects.get().cause


def test_a_worker_back_from_the_dead_stores_nothing(holding, start, tmp_path):
    # The lease runs out, and the job goes to another, all between two of its heartbeats.
    Job.objects.update(token=None, due_at=Now() - timedelta(seconds=1))
    (tmp_path / "release-b").touch()
    start("b")
    reaches(State.DONE)
    (tmp_path / "release-a").touch()
    holding.terminate()
    assert holding.wait(30) == 0
    assert Job.objects.get().link == "b;"


def test_a_long_job_keeps_its_lease(holding):
    first = Job.objects.get().due_at
    wait_for(lambda: Job.objects.get().due_at > first, "a renewal")


def test_an_outage_of_the_sandbox_costs_no_try(holding, tmp_path):
    (tmp_path / "outage").touch()
    assert reaches(State.WAITING).failures == 0
    wait_for(Worker.objects.filter(trouble="The engine is away.").exists, "the worker to say why")
    assert not jobs.grading_is_possible()

    (tmp_path / "release-a").touch()
    (tmp_path / "outage").unlink()
    job = reaches(State.DONE)
    assert (job.failures, job.link, Fault.objects.count()) == (0, "a;", 1)
    assert jobs.grading_is_possible()


def test_an_outcome_from_a_full_disk_is_dropped_and_costs_no_try(holding, tmp_path):
    (tmp_path / "full").touch()
    (tmp_path / "release-a").touch()
    wait_for(Worker.objects.filter(trouble__contains="Make room").exists, "the worker to say why")
    assert Job.objects.get().link == ""

    (tmp_path / "full").unlink()
    job = reaches(State.DONE)
    assert (job.failures, job.link) == (0, "a;")


def test_a_job_that_hangs_is_interrupted_at_a_limit_that_follows_its_budget(start):
    jobs.enqueue("test", 1, owner="x", label="hang")
    start("a")
    assert "still running" in wait_for(Fault.objects.first, "the interruption").cause


def test_a_job_that_crashes_stops_and_the_queue_goes_on(start):
    jobs.enqueue("test", 1, owner="x", label="crash")
    jobs.enqueue("test", 2, owner="x")
    start("a")
    assert reaches(State.FAILED).link == "KeyError: 'a bug'"
    reaches(State.DONE, 2)


def test_a_worker_waits_while_the_database_is_of_a_later_release(start):
    jobs.enqueue("test", 1, owner="x")
    recorder = MigrationRecorder(connection)
    recorder.record_applied("queue", "9999_future")
    try:
        start("a")
        wait_for(Worker.objects.filter(trouble__contains="later release").exists, "the reason")
        assert jobs.progress("test", 1).state is State.WAITING
    finally:
        recorder.record_unapplied("queue", "9999_future")
    reaches(State.DONE)


def test_through_rq_whatever_happens_to_redis(start, redis_server, tmp_path):
    queue = tickets.connect(redis_server.url)

    def listening():
        workers = rq.Worker.all(queue=queue, serializer=queue.serializer)
        return [worker for worker in workers if worker.get_state() == "idle"]

    process = start("a", redis_server.url)
    wait_for(listening, "an RQ worker")

    # This process posts no ticket, so each of these is the reconciler's.
    jobs.enqueue("test", 1, owner="x")
    reaches(State.DONE, 1)
    redis_server.flush()
    jobs.enqueue("test", 2, owner="x")
    reaches(State.DONE, 2)
    redis_server.kill()
    jobs.enqueue("test", 3, owner="x")
    reaches(State.DONE, 3)
    redis_server.start()
    wait_for(listening, "the RQ worker to come back")

    ticket = queue.enqueue("os.mkdir", str(tmp_path / "made"))
    wait_for(lambda: not queue.connection.exists(ticket.key), "the ticket to be taken")
    process.terminate()
    assert process.wait(30) == 0
    assert not (tmp_path / "made").exists()
    assert not Fault.objects.exists()
    assert not listening()
