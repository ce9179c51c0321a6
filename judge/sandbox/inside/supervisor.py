"""Serves the host's requests, each in a process of its own.

A request is two lengths, a marshalled dict and the call's input. A reply is three lengths, a JSON
dict, the records that the process wrote and what it printed.
"""

from __future__ import annotations

import gc
import json
import marshal
import mmap
import os
import select
import signal
import struct
import sys
import time

from . import cell, jobs, limits
from .meter import Meter
from .records import FAILED, READY

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_PRINTED_KEPT = 1 << 16
_LAST_WORDS_SECONDS = 0.5


class _Buffer:
    """Memory that a fork does not inherit, so that no case can read another's input or answer."""

    def __init__(self, size: int) -> None:
        self._memory = mmap.mmap(-1, size, flags=mmap.MAP_PRIVATE)
        self._memory.madvise(mmap.MADV_DONTFORK)
        self.view = memoryview(self._memory)
        self.used = self.seen = 0

    def clear(self) -> None:
        self.used = self.seen = 0

    def read(self, descriptor: int) -> int:
        """Once full, it keeps the start and the end of what it has seen."""
        if self.used == len(self.view):
            quarter = self.used // 4
            self._memory.move(quarter, self.used - quarter, quarter)
            self.used = 2 * quarter
        count = os.readv(descriptor, [self.view[self.used :]])
        self.used += count
        self.seen += count
        return count

    def drain(self, descriptor: int) -> None:
        """Take what a pipe holds now."""
        for _ in range(64):
            if not select.select([descriptor], [], [], 0)[0] or not self.read(descriptor):
                return

    def content(self) -> memoryview:
        return self.view[: self.used]


class _Supervisor:
    def __init__(self, place: cell.Cell) -> None:
        self._cell = place
        self._input = _Buffer(limits.INPUT_BYTES)
        self._records = _Buffer(limits.RECORD_BYTES + 1)
        self._printed = _Buffer(_PRINTED_KEPT)
        self._built: Any = None

    def serve(self) -> None:
        self._reply({})
        while True:
            request_size, self._input.used = struct.unpack("!II", _receive(bytearray(8)))
            request = marshal.loads(_receive(bytearray(request_size)))
            _receive(self._input.content())
            self._records.clear()
            self._printed.clear()
            job = jobs.prepare(request, self._built)
            gc.freeze()  # A collection in the child would copy every page that it visits.
            report = self._run(job, request)
            if request["job"] == "build" and not report["exit_code"] and not report["limit"]:
                self._built = jobs.keep(request, bytes(self._records.content()))
                self._records.clear()
            self._reply(report)
            self._cell.clean()

    def _reply(self, report: dict[str, Any]) -> None:
        parts = [memoryview(json.dumps(report).encode())]
        parts += [self._records.content(), self._printed.content()]
        parts.insert(0, memoryview(struct.pack("!III", *map(len, parts))))
        written = os.writev(1, parts)
        for part in parts:
            while written < len(part):
                written += os.write(1, part[written:])
            written -= len(part)

    def _run(self, job: Callable[[], None], request: dict[str, Any]) -> dict[str, Any]:
        cpu_seconds, memory_bytes = request["cpu_seconds"], request["memory_mb"] * limits.MB
        (their_input, feed), (records, their_records), (printed, their_printed) = (
            os.pipe(), os.pipe(), os.pipe()
        )  # fmt: skip
        theirs = (their_input, their_records, their_printed)
        leader = os.fork()
        if not leader:
            try:
                for target, descriptor in enumerate(theirs):
                    os.dup2(descriptor, target)
                os.closerange(3, their_printed + 1)
                self._cell.enter(cpu_seconds, memory_bytes)
                job()
            except BaseException:
                sys.excepthook(*sys.exc_info())
            finally:
                os._exit(FAILED)
        for descriptor in theirs:
            os.close(descriptor)

        is_call = request["job"] == "call"
        first_allowance = limits.IMPORT_CPU_SECONDS if is_call else cpu_seconds
        meter = Meter(self._cell, leader, first_allowance, memory_bytes)
        try:
            limit = self._follow(leader, meter, feed, records, printed, request)
            if is_call and limit in ("cpu", "asleep", "printed"):
                self._ask_where(leader, records)
        finally:
            final_limit = meter.finish()
        self._records.drain(records)
        self._printed.drain(printed)
        for descriptor in (feed, records, printed):
            os.close(descriptor)
        return {
            "limit": limit or final_limit or self._flooded(),
            "exit_code": meter.exit_code,
            "cpu_seconds": meter.cpu_seconds,
            "peak_bytes": meter.peak_bytes,
            "printed_bytes": self._printed.seen,
        }

    def _follow(
        self, leader: int, meter: Meter, feed: int, records: int, printed: int, request: Any
    ) -> str:
        """Move bytes until the process ends or passes a limit, which is returned."""
        poll = select.poll()
        for descriptor in (0, records, printed):
            poll.register(descriptor, select.POLLIN)
        loading, unsent = request["job"] == "call", self._input.content()
        os.set_blocking(feed, False)
        while True:
            for descriptor, _ in poll.poll(1000 * meter.seconds_to_next_look()):
                if descriptor == 0:
                    sys.exit(0)  # The host never speaks during a run, so it has gone.
                elif descriptor == feed:
                    unsent = _send(feed, unsent)
                    if not unsent:
                        poll.unregister(feed)
                elif descriptor == printed:
                    if not self._printed.read(printed):
                        poll.unregister(printed)
                elif not self._records.read(records):
                    return ""
            if loading and self._records.content()[: len(READY)] == READY:
                loading = False
                self._printed.drain(printed)
                self._printed.clear()
                meter.restart(request["cpu_seconds"])
                poll.register(feed, select.POLLOUT)
            limit = self._flooded()
            if not limit and not meter.seconds_to_next_look():
                # A process that it left behind may hold the pipes open.
                if os.waitid(os.P_PID, leader, os.WEXITED | os.WNOHANG | os.WNOWAIT):
                    return ""
                limit = meter.look()
            if limit:
                return limit

    def _flooded(self) -> str:
        if self._records.seen > limits.RECORD_BYTES:
            return "records"
        return "printed" if self._printed.seen > limits.PRINTED_BYTES else ""

    def _ask_where(self, leader: int, records: int) -> None:
        """Let the runner send its last events and the line that it is on."""
        os.kill(leader, signal.SIGXCPU)
        deadline = time.monotonic() + _LAST_WORDS_SECONDS
        while self._records.seen <= limits.RECORD_BYTES:
            left = deadline - time.monotonic()
            if left <= 0 or not select.select([records], [], [], left)[0]:
                return
            if not self._records.read(records):
                return


def _receive(buffer: Any) -> Any:
    """Fill it from the host; end if the host has gone or fallen silent."""
    missing = memoryview(buffer)
    while missing:
        heard = select.select([0], [], [], limits.IDLE_SECONDS)[0]
        missing = missing[(heard and os.readv(0, [missing])) or sys.exit(0) :]
    return buffer


def _send(descriptor: int, data: memoryview) -> memoryview:
    try:
        return data[os.write(descriptor, data) :]
    except BlockingIOError:
        return data
    except BrokenPipeError:
        return data[:0]


def main(settings: dict[str, Any]) -> None:
    place = getattr(cell, settings.pop("cell"))(**settings)
    _Supervisor(place).serve()
