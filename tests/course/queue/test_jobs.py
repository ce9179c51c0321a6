"""Order and fairness."""

import socket
import time
from collections import Counter

import pytest
from django.db import transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from judge.course.queue import jobs, leases, tickets
from judge.course.queue.jobs import Subject
from judge.course.queue.models import Job, State
from judge.course.queue.reconciler import replace_lost_tickets
from tests.services import wait_for

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("handler")]


def run_next():
    job = leases.claim("w")
    leases.finish(job, "")
    return job.subject_id


def flood(owner, ids, **options):
    jobs.enqueue_many("test", [Subject(each) for each in ids], owner=owner, **options)


def test_twenty_submissions_do_not_delay_anothers_first():
    for each in range(20):
        jobs.enqueue("test", each, owner="eager")
    assert [run_next() for _ in range(5)] == [0, 1, 2, 3, 4]
    running = leases.claim("w")
    jobs.enqueue("test", 100, owner="other")
    assert jobs.progress("test", 100).place == 1
    leases.finish(running, "")
    assert [run_next(), run_next()] == [100, 6]


def test_a_class_regrade_delays_nobody():
    flood("course", range(300), background=True)
    flood("student", [1000, 1001])
    assert [run_next() for _ in range(3)] == [1000, 1001, 0]


def test_regrades_of_two_courses_take_turns():
    flood("large course", range(100), background=True)
    flood("small course", [1000, 1001], background=True)
    assert [run_next() for _ in range(5)] == [0, 1000, 1, 1001, 2]


def test_past_work_is_not_held_against_an_owner():
    flood("eager", range(20))
    for _ in range(20):
        run_next()
    flood("other", [100, 101, 102])
    jobs.enqueue("test", 20, owner="eager")
    assert [run_next(), run_next()] == [100, 20]


@settings(max_examples=25, suppress_health_check=list(HealthCheck))
@given(st.lists(st.sampled_from("aaabcd.."), max_size=30))
def test_places_are_true_and_nobody_goes_twice_before_a_newcomer(steps):
    """A letter submits, and a dot runs a job."""
    Job.objects.all().delete()
    for subject, step in enumerate(steps):
        if step != ".":
            jobs.enqueue("test", subject, owner=step)
        elif Job.objects.due().exists():
            run_next()
    jobs.enqueue("test", 99, owner="newcomer")
    owners = dict(Job.objects.waiting().values_list("subject_id", "owner"))
    places = {subject: jobs.progress("test", subject).place for subject in owners}

    order = [run_next() for _ in owners]

    assert [places[subject] for subject in order] == list(range(1, len(order) + 1))
    ahead = Counter(owners[subject] for subject in order[: order.index(99)])
    assert max(ahead.values(), default=0) <= 1
    for owner in set(owners.values()):
        own = [subject for subject in order if owners[subject] == owner]
        assert own == sorted(own)


def test_a_regrade_of_any_size_takes_a_few_queries(django_assert_max_num_queries):
    with django_assert_max_num_queries(20):
        flood("course", range(1000), background=True)
    assert jobs.progress("test", 999).place == 1000


def test_queueing_again_discards_the_try_under_way(handler):
    jobs.enqueue("test", 1, owner="a")
    stale = leases.claim("w")
    jobs.enqueue("test", 1, owner="a")
    assert not leases.finish(stale, "old")
    assert leases.finish(leases.claim("w"), "new")
    handler.store.assert_called_once_with(1, "new")


def test_nothing_is_stored_for_a_cancelled_job(handler):
    jobs.enqueue("test", 1, owner="a")
    job = leases.claim("w")
    jobs.cancel("test", [1])
    assert not leases.finish(job, "")
    assert jobs.progress("test", 1) is None
    handler.store.assert_not_called()


def test_a_kind_of_a_later_release_is_left_alone():
    jobs.enqueue("future", 1, owner="a")
    assert leases.claim("w") is None


@pytest.mark.django_db(transaction=True)
def test_a_ticket_is_json_with_an_id_and_follows_the_commit(redis_server, monkeypatch):
    monkeypatch.setenv("JUDGE_REDIS_URL", redis_server.url)
    queue = tickets.connect(redis_server.url)
    with pytest.raises(ZeroDivisionError), transaction.atomic():
        jobs.enqueue("test", 1, owner="a")
        raise ZeroDivisionError
    jobs.enqueue("test", 2, owner="a")
    (ticket,) = wait_for(lambda: queue.jobs, "a ticket")
    assert ticket.data == b'["judge.turn", null, [%d], {}]' % Job.objects.get().pk


@pytest.mark.django_db(transaction=True)
def test_a_redis_that_hangs_holds_up_no_receipt(monkeypatch, caplog):
    with socket.create_server(("127.0.0.1", 0)) as mute:
        monkeypatch.setenv("JUDGE_REDIS_URL", f"redis://127.0.0.1:{mute.getsockname()[1]}")
        jobs.enqueue("test", 1, owner="a")
        # The receipt is out, and the ticket's sender has not even timed out yet.
        time.sleep(0.1)
        assert "Redis took no ticket" not in caplog.text
        assert jobs.progress("test", 1).state is State.WAITING
    wait_for(lambda: "Redis took no ticket" in caplog.text, "the sender to give up")


def test_the_reconciler_replaces_lost_tickets_and_no_others(redis_server):
    queue = tickets.connect(redis_server.url)
    flood("a", range(5))
    leases.claim("w")
    for _ in range(2):
        replace_lost_tickets(queue)
        assert queue.count == 4
    redis_server.flush()
    replace_lost_tickets(queue)
    assert queue.count == 4
    redis_server.kill()
    replace_lost_tickets(queue)
