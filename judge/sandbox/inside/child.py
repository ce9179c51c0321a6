"""One job's process, from the fork to the kernel's account of it."""

from __future__ import annotations

import _signal
import os
import select
import sys
import time

from . import kernel, limits
from .buffer import Buffer
from .confinement import Confinement
from .meter import Meter
from .records import DONE, FAILED, READY

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_HOST = 0
_LAST_WORDS_SECONDS = 0.5


class Child:
    def __init__(
        self,
        confinement: Confinement,
        job: Callable[[], None],
        memory_mb: int,
        has_runtime: bool = False,
    ) -> None:
        """`has_runtime`: it starts one as a child while it loads, which is not to be timed."""
        self._has_runtime = has_runtime
        self._is_shared = False
        self.is_waiting = False
        """It is a shared runtime that has made its call, and can make another."""
        their_input, self._feed = os.pipe()
        self._records, their_records = os.pipe()
        self._printed, their_printed = os.pipe()
        self._open = [self._feed, self._records, self._printed]
        self._pid = kernel.fork()
        if not self._pid:
            try:
                os.dup2(their_input, 0)
                os.dup2(their_records, 1)
                os.dup2(their_printed, 2)
                os.closerange(3, their_printed + 1)
                confinement.enter(memory_mb * limits.MB)
                job()
            except BaseException:
                sys.excepthook(*sys.exc_info())
            finally:
                os._exit(FAILED)
        os.close(their_input)
        os.close(their_records)
        os.close(their_printed)
        self._meter = Meter(confinement, self._pid, memory_mb * limits.MB)

    def discard(self) -> None:
        self._meter.finish()
        self._close()

    def _close(self) -> None:
        while self._open:
            os.close(self._open.pop())

    def run(
        self,
        cpu_seconds: float,
        wall_seconds: float,
        data: memoryview | None,
        records: Buffer,
        printed: Buffer,
        shared_entry: str = "",
    ) -> tuple[str, int, float, int, float, float]:
        """A call has `data`, which it gets only once it has loaded; its time runs from then.

        With `shared_entry`, the process is a shared runtime, which is asked for that function.

        Returns the limit that it passed, its exit code, its CPU seconds, its peak bytes, and the
        seconds that it spent loading and, after that, asleep.
        """
        meter = self._meter
        meter.deadline = time.monotonic() + wall_seconds
        if self.is_waiting:
            meter.resume()
        else:
            meter.allow(cpu_seconds if data is None else limits.IMPORT_CPU_SECONDS)
        self._is_shared, self.is_waiting = bool(shared_entry), False
        try:
            if shared_entry:
                self._name_entry(shared_entry)
            limit = self._follow(cpu_seconds, data, records, printed)
            if data is not None and limit in ("cpu", "asleep", "printed"):
                self._ask_where(records)
            if not limit and self._is_done(records):
                limit = meter.pause()
                self.is_waiting = not limit
        finally:
            final_limit = "" if self.is_waiting else meter.finish()
        records.drain(self._records)
        printed.drain(self._printed)
        if not self.is_waiting:
            self._close()
        limit = limit or final_limit or _flooded(records, printed)
        usage = meter.cpu_seconds, meter.peak_bytes, meter.loading_seconds, meter.asleep_seconds
        return limit, meter.exit_code, *usage

    def _name_entry(self, entry: str) -> None:
        try:
            os.write(self._feed, entry.encode() + b"\n")
        except BrokenPipeError:
            return  # It has ended, as `_follow` will find.

    def _is_done(self, records: Buffer) -> bool:
        return self._is_shared and records.content()[-len(DONE) :] == DONE

    def _follow(
        self, cpu_seconds: float, data: memoryview | None, records: Buffer, printed: Buffer
    ) -> str:
        """Move bytes until the process ends or passes a limit, which is returned."""
        meter, poll, unsent = self._meter, select.poll(), memoryview(b"")
        poll.register(_HOST, select.POLLIN)
        poll.register(self._records, select.POLLIN)
        poll.register(self._printed, select.POLLIN)
        while True:
            for descriptor, _ in poll.poll(1000 * meter.seconds_to_next_look()):
                if descriptor == _HOST:
                    sys.exit(0)  # The host never speaks during a run, so it has gone.
                elif descriptor == self._feed:
                    unsent = self._send(unsent, poll)
                elif descriptor == self._printed:
                    if not printed.read(descriptor):
                        poll.unregister(descriptor)
                elif not records.read(descriptor) or self._is_done(records):
                    return ""
            if data is not None and records.content()[: len(READY)] == READY:
                printed.drain(self._printed)
                printed.clear()
                os.set_blocking(self._feed, False)
                poll.register(self._feed, select.POLLOUT)
                meter.restart(cpu_seconds, self._has_runtime)
                unsent = self._send(data, poll)
                data = None
            limit = _flooded(records, printed)
            if not limit and not meter.seconds_to_next_look():
                # A process that it left behind may hold the pipes open.
                if os.waitid(os.P_PID, self._pid, os.WEXITED | os.WNOHANG | os.WNOWAIT):
                    return ""
                limit = meter.look()
            if limit:
                return limit

    def _send(self, data: memoryview, poll: select.poll) -> memoryview:
        """Write what the pipe takes, and close it after the last byte."""
        try:
            data = data[os.write(self._feed, data) :]
        except BlockingIOError:
            return data
        except BrokenPipeError:
            data = data[:0]
        if not data:
            poll.unregister(self._feed)
            if not self._is_shared:
                self._open.remove(self._feed)
                os.close(self._feed)
        return data

    def _ask_where(self, records: Buffer) -> None:
        """Let the runner send its last events and the line that it is on."""
        os.kill(self._pid, _signal.SIGXCPU)
        deadline = time.monotonic() + _LAST_WORDS_SECONDS
        while records.seen <= limits.RECORD_BYTES:
            left = deadline - time.monotonic()
            if left <= 0 or not select.select([self._records], [], [], left)[0]:
                return
            if not records.read(self._records):
                return


def _flooded(records: Buffer, printed: Buffer) -> str:
    if records.seen > limits.RECORD_BYTES:
        return "records"
    return "printed" if printed.seen > limits.PRINTED_BYTES else ""
