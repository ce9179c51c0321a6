"""Reads a run's use of the machine from the kernel, and says when a limit is passed."""

from __future__ import annotations

import os
import time

from . import limits
from .confinement import Confinement

LOOK_SECONDS = 0.02
_TICKS_PER_SECOND = os.sysconf("SC_CLK_TCK")
_PAGE_BYTES = os.sysconf("SC_PAGE_SIZE")


class Meter:
    """Measures one job's processes, of which `leader` is the first. `look` takes one sample."""

    def __init__(self, confinement: Confinement, leader: int, memory_bytes: int) -> None:
        self._confinement = confinement
        self._leader = leader
        self._memory_limit = memory_bytes
        self.peak_bytes = 0
        self.cpu_seconds = 0.0
        self.exit_code = 0
        self.loading_seconds = 0.0
        self.asleep_seconds = 0.0
        self.deadline = float("inf")
        self.allow(limits.IMPORT_CPU_SECONDS)

    def restart(self, cpu_seconds: float, with_children: bool = False) -> None:
        """Count CPU time from now on. `with_children` leaves out theirs until now too."""
        spent = 0.0
        for pid in self._confinement.processes() if with_children else [self._leader]:
            try:
                spent += _cpu_seconds(pid)
            except OSError:
                continue  # It ended just now.
        self.loading_seconds = spent - self._spent_before + self.asleep_seconds
        self.allow(cpu_seconds, spent)

    def pause(self) -> str:
        """As `finish`, for a shared runtime that has made its call and lives on."""
        limit = self.look()
        self.cpu_seconds = _cpu_seconds(self._leader) - self._spent_before
        return limit

    def resume(self) -> None:
        """Begin the next call of a shared runtime."""
        self.peak_bytes = 0
        self.allow(limits.IMPORT_CPU_SECONDS, _cpu_seconds(self._leader))

    def allow(self, cpu_seconds: float, spent_before: float = 0.0) -> None:
        self._cpu_limit = cpu_seconds
        self._spent_before = spent_before
        self.asleep_seconds = 0.0
        self._started = self._looked = time.monotonic()

    def seconds_to_next_look(self) -> float:
        return max(0.0, self._looked + LOOK_SECONDS - time.monotonic())

    def look(self) -> str:
        """The limit that the run has passed, if any."""
        cpu_seconds, pages = 0.0, 0
        states: set[bytes] = set()
        processes = self._confinement.processes()
        for pid in processes:
            try:
                fields = _status(f"/proc/{pid}/stat")
                children_seconds = (int(fields[13]) + int(fields[14])) / _TICKS_PER_SECOND
                cpu_seconds += _cpu_seconds(pid) + children_seconds
                threads = [fields]
                if int(fields[17]) > 1:
                    names = os.listdir(f"/proc/{pid}/task")
                    threads = [_status(f"/proc/{pid}/task/{name}/stat") for name in names]
                pages += max(int(thread[21]) for thread in threads)
                states.update(thread[0] for thread in threads)
            except (OSError, IndexError, ValueError):
                states.add(b"R")  # It ended just now, so it was not asleep.
        self.peak_bytes = max(self.peak_bytes, pages * _PAGE_BYTES)

        # A solver that a busy host starves is runnable all the while, so only sleep counts.
        # Waiting for a disk is the host's doing too.
        now = time.monotonic()
        if not states & {b"R", b"D"}:
            self.asleep_seconds += min(now - self._looked, 5 * LOOK_SECONDS)
        self._looked = now

        if len(processes) >= limits.PROCESSES // 2:
            return "processes"
        if self.asleep_seconds > limits.asleep_seconds(self._cpu_limit):
            return "asleep"
        if now > min(self.deadline, self._started + limits.starved_seconds(self._cpu_limit)):
            return "starved"
        return self._passed(cpu_seconds - self._spent_before)

    def finish(self) -> str:
        """Kill what is left, read the kernel's final figures, and name a limit that they pass."""
        waited_for = self._confinement.kill(self._leader)
        total = 0.0
        while True:
            try:
                pid, status, usage = os.wait4(waited_for, 0)
            except ChildProcessError:
                break
            total += usage.ru_utime + usage.ru_stime
            self.peak_bytes = max(self.peak_bytes, usage.ru_maxrss * 1024)
            if pid == self._leader:
                self.exit_code = os.waitstatus_to_exitcode(status)
        self.cpu_seconds = max(0.0, total - self._spent_before)
        return self._passed(self.cpu_seconds)

    def _passed(self, cpu_seconds: float) -> str:
        if self.peak_bytes > self._memory_limit:
            return "memory"
        if cpu_seconds > self._cpu_limit:
            return "cpu"
        return "disk" if self._confinement.overfull() else ""


def resident_bytes() -> int:
    """Of this process."""
    return int(_status("/proc/self/stat")[21]) * _PAGE_BYTES


def out_of_memory_kills() -> int:
    """How many processes the kernel has killed for lack of memory, on the whole machine."""
    try:
        with open("/proc/vmstat", "rb") as file:
            return int(file.read().split(b"\noom_kill ")[1].split()[0])
    except (OSError, IndexError):
        return 0


def _cpu_seconds(pid: int) -> float:
    """Of all its threads, to the nanosecond. The clock's number is clock_getcpuclockid's."""
    return time.clock_gettime(~pid << 3 | 2)


def _status(path: str) -> list[bytes]:
    """The fields of a `stat` file from the state on; the name before it may hold anything."""
    with open(path, "rb", buffering=0) as file:
        return file.read(4096).rpartition(b") ")[2].split()
