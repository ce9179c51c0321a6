"""Keeps child processes running, and stops them in good order.

A child takes SIGTERM as "finish what you are doing" and SIGQUIT as "stop now".
"""

import logging
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from multiprocessing.process import BaseProcess

log = logging.getLogger(__name__)

_TICK_SECONDS = 0.1
_SHORTEST_LIFE_SECONDS = 3
"""Keeps a child that dies at once from being restarted in a tight loop."""
_LONGEST_STOP_SECONDS = 28
_LONGEST_HURRY_SECONDS = 8


@dataclass
class Child:
    name: str
    main: Callable[[], None]
    """Must be picklable: the child is a new interpreter, which shares no connection."""
    process: BaseProcess | None = None
    started_at: float = float("-inf")

    @property
    def is_alive(self) -> bool:
        return self.process is not None and self.process.is_alive()

    def revive(self) -> None:
        if self.is_alive or time.monotonic() - self.started_at < _SHORTEST_LIFE_SECONDS:
            return
        if self.process is not None:
            log.error("%s ended with code %s, and is replaced.", self.name, self.process.exitcode)
            self.process.close()
        context = multiprocessing.get_context("spawn")
        self.process = context.Process(target=_live, args=(self.main,), name=self.name)
        self.process.start()
        self.started_at = time.monotonic()
        log.info("Started %s, pid %d.", self.name, self.process.pid)

    def send(self, number: signal.Signals) -> None:
        if self.process is not None and self.process.pid and self.is_alive:
            os.kill(self.process.pid, number)


def supervise(children: Sequence[Child]) -> None:
    """Run until SIGINT, SIGTERM or SIGHUP. A second signal hurries the stop."""
    signals: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) is not signal.SIG_IGN:  # as under nohup
            signal.signal(number, lambda received, _frame: signals.append(received))
    while not signals:
        for child in children:
            child.revive()
        time.sleep(_TICK_SECONDS)

    def tell(number: signal.Signals, seconds: float, hurried: Callable[[], bool]) -> None:
        for child in children:
            child.send(number)
        deadline = time.monotonic() + seconds
        while any(c.is_alive for c in children) and time.monotonic() < deadline and not hurried():
            time.sleep(_TICK_SECONDS)

    log.info("Stopping once the running jobs are done. Interrupt again to hand them back.")
    tell(signal.SIGTERM, _LONGEST_STOP_SECONDS, lambda: len(signals) > 1)
    tell(signal.SIGQUIT, _LONGEST_HURRY_SECONDS, lambda: False)
    tell(signal.SIGKILL, _LONGEST_HURRY_SECONDS, lambda: False)


def _live(main: Callable[[], None]) -> None:
    # Ctrl-C goes to a whole group, and must not reach a solver, where it would look like a crash.
    os.setpgrp()
    threading.Thread(target=_follow_parent, daemon=True).start()
    main()


def _follow_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os.kill(os.getpid(), signal.SIGQUIT)
