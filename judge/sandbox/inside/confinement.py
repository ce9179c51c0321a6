"""Where a solver's processes live: how they are confined, found, ended and cleaned up after."""

from __future__ import annotations

import _signal
import os
import resource
import stat

from . import kernel, limits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

# The limit that counts is on resident memory. This one only stops a runaway between two samples,
# and leaves room for what Go and thread stacks reserve but never touch.
_SPARE_ADDRESS_SPACE = 2048 * limits.MB


class Confinement:
    """The machine as it is, for one's own code: limits, but no isolation."""

    def __init__(self, scratch: list[str]) -> None:
        self.scratch = scratch
        self.home = scratch[0]
        self.session = os.getsid(0)
        kernel.prctl(kernel.SUBREAPER, 1)
        _limit(resource.RLIMIT_CORE, 0)
        _limit(resource.RLIMIT_FSIZE, limits.SCRATCH_BYTES)
        _limit(resource.RLIMIT_NOFILE, limits.OPEN_FILES)
        _limit(resource.RLIMIT_STACK, limits.STACK_BYTES)

    def enter(self, memory_bytes: int) -> None:
        """Called in the new process."""
        _limit(resource.RLIMIT_AS, memory_bytes + _SPARE_ADDRESS_SPACE)
        self._confine()
        os.chdir(self.home)

    def _confine(self) -> None:
        os.setpgid(0, 0)
        kernel.prctl(kernel.PARENT_DEATH_SIGNAL, _signal.SIGKILL)

    def run_as_solver(self, work: Callable[[], None]) -> None:
        """In the supervisor itself, with the files and the user that a solver has."""
        work()

    def processes(self) -> list[int]:
        found = []
        for pid in map(int, filter(str.isdigit, os.listdir("/proc"))):
            try:
                if pid != os.getpid() and os.getsid(pid) == self.session:
                    found.append(pid)
            except OSError:
                continue
        return found

    def kill(self, leader: int) -> int:
        """Kill every process of a run, and return what to wait for."""
        try:
            os.killpg(leader, _signal.SIGKILL)
        except ProcessLookupError:
            os.kill(leader, _signal.SIGKILL)
            return leader
        return -leader

    def overfull(self) -> bool:
        """Whether the solver has written too many bytes or files."""
        return False

    def clean(self) -> None:
        for folder in self.scratch:
            _empty(folder)


class Namespace(Confinement):
    """A container or bubblewrap, in which the supervisor is process 1.

    The kernel drops every signal sent to process 1 from inside, unless it has a handler.
    """

    def __init__(
        self,
        scratch: list[str],
        user: int | None,
        count_processes: bool,
        cgroup_limits: dict[str, int] | None = None,
    ) -> None:
        """`cgroup_limits` are those to confirm, for an engine that may drop them silently."""
        if os.getpid() != 1:
            raise OSError("The supervisor is not the first process of its sandbox.")
        super().__init__(scratch)
        if user is not None:
            _become(user)
        if 0 in os.getresuid():
            raise OSError("The supervisor is root. The image's Python must not be setuid.")
        for controller, most in (cgroup_limits or {}).items():
            if not _cgroup_limits(controller, most):
                raise OSError(
                    f"The engine set no limit: enable the {controller} cgroup controller."
                )
        if not os.access(self.home, os.W_OK):
            raise OSError(f"{self.home} must be writable by all: give it mode 1777 in the image.")
        if stray := sorted(_writable_mounts().difference(scratch)):
            raise OSError(
                f"A solver could write in {stray[0]}, which is not cleaned between calls."
            )
        if count_processes:
            _limit(resource.RLIMIT_NPROC, limits.PROCESSES)
        _signal.signal(_signal.SIGINT, _signal.SIG_DFL)
        kernel.prctl(kernel.DUMPABLE, 0)
        kernel.filter_system_calls()

    def _confine(self) -> None:
        # When memory runs out the kernel must pick the solver, not the supervisor.
        kernel.prctl(kernel.DUMPABLE, 1)
        score = os.open("/proc/self/oom_score_adj", os.O_WRONLY)
        os.write(score, b"1000")
        os.close(score)

    def kill(self, leader: int) -> int:
        os.kill(-1, _signal.SIGKILL)
        return -1

    def overfull(self) -> bool:
        return any(
            (disk.f_blocks - disk.f_bfree) * disk.f_frsize >= limits.SCRATCH_BYTES
            or disk.f_files - disk.f_ffree >= limits.SCRATCH_FILES
            for disk in map(os.statvfs, self.scratch)
        )

    def clean(self) -> None:
        for folder in self.scratch:
            # Where the solver owns the folder, its mode and times could carry a message.
            owned = os.stat(folder).st_uid == os.getuid()
            if owned:
                os.chmod(folder, 0o700)
            _empty(folder)
            if owned:
                os.utime(folder, (0, 0))


