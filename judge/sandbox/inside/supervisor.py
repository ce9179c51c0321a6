"""Serves the host's requests, each in a process of its own.

A request is a header, a marshalled job and the input of a call. A reply is a header, the records
that the process wrote and what it printed.
"""

from __future__ import annotations

import _signal
import gc
import marshal
import os
import select
import struct
import sys
import time

from . import confinement, integrity, jobs, limits, packages
from .buffer import Buffer
from .child import Child
from .meter import LOOK_SECONDS, out_of_memory_kills, resident_bytes
from .records import NEEDS_OWN_PROCESS, READY, REPLY, REQUEST

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_PRINTED_KEPT = 1 << 16


class _Supervisor:
    def __init__(self, confined: confinement.Confinement) -> None:
        self._confinement = confined
        self._input = Buffer(limits.INPUT_BYTES)
        self._records = Buffer(limits.RECORD_BYTES + 1)
        self._printed = Buffer(_PRINTED_KEPT)
        self._built: Any = None
        self._early: Child | None = None
        """The process of the next call, started before it is asked for."""
        self._shared: tuple[list[str], Child] | None = None
        """A runtime that waits for another call, and the command that started it."""
        self._unshared: set[str] = set()
        """The functions that have needed a runtime of their own."""
        self._memory_kills = out_of_memory_kills()
        self._packages_mb = 0
        """The memory of the imported packages, which every call inherits and none is charged."""

    def serve(self) -> None:
        self._reply("", 0, 0.0, 0, 0.0, 0.0)
        previous = None
        try:
            while True:
                job_size, self._input.used, cpu_seconds, wall_seconds = struct.unpack(
                    REQUEST, _receive(bytearray(struct.calcsize(REQUEST)))
                )
                job = marshal.loads(_receive(bytearray(job_size)))
                _receive(self._input.content())
                if job != previous:
                    self._discard_early()
                self._serve(job, cpu_seconds, wall_seconds)
                previous = job
        finally:
            self._discard_early()
            self._discard_shared()

    def _serve(self, job: dict[str, Any], cpu_seconds: float, wall_seconds: float) -> None:
        limit, exit_code, *usage = self._run(job, cpu_seconds, time.monotonic() + wall_seconds)
        if exit_code == -_signal.SIGKILL and not limit:
            before, self._memory_kills = self._memory_kills, out_of_memory_kills()
            limit = "host" if self._memory_kills > before else ""
        if job["job"] == "build":
            if not exit_code and not limit:
                self._built = jobs.keep(job, bytes(self._records.content()))
            self._records.clear()
        if job["job"] == "packages" and not exit_code and not limit:
            self._preload(marshal.loads(self._records.content()))
        usage[1] = max(0, int(usage[1]) - self._packages_mb * limits.MB)
        self._reply(limit, exit_code, *usage)
        self._confinement.clean()
        # The next call is mostly of the same function, so it loads while the host reads this
        # one. Nothing meters it meanwhile, so it may wait only as long as between two looks.
        if self._records.content()[: len(READY)] == READY and not job.get("runtime"):
            self._early = self._start(job)
            if not select.select([0], [], [], LOOK_SECONDS)[0]:
                self._discard_early()

    def _run(
        self, job: dict[str, Any], cpu_seconds: float, deadline: float
    ) -> tuple[str, int, float, int, float, float]:
        # Under an adapter the call's process is Python, and starts the runtime itself.
        can_share = job.get("runtime") and isinstance(self._built, bytes)
        entry = job["entry"] if can_share and job["entry"] not in self._unshared else ""
        if entry and self._shared and self._shared[0] == job["runtime"]:
            child, self._shared = self._shared[1], None
        else:
            self._discard_shared()
            asked = job | {"shared": True} if entry else job
            child, self._early = self._early or self._start(asked), None
        self._records.clear()
        self._printed.clear()
        data = self._input.content() if job["job"] == "call" else None
        wall_seconds = deadline - time.monotonic()
        ending = child.run(cpu_seconds, wall_seconds, data, self._records, self._printed, entry)
        if child.is_waiting:
            self._shared = job["runtime"], child
        elif entry and ending[:2] == ("", NEEDS_OWN_PROCESS):
            self._unshared.add(entry)
            self._confinement.clean()
            return self._run(job, cpu_seconds, deadline)
        return ending

    def _preload(self, names: list[str]) -> None:
        if names:
            before = resident_bytes()
            # Opened here: the solver's root may have no such file, and no folder to write in.
            with open(os.devnull, "r+b", buffering=0) as nowhere:
                self._confinement.run_as_solver(lambda: packages.preload(names, nowhere.fileno()))
            self._packages_mb += max(0, resident_bytes() - before) // limits.MB

    def _start(self, job: dict[str, Any]) -> Child:
        work = (lambda: _check(job)) if job["job"] == "check" else jobs.prepare(job, self._built)
        gc.freeze()  # A collection in the child would copy every page that it visits.
        has_runtime = bool(job.get("runtime")) and not isinstance(self._built, bytes)
        return Child(self._confinement, work, job["memory_mb"] + self._packages_mb, has_runtime)

    def _discard_shared(self) -> None:
        if self._shared:
            self._shared[1].discard()
            self._shared = None

    def _discard_early(self) -> None:
        if self._early:
            self._early.discard()
            self._early = None
            self._confinement.clean()

    def _reply(self, limit: str, *usage: float) -> None:
        records, printed = self._records.content(), self._printed.content()
        sizes = len(records), len(printed)
        head = struct.pack(REPLY, *sizes, limit.encode(), *usage, self._printed.seen)
        parts = (memoryview(head), records, printed)
        written = os.writev(1, parts)
        for part in parts:
            while written < len(part):
                written += os.write(1, part[written:])
            written -= len(part)


def _check(job: dict[str, Any]) -> None:
    """The job that writes the path of a damaged file, if there is one."""
    os.write(1, os.fsencode(integrity.first_damaged(job["manifest"], job["thorough"])))
    os._exit(0)


def _receive(buffer: Any) -> Any:
    """Fill it from the host; end if the host has gone or fallen silent."""
    missing = memoryview(buffer)
    while missing:
        heard = select.select([0], [], [], limits.IDLE_SECONDS)[0]
        count = os.readv(0, [missing]) if heard else 0
        if not count:
            sys.exit(0)
        missing = missing[count:]
    return buffer


def main(settings: dict[str, Any]) -> None:
    """`settings` names a class of `confinement`, and holds its arguments and `packages`."""
    layer = settings.pop("packages")
    confined = getattr(confinement, settings.pop("confinement"))(**settings)
    if layer:
        packages.use(layer, confined.home)
    _Supervisor(confined).serve()
