"""Picks a back end. Each is imported only when asked for, since not all import everywhere."""

import logging
import os
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager

from judge.core.errors import JudgeError
from judge.core.messages import NO_MESSAGE, Message
from judge.sandbox.faults import message_of
from judge.sandbox.protocol import Sandbox
from judge.sandbox.supervised import Backend, SupervisedSandbox

log = logging.getLogger(__name__)


class NoSandbox(JudgeError):
    """`auto` found nothing that isolates."""


@contextmanager
def open_sandbox(name: str = "auto", owner: str = "") -> Iterator[Sandbox]:
    """`name` is `auto`, `docker`, `bubblewrap` or `none`. `owner` labels containers for `reap`."""
    if name == "none" and not _can_supervise():
        from judge.sandbox.backends.portable import PortableSandbox

        with closing(PortableSandbox()) as portable:
            yield portable
    else:
        backend, passed_over = (
            _best(owner) if name == "auto" else (_backend(name, owner), NO_MESSAGE)
        )
        with closing(SupervisedSandbox(backend, passed_over)) as sandbox:
            yield sandbox


def open_unprivileged() -> AbstractContextManager[Sandbox]:
    """For a judge that is root in someone else's container, which has no engine."""
    from judge.sandbox.backends.local import Unprivileged

    return closing(SupervisedSandbox(Unprivileged()))


def reap(owner: str) -> None:
    """Remove the owner's orphaned containers, and none that is in use. No engine, no error."""
    from judge.sandbox.backends import engine

    engine.reap(owner)


def _backend(name: str, owner: str) -> Backend:
    if name == "docker":
        from judge.sandbox.backends.containers import Docker

        return Docker(owner)
    if sys.platform != "linux":
        raise JudgeError(Message("sandbox.bubblewrap_needs_linux"))
    from judge.sandbox.backends.local import Bubblewrap, Unisolated

    backends: dict[str, type[Bubblewrap | Unisolated]] = {
        "bubblewrap": Bubblewrap,
        "none": Unisolated,
    }
    return backends[name]()


def _best(owner: str) -> tuple[Backend, Message]:
    """Docker if it can run a sandbox; or else bubblewrap, and why Docker was passed over."""
    from judge.sandbox.backends.containers import Docker

    docker = None
    try:
        with ExitStack() as cleanup:
            docker = cleanup.enter_context(closing(Docker(owner)))
            docker.require_working()
            cleanup.pop_all()
            return docker, NO_MESSAGE
    except JudgeError as error:
        reason = message_of(error)
    try:
        bubblewrap = _backend("bubblewrap", owner)
    except JudgeError as error:
        message = Message("sandbox.no_sandbox", docker=reason, bubblewrap=message_of(error))
        raise NoSandbox(message) from None
    if docker:  # To have no Docker is ordinary. One that answers and then fails is news.
        log.warning("%s", Message("sandbox.passed_over", reason=reason))
    return bubblewrap, reason


def _can_supervise() -> bool:
    try:
        import ctypes  # noqa: F401
        import resource  # noqa: F401
    except ImportError:
        return False
    return sys.platform == "linux" and hasattr(os, "fork")
