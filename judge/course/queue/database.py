"""How a worker survives outages of the database."""

import logging
import time
from collections.abc import Callable
from typing import TypeVar

from django.db import InterfaceError, OperationalError, connection
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created
from django.db.migrations.loader import MigrationLoader

from judge.core.errors import JudgeError
from judge.core.messages import Message
from judge.course.queue.models import LEASE

log = logging.getLogger(__name__)

T = TypeVar("T")

UNAVAILABLE = (OperationalError, InterfaceError)
_MOST_FAILURES = 3


def retry_through_outage(action: Callable[[], T]) -> T:
    """Repeat the action through an outage of any length.

    An error that keeps coming although the database answers is the action's own, and is raised.
    """
    failures = 0
    while True:
        try:
            return action()
        except UNAVAILABLE as error:
            failures += 1
            if failures == _MOST_FAILURES:
                raise
            log.warning("The database failed; trying again. %s", one_line(error))
        while not is_reachable():
            failures = 0
            time.sleep(1)


def is_reachable() -> bool:
    """Whether the database answers on a new connection."""
    connection.close()
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except UNAVAILABLE:
        return False
    return True


def limit_idle_transactions() -> None:
    """A worker that freezes or is cut off while storing must not keep its job locked."""

    def limit(connection: BaseDatabaseWrapper, **_: object) -> None:
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                cursor.execute(f"SET idle_in_transaction_session_timeout = '{LEASE.seconds}s'")

    connection_created.connect(limit, weak=False)


def require_this_release() -> None:
    """A worker of one release must not spend a job's tries on the tables of another."""
    loader = MigrationLoader(connection)
    applied, known = set(loader.applied_migrations), set(loader.graph.nodes)
    if applied - known:
        raise JudgeError(Message("operations.database_is_newer"))
    if known - applied:
        raise JudgeError(Message("operations.database_is_older"))


def one_line(error: BaseException) -> str:
    return " ".join(str(error).split())