class Chroot(Confinement):
    """A root supervisor without namespaces, whose children change root and user."""

    def __init__(self, scratch: list[str], root: str, user: int) -> None:
        super().__init__(scratch)
        self.root, self.user = root, user
        self.home = "/" + os.path.relpath(scratch[0], root)
        self.clean()

    def _confine(self) -> None:
        os.setpgid(0, 0)
        os.chroot(self.root)
        _become(self.user)
        _limit(resource.RLIMIT_NPROC, limits.PROCESSES)
        kernel.prctl(kernel.PARENT_DEATH_SIGNAL, _signal.SIGKILL)
        kernel.filter_system_calls()

    def run_as_solver(self, work: Callable[[], None]) -> None:
        outside, group = os.open("/", os.O_RDONLY), os.getegid()
        os.chroot(self.root)
        os.chdir(self.home)
        os.setegid(self.user)
        os.seteuid(self.user)
        try:
            work()
        finally:
            os.seteuid(0)
            os.setegid(group)
            os.fchdir(outside)
            os.chroot(".")
            os.close(outside)

    def overfull(self) -> bool:
        pending, files, size = list(self.scratch), 0, 0
        try:
            while pending and files < limits.SCRATCH_FILES:
                for entry in os.scandir(pending.pop()):
                    files += 1
                    size += entry.stat(follow_symlinks=False).st_size
                    if entry.is_dir(follow_symlinks=False):
                        pending.append(entry.path)
        except OSError:
            pass  # It changed under us; look again next time.
        return files >= limits.SCRATCH_FILES or size >= limits.SCRATCH_BYTES

    def clean(self) -> None:
        super().clean()
        os.chown(self.scratch[0], 0, self.user)
        os.chmod(self.scratch[0], 0o770)


def _limit(which: int, value: int) -> None:
    ceiling = resource.getrlimit(which)[1]
    if ceiling != resource.RLIM_INFINITY:
        value = min(value, ceiling)
    resource.setrlimit(which, (value, value))


def _writable_mounts() -> set[str]:
    """The mounted folders in which this user can make files."""
    with open("/proc/self/mounts", "rb") as file:
        mounts = [os.fsdecode(line).split()[1:3] for line in file]
    return {
        folder
        for folder, kind in mounts
        if kind not in ("devpts", "proc") and os.path.isdir(folder) and os.access(folder, os.W_OK)
    }


def _cgroup_limits(controller: str, most: int) -> bool:
    """Whether this container's cgroup, of version 2 or 1, has a limit of at most `most`."""
    old_name = "memory.limit_in_bytes" if controller == "memory" else f"{controller}.max"
    for name in (f"{controller}.max", f"{controller}/{old_name}"):
        try:
            with open(f"/sys/fs/cgroup/{name}", "rb") as file:
                return int(file.read()) <= most
        except (OSError, ValueError):
            continue
    return False


def _become(user: int) -> None:
    os.setgroups([])
    os.setresgid(user, user, user)
    os.setresuid(user, user, user)


def _empty(top: str) -> None:
    """Inner folders are moved up and not entered, so that no nesting is too deep."""
    names = os.listdir(top)
    while names:
        path = f"{top}/{names.pop()}"
        if not stat.S_ISDIR(os.lstat(path).st_mode):
            os.unlink(path)
            continue
        os.chmod(path, 0o700)
        for entry in list(os.scandir(path)):
            if entry.is_dir(follow_symlinks=False):
                os.chmod(entry.path, 0o700)
                names.append(os.urandom(12).hex())
                os.rename(entry.path, f"{top}/{names[-1]}")
            else:
                os.unlink(entry.path)
        os.rmdir(path)
