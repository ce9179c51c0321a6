"""Keeps child processes running, and stops them in good order.

Each child has a pipe from the supervisor. A message on it means "finish your work and stop". Its
end, also when the supervisor is killed, means "stop now". The child turns both into signals to
itself, because on Windows one process cannot signal another.
"""

import logging
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess

from judge.course.queue.signals import FINISH, STOP_NOW, signal_main_thread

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
    pipe: Connection | None = None
    started_at: float = float("-inf")

    @property
    def is_alive(self) -> bool:
        return self.process is not None and self.process.is_alive()

    def start_if_dead(self) -> None:
        if self.is_alive or time.monotonic() - self.started_at < _SHORTEST_LIFE_SECONDS:
            return
        if self.process is not None:
            log.error("%s ended with code %s, and is replaced.", self.name, self.process.exitcode)
            self.process.close()
        context = multiprocessing.get_context("spawn")
        childs_end, self.pipe = context.Pipe(duplex=False)
        with childs_end:
            self.process = context.Process(
                target=_run_child, args=(self.main, childs_end), name=self.name
            )
            self.process.start()
        self.started_at = time.monotonic()
        log.info("Started %s, pid %d.", self.name, self.process.pid)

    def ask_to_finish(self) -> None:
        if self.pipe is not None:
            with suppress(OSError):  # it is dead already
                self.pipe.send_bytes(b"finish")

    def stop_now(self) -> None:
        if self.pipe is not None:
            self.pipe.close()

    def kill(self) -> None:
        if self.process is not None:
            self.process.kill()


def supervise(children: Sequence[Child]) -> None:
    """Run until Ctrl-C or a signal to stop. A second one hurries the stop."""
    signals: list[int] = []
    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"):
        number = getattr(signal, name, None)
        if number and signal.getsignal(number) is not signal.SIG_IGN:  # as under nohup
            signal.signal(number, lambda received, _frame: signals.append(received))
    while not signals:
        for child in children:
            child.start_if_dead()
        time.sleep(_TICK_SECONDS)

    def stop(how: Callable[[Child], None], seconds: float, hurried: Callable[[], bool]) -> None:
        for child in children:
            how(child)
        deadline = time.monotonic() + seconds
        while any(c.is_alive for c in children) and time.monotonic() < deadline and not hurried():
            time.sleep(_TICK_SECONDS)

    log.info("Stopping once the running jobs are done. Interrupt again to hand them back.")
    stop(Child.ask_to_finish, _LONGEST_STOP_SECONDS, lambda: len(signals) > 1)
    stop(Child.stop_now, _LONGEST_HURRY_SECONDS, lambda: False)
    stop(Child.kill, _LONGEST_HURRY_SECONDS, lambda: False)


def _run_child(main: Callable[[], None], pipe: Connection) -> None:
    _ignore_ctrl_c()
    for number in (FINISH, STOP_NOW):
        # Until `main` sets its own handlers, it has begun nothing that needs finishing.
        signal.signal(number, lambda *_: sys.exit())
    threading.Thread(target=_obey_supervisor, args=(pipe,), daemon=True).start()
    main()


def _ignore_ctrl_c() -> None:
    """Ctrl-C goes to every process of a terminal. In a solver it would look like a crash."""
    if hasattr(os, "setpgrp"):
        os.setpgrp()
    if sys.platform == "win32":
        import ctypes

        # Processes that this one starts inherit the setting.
        ctypes.windll.kernel32.SetConsoleCtrlHandler(None, True)
        signal.signal(signal.SIGBREAK, lambda *_: signal_main_thread(STOP_NOW))


def _obey_supervisor(pipe: Connection) -> None:
    with suppress(EOFError, OSError):
        while pipe.recv_bytes():
            signal_main_thread(FINISH)
    signal_main_thread(STOP_NOW)
