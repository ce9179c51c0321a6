"""What each kind of job does. The site registers its kinds when it starts."""

from collections.abc import Callable
from dataclasses import dataclass

from judge.sandbox.protocol import Sandbox


class ServiceDown(Exception):
    """From a service: the other system failed. The text is for staff."""


@dataclass(frozen=True)
class Handler:
    """Each function takes the id of the job's subject, such as a submission.

    `store`, `give_up` and `reopen` run in the transaction that changes the job's state.
    """

    run: Callable[[int, Sandbox], str]
    """The slow part. It may be run more than once, so it writes nothing."""
    store: Callable[[int, str], None]
    """Keeps the outcome of `run`: exactly once for each time that the subject is queued."""
    give_up: Callable[[int, str], None]
    """Every try failed; the text is the last cause, for staff."""
    reopen: Callable[[int], None] = lambda _subject_id: None
    """Undoes `give_up`, because staff asked for a retry."""
    budget_seconds: Callable[[int], float] = lambda _subject_id: 0
    """How long `run` allows itself. The queue's limit for the job is always longer."""


HANDLERS: dict[str, Handler] = {}
SERVICES: dict[str, Callable[[int], None]] = {}
"""Jobs that talk to another system, such as a mail server. They run beside the grading, need no
sandbox, and may be run twice. One that fails is tried again for about a day, ever less often."""
PLANNERS: list[Callable[[], None]] = []
"""Every worker calls these every few seconds, to queue the services that have become due."""
CHORES: list[Callable[[], None]] = []
"""Every worker calls these about once a minute, beside its jobs."""


def register(kind: str, handler: Handler) -> None:
    HANDLERS[kind] = handler
