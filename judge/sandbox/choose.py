"""Picks a back end. Each is imported only when asked for, since not all import everywhere."""

import os
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager

from judge.core.errors import JudgeError
from judge.sandbox.protocol import Sandbox
from judge.sandbox.supervised import Backend, SupervisedSandbox

ISOLATING = ("docker", "bubblewrap")
"""In the order in which `auto` tries them."""


class NoSandbox(JudgeError):
    """`auto` found nothing that isolates."""


@contextmanager
def open_sandbox(name: str = "auto", owner: str = "") -> Iterator[Sandbox]:
    """`owner` labels its containers, for `reap`."""
    if name == "none" and not _can_supervise():
        from judge.sandbox.backends.portable import PortableSandbox

        with closing(PortableSandbox()) as portable:
            yield portable
    else:
        with closing(SupervisedSandbox(_backend(name, owner))) as sandbox:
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
    if name == "auto":
        return _first_that_answers(owner)
    if name == "docker":
        from judge.sandbox.backends.containers import Docker

        return Docker(owner)
    if sys.platform != "linux":
        raise JudgeError("bubblewrap runs on Linux only.")
    from judge.sandbox.backends.local import Bubblewrap, Unisolated

    backends: dict[str, type[Bubblewrap | Unisolated]] = {
        "bubblewrap": Bubblewrap,
        "none": Unisolated,
    }
    return backends[name]()


def _first_that_answers(owner: str) -> Backend:
    reasons = []
    for name in ISOLATING:
        try:
            return _backend(name, owner)
        except JudgeError as error:
            reasons.append(f"  --sandbox {name}: {error}")
    reasons.append(
        "  --sandbox none: runs the code with no isolation, so use it only for your own."
    )
    raise NoSandbox("\n".join(["No sandbox is at hand. The choices:", *reasons]))


def _can_supervise() -> bool:
    try:
        import ctypes  # noqa: F401
        import resource  # noqa: F401
    except ImportError:
        return False
    return sys.platform == "linux" and hasattr(os, "fork")
