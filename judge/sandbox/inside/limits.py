"""The limits that are the same for every problem."""

MB = 1 << 20

IMPORT_CPU_SECONDS = 2.0
BUILD_CPU_SECONDS = 30.0
PACKAGES_CPU_SECONDS, PACKAGES_MB = 30.0, 512
"""For importing a problem's packages, which is done once and not charged to the solver."""
PROCESSES = 64
"""Threads count too."""
OPEN_FILES = 128
STACK_BYTES = 64 * MB
RECURSION = 10_000

INPUT_BYTES = 16 * MB
PRINTED_BYTES = 64 * MB
RECORD_BYTES = 32 * MB
"""The answer and the trace together."""
SCRATCH_BYTES = 64 * MB
SCRATCH_FILES = 2_000
NEEDED_DISK_BYTES, NEEDED_DISK_FILES = 32 * MB, 500
"""With less free on the host's disk, a solver that fails is not blamed."""

ANSWER_ITEMS = 2_000_000
ANSWER_DEPTH = 8
TEXT_CHARACTERS = 1_000
TUPLE_ITEMS = 64
"""In a variable or a value."""
DOMAIN_ITEMS = 300_000
"""The variables and values that one call's `domains=` may send, and below, have read."""
DOMAIN_ITEMS_READ = 5_000_000

IDLE_SECONDS = 900
"""A supervisor that hears nothing for this long ends itself."""


def asleep_seconds(cpu_seconds: float) -> float:
    """How long a run may sleep or block."""
    return cpu_seconds + 1


def starved_seconds(cpu_seconds: float) -> float:
    """When to give up on a host that grants a run next to no CPU."""
    return 50 * cpu_seconds + 60


def unsupervised_seconds(cpu_seconds: float) -> float:
    """The limit on wall-clock time where sleep cannot be told from a busy machine."""
    return 5 * cpu_seconds + 5
