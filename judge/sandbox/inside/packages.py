"""Makes a problem's packages importable, and imports those that a submission names only once.

The supervisor imports them before it forks the calls, so each call gets its own untouched copy.
It does so only after a trial in a confined process has shown that the import is harmless to it.
"""

from __future__ import annotations

import marshal
import os
import sys
from importlib import import_module
from importlib.machinery import PathFinder

from .records import REJECTED, write_all

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

FOLDER = "/opt/judge/packages"
"""Where a sandbox sees the layer."""

# Idle threads of these libraries spin, and the CPU time of every thread is charged.
_THREAD_COUNTS = (
    "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "BLIS_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS", "NUMEXPR_NUM_THREADS", "NUMBA_NUM_THREADS", "RAYON_NUM_THREADS",
    "POLARS_MAX_THREADS",
)  # fmt: skip
# Modules that are programs, and do their work when they are imported.
_SCRIPTS = ("setup", "conftest", "tests", "test")

folder = ""
"""Of the layer in use, if any."""


def use(layer_folder: str, home: str) -> None:
    global folder
    folder = layer_folder
    sys.path.append(folder)
    os.environ.update(dict.fromkeys(_THREAD_COUNTS, "1"), MPLBACKEND="Agg", HOME=home)


def named(imports: Iterable[str]) -> list[str]:
    """What these imports may mean in the layer, each package before its modules."""
    found = set()
    for name in imports:
        parts = name.split(".")
        if not parts[0] or not PathFinder.find_spec(parts[0], [folder]):
            continue
        for length, part in enumerate(parts, 1):
            if part.startswith(("_", "*")) or part in _SCRIPTS:
                break
            found.add(".".join(parts[:length]))
    # NumPy loads it at the first use, when it would be too late to seed it.
    return sorted(found | {"numpy.random"} if "numpy" in found else found)


def trial(names: list[str]) -> None:
    """The job that writes which of these modules the supervisor may import."""
    channel = os.dup(1)
    os.dup2(2, 1)
    harmless = []
    before = _lowest_free_descriptor()
    for name in names:
        try:
            import_module(name)
        except BaseException as error:
            if "." in name:
                continue  # It may be a function, or the student's slip, which the call will meet.
            print(f"{name}: {type(error).__name__}: {error}", file=sys.stderr, flush=True)
            os._exit(REJECTED)
        # A fork has no copy of a thread, and an open file would be shared by all calls.
        if _has_threads() or _lowest_free_descriptor() != before:
            break
        harmless.append(name)
    write_all(channel, marshal.dumps(harmless))
    os._exit(0)


def preload(names: Iterable[str], nowhere: int) -> None:
    """Import them with no access to the standard streams, which carry the judge's requests."""
    kept = [os.dup(descriptor) for descriptor in range(3)]
    for descriptor in range(3):
        os.dup2(nowhere, descriptor)
    try:
        for name in names:
            try:
                import_module(name)
            except Exception:
                continue  # The call that imports it will report this.
        sys.stdout.flush()
        sys.stderr.flush()
    finally:
        for descriptor, copy in enumerate(kept):
            os.dup2(copy, descriptor)
            os.close(copy)


def fix_numpy_seeds(first: int) -> None:
    """As for `random`: a generator that is given no seed gets the next number."""
    random: Any = sys.modules.get("numpy.random")
    if random:
        numbers = iter(range(first, 2**31))
        random.seed(next(numbers))
        random.bit_generator.randbits = lambda _bits: next(numbers)


def _has_threads() -> bool:
    threading = sys.modules.get("threading")
    if not threading:
        return False
    others = [each for each in threading.enumerate() if each is not threading.current_thread()]
    for thread in others:
        thread.join(0.2)  # Matplotlib cancels a timer, which takes a moment to end.
    return any(thread.is_alive() for thread in others)


def _lowest_free_descriptor() -> int:
    descriptor = os.dup(2)
    os.close(descriptor)
    return descriptor
