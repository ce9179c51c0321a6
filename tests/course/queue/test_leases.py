"""Exactly one outcome for a job, whoever dies or comes back."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import OperationalError, connection
from django.db.models.functions import Now

from judge.course.queue import database, jobs, leases, reconciler
from judge.course.queue.models import LEASE, Fault, Job, State, Worker

pytestmark = pytest.mark.django_db


@pytest.fixture
def job(handler):
    jobs.enqueue("test", 7, owner="a")
    return leases.claim("first")


def let_time_pass():
    Job.objects.update(due_at=Now() - timedelta(seconds=1))


def test_a_late_outcome_cannot_overwrite_a_newer_one(job, handler):
    let_time_pass()
    leases.take_back(Job.objects.abandoned())
    second = leases.claim("second")

    assert not leases.finish(job, "early")
    assert leases.finish(second, "new")
    assert not leases.finish(job, "late")
    assert not leases.finish(second, "again")
    leases.fail(job, "late")
    leases.hand_back(job)

    handler.store.assert_called_once_with(7, "new")
    assert jobs.progress("test", 7).state is State.DONE


def test_a_renewed_lease_is_not_taken(job):
    let_time_pass()
    leases.renew(job)
    leases.take_back(Job.objects.abandoned())
    assert leases.claim("second") is None
    assert leases.finish(job, "")


def test_a_job_is_not_done_unless_its_outcome_is_stored(job, handler):
    handler.store.side_effect = [ValueError, None]
    with pytest.raises(ValueError):
        leases.finish(job, "")
    assert jobs.progress("test", 7).state is State.RUNNING
    assert leases.finish(job, "")


def use_up_tries(job, cause):
    for _ in range(leases.MOST_TRIES):
        leases.fail(job, cause)
        let_time_pass()
        job = leases.claim("w")
    assert job is None


def test_a_job_that_keeps_failing_stops_until_staff_retry_it(job, handler):
    assert not jobs.retry("test", 7)
    use_up_tries(job, "Broken.")
    assert jobs.progress("test", 7) == jobs.Progress(State.FAILED, None, 5, "Broken.")
    handler.give_up.assert_called_once_with(7, "Broken.")
    assert Fault.objects.count() == 5

    assert [jobs.retry("test", 7), jobs.retry("test", 7)] == [True, False]
    handler.reopen.assert_called_once_with(7)
    assert jobs.progress("test", 7) == jobs.Progress(State.WAITING, 1, 0, "")


def test_a_job_stops_even_if_the_site_cannot_record_it(job, handler):
    handler.give_up.side_effect = LookupError
    use_up_tries(job, "NUL \0, surrogate \ud800" + "x" * 10**6)
    stopped = jobs.progress("test", 7)
    assert stopped.state is State.FAILED
    assert stopped.cause.startswith("NUL \\0, surrogate \\ud800x") and len(stopped.cause) < 3000


def test_a_failing_job_waits_and_lets_others_pass(job):
    leases.fail(job, "Once.")
    leases.fail(leases.claim("w"), "Twice.")
    jobs.enqueue("test", 8, owner="b")
    assert leases.claim("w").subject_id == 8


def test_handing_back_costs_no_try(job):
    for _ in range(2 * leases.MOST_TRIES):
        leases.hand_back(job, "Docker is away.")
        job = leases.claim("w")
    assert job.failures == 0


@pytest.mark.django_db(transaction=True)
def test_workers_that_race_get_different_jobs(handler):
    jobs.enqueue_many("test", [jobs.Subject(each) for each in range(40)], owner="a")

    def work(name):
        try:
            return [job.subject_id for job in iter(lambda: leases.claim(name), None)]
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        claimed = [subject for share in pool.map(work, "abcd") for subject in share]
    assert sorted(claimed) == list(range(40))


def test_the_reconciler_waits_after_an_outage_then_clears_up_after_the_dead(job, monkeypatch):
    reaped = []
    monkeypatch.setattr(reconciler, "reap", reaped.append)
    Worker.objects.create(name="first", seen_at=Now() - 2 * LEASE)
    Worker.objects.create(name="long gone", seen_at=Now() - timedelta(days=8))
    Worker.objects.create(name="alive")
    let_time_pass()
    keeper = reconciler.Reconciler("me", None, uses_docker=lambda: True)

    keeper.reconcile()
    assert (jobs.progress("test", 7).state, reaped) == (State.RUNNING, [])

    monkeypatch.setattr(reconciler, "_GRACE_SECONDS", 0)
    keeper.reconcile()
    keeper.reconcile()
    assert jobs.progress("test", 7).state is State.WAITING
    assert sorted(reaped) == ["first", "long gone", "me"]
    assert set(Worker.objects.values_list("name", flat=True)) == {"first", "alive"}


def test_a_worker_with_another_sandbox_never_calls_docker(job, monkeypatch):
    monkeypatch.setattr(reconciler, "reap", lambda _: pytest.fail("It called Docker."))
    monkeypatch.setattr(reconciler, "_GRACE_SECONDS", 0)
    Worker.objects.create(name="long gone", seen_at=Now() - timedelta(days=8))
    reconciler.Reconciler("me", None, uses_docker=lambda: False).reconcile()
    assert not Worker.objects.exists()


@pytest.mark.django_db(transaction=True)
def test_an_error_of_a_database_that_answers_is_not_waited_out(handler):
    handler.store.side_effect = OperationalError("row too large")
    with pytest.raises(OperationalError):
        database.retry_through_outage(handler.store)
    assert handler.store.call_count == 3
