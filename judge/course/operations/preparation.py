"""What a command does about its settings and its database before it starts on its work."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.core.management import call_command
from django.db import DatabaseError, connection
from django.db.migrations.loader import MigrationLoader

from judge.core.errors import JudgeError
from judge.core.messages import Message
from judge.course.queue import tickets
from judge.course.queue.database import one_line


@contextmanager
def database() -> Iterator[None]:
    """Turns the database's failures into a message."""
    try:
        yield
    except DatabaseError as error:
        setting = "JUDGE_DATA" if connection.vendor == "sqlite" else "JUDGE_DATABASE_URL"
        raise JudgeError(
            Message("operations.database_failed", setting=setting, cause=one_line(error))
        ) from error
    finally:
        connection.close()


def check_redis_url() -> None:
    """Checks only the URL's form, since the site also works while Redis is down."""
    if url := tickets.redis_url():
        try:
            tickets.connect(url)
        except ValueError:
            # The URL may hold a password, so no message repeats it.
            raise JudgeError(Message("operations.bad_redis_url")) from None


def applied_migrations() -> MigrationLoader:
    """Refuses a database that this release could damage."""
    loader = MigrationLoader(connection)
    if loader.applied_migrations.keys() - loader.graph.nodes.keys():
        raise JudgeError(Message("operations.foreign_database"))
    return loader


def migrate() -> None:
    applied_migrations()
    call_command("migrate", verbosity=0, interactive=False)
