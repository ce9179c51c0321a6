"""Picks a back end by name."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from judge.errors import JudgeError
from judge.sandbox.protocol import Sandbox
from judge.sandbox.supervised import SupervisedSandbox
from judge.sandbox.unisolated import Unisolated


class NoSandbox(JudgeError):
    """`auto` found nothing that isolates."""


@contextmanager
def open_sandbox(name: str = "auto", owner: str = "") -> Iterator[Sandbox]:
    if name != "none":
        raise NoSandbox("No sandbox is available. For your own code, use --sandbox none.")
    with closing(SupervisedSandbox(Unisolated())) as sandbox:
        yield sandbox
