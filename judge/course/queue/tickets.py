"""The RQ side of the queue: one ticket for each job that is due.

A ticket is an RQ job that only wakes one worker. That worker then runs whichever job the database
says is next, so a ticket that is lost, late or doubled does no harm.
"""

import logging
import os
import threading
from collections.abc import Sequence
from functools import cache

from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry
from rq import Queue
from rq.serializers import JSONSerializer

log = logging.getLogger(__name__)

QUEUE_NAME = "judge"
MOST_TICKETS = 200
"""Posted at one go; the reconciler adds more as these are used."""
TIMEOUT_SECONDS = 3


def redis_url() -> str:
    """Empty when the site grades in local workers."""
    return os.environ.get("JUDGE_REDIS_URL", "").strip()


def connect(url: str) -> Queue:
    redis = Redis.from_url(
        url,
        socket_timeout=TIMEOUT_SECONDS,
        socket_connect_timeout=TIMEOUT_SECONDS,
        # Once more on a new connection, in case Redis was restarted.
        retry=Retry(NoBackoff(), 1),
    )
    return Queue(QUEUE_NAME, connection=redis, serializer=JSONSerializer)


shared_queue = cache(connect)


def post(queue: Queue, job_ids: Sequence[int]) -> None:
    queue.enqueue_many(
        [Queue.prepare_data("judge.turn", (job_id,)) for job_id in job_ids[:MOST_TICKETS]]
    )


def post_soon(job_ids: Sequence[int]) -> None:
    """Returns at once: a receipt never waits for Redis, and never fails because of it."""
    if url := redis_url():
        threading.Thread(target=_try_to_post, args=(url, job_ids), daemon=True).start()


def _try_to_post(url: str, job_ids: Sequence[int]) -> None:
    try:
        post(shared_queue(url), job_ids)
    except RedisError as error:
        log.warning("Redis took no ticket, so the workers will find the job themselves: %s", error)
