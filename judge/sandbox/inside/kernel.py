"""What the supervisor asks of Linux beyond the standard library: prctl and a system call filter."""

from __future__ import annotations

import _signal
import ctypes
import errno
import os
import struct

PARENT_DEATH_SIGNAL, DUMPABLE, _SECCOMP, SUBREAPER, _NO_NEW_PRIVILEGES = 1, 4, 22, 36, 38

_library = ctypes.PyDLL(None, use_errno=True)
_prctl, _fork = _library.prctl, _library.fork
_prctl.argtypes = [ctypes.c_int, *[ctypes.c_ulong] * 4]


def prctl(option: int, first: int, second: int = 0) -> None:
    if _prctl(option, first, second, 0, 0):
        raise OSError(ctypes.get_errno(), f"prctl({option}): {os.strerror(ctypes.get_errno())}")


def fork() -> int:
    """The C library's, which is safe in a process that has one thread and holds its GIL.

    `os.fork` would reset the threads and reseed `random`, at up to three times the cost.
    """
    pid: int = _fork()
    if pid < 0:
        raise OSError(ctypes.get_errno(), f"fork: {os.strerror(ctypes.get_errno())}")
    return pid


# Each pair of numbers is for x86-64 and for ARM64.
_MACHINES = ("x86_64", "aarch64")
_ARCHITECTURE = (0xC000003E, 0xC00000B7)
_CLONE, _PRLIMIT, _SIGACTION = (56, 220), (302, 261), (13, 134)
_REFUSED = {
    # The network.
    "socket": (41, 198),
    # Leaving the group that is measured and killed.
    "setsid": (112, 157), "setpgid": (109, 154),
    # Reading or slowing another process of the same user.
    "ptrace": (101, 117), "process_vm_readv": (310, 270), "process_vm_writev": (311, 271),
    "setpriority": (141, 140), "sched_setaffinity": (203, 122), "sched_setparam": (142, 118),
    "sched_setscheduler": (144, 119), "sched_setattr": (314, 274), "ioprio_set": (251, 30),
    # State that outlives a process, and memory that no process is charged for.
    "shmget": (29, 194), "semget": (64, 190), "msgget": (68, 186), "mq_open": (240, 180),
    "add_key": (248, 217), "request_key": (249, 218), "keyctl": (250, 219),
    "setxattr": (188, 5), "lsetxattr": (189, 6), "fsetxattr": (190, 7), "setxattrat": (463, 463),
    "memfd_create": (319, 279), "memfd_secret": (447, 447),
    # Parts of the kernel that no solver needs.
    "unshare": (272, 97), "setns": (308, 268), "bpf": (321, 280), "userfaultfd": (323, 282),
    "perf_event_open": (298, 241), "io_uring_setup": (425, 425), "syslog": (103, 116),
}  # fmt: skip
_CLONE3 = 435
_NEW_NAMESPACES = 0x7E020000
_X32 = 0x40000000

_LOAD, _IF_EQUAL, _IF_AT_LEAST, _IF_ANY_BIT, _RETURN = 0x20, 0x15, 0x35, 0x45, 0x06
_NUMBER_AT, _ARCHITECTURE_AT, _FIRST_ARGUMENT_AT = 0, 4, 16
_ALLOW, _FAIL, _KILL = 0x7FFF0000, 0x00050000, 0x80000000


def _step(code: int, operand: int, skip_if_true: int = 0, skip_if_false: int = 0) -> bytes:
    return struct.pack("HBBI", code, skip_if_true, skip_if_false, operand)


def _when(test: int, number: int, *steps: bytes) -> list[bytes]:
    return [_step(test, number, 0, len(steps)), *steps]


def _by_first_argument(number: int, test: int, operand: int, then: int, other: int) -> list[bytes]:
    choice = _when(test, operand, _step(_RETURN, then))
    load = _step(_LOAD, _FIRST_ARGUMENT_AT)
    return _when(_IF_EQUAL, number, load, *choice, _step(_RETURN, other))


def filter_system_calls() -> None:
    """Refuse dangerous calls and new privileges to this process and all that it starts."""
    if os.uname().machine not in _MACHINES:
        raise OSError(f"The sandbox runs on x86-64 and ARM64, not on {os.uname().machine}.")
    machine = _MACHINES.index(os.uname().machine)
    refuse, absent = _FAIL | errno.EPERM, _FAIL | errno.ENOSYS
    steps = [
        _step(_LOAD, _ARCHITECTURE_AT),
        _step(_IF_EQUAL, _ARCHITECTURE[machine], 1),
        _step(_RETURN, _KILL),
        _step(_LOAD, _NUMBER_AT),
        *_when(_IF_AT_LEAST, _X32, _step(_RETURN, absent)),
        # A filter cannot read the flags of clone3, and the C library falls back on clone.
        *_when(_IF_EQUAL, _CLONE3, _step(_RETURN, absent)),
        *_by_first_argument(_CLONE[machine], _IF_ANY_BIT, _NEW_NAMESPACES, refuse, _ALLOW),
        *_by_first_argument(_PRLIMIT[machine], _IF_EQUAL, 0, _ALLOW, refuse),
        # The kernel forgets the CPU time of children whose parent ignores SIGCHLD. The call
        # "fails" with error 0, since Go's runtime insists that it succeed.
        *_by_first_argument(_SIGACTION[machine], _IF_EQUAL, _signal.SIGCHLD, _FAIL, _ALLOW),
    ]
    for numbers in _REFUSED.values():
        steps += _when(_IF_EQUAL, numbers[machine], _step(_RETURN, refuse))
    steps.append(_step(_RETURN, _ALLOW))
    code = ctypes.create_string_buffer(b"".join(steps))
    program = ctypes.create_string_buffer(struct.pack("HP", len(steps), ctypes.addressof(code)))
    prctl(_NO_NEW_PRIVILEGES, 1)
    prctl(_SECCOMP, 2, ctypes.addressof(program))
