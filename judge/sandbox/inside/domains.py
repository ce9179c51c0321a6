"""Records what a solver shows with `trace(variable, value, domains=remaining)`."""

from __future__ import annotations

from _collections_abc import Collection, Mapping

from . import limits
from .records import record
from .values import label

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


class DomainRecorder:
    """Keeps only the domains that differ from those of the try before, up to a limit."""

    def __init__(self, translate: Callable[[Any, Any], tuple[Any, Any]] | None = None) -> None:
        """`translate` is an adapter's."""
        self._translate = translate
        self._last: dict[Any, frozenset[Any]] = {}
        self._unsent: list[object] = []
        self._may_send = limits.DOMAIN_ITEMS
        self._may_read = limits.DOMAIN_ITEMS_READ

    def add(self, index: int, variable: object, value: object, domains: object) -> None:
        """`index` counts the tries from 0."""
        if self._may_send < 0 or self._may_read < 0:
            return
        try:
            now = _read(domains, label(variable), label(value))
            if translate := self._translate:
                now = {
                    translate(name, next(iter(left), value))[0]: frozenset(
                        translate(name, each)[1] for each in left
                    )
                    for name, left in now.items()
                }
        except Exception:
            return  # The call of `trace` must not be what breaks a solver.
        last, self._last = self._last, now
        changes: list[tuple[object, Any]] = [(name, None) for name in last if name not in now]
        changes += [(name, left) for name, left in now.items() if last.get(name) != left]
        self._may_read -= len(now) + sum(map(len, now.values()))
        self._may_send -= 1 + sum(1 + len(left or ()) for _, left in changes)
        if self._may_send >= 0:
            labelled = [
                (label(name), None if left is None else list(map(label, left)))
                for name, left in changes
            ]
            self._unsent.append((index, labelled))

    def take(self) -> bytes:
        """The record of all that was added since the last one."""
        unsent, self._unsent = self._unsent, []
        return record(b"domains", unsent) if unsent else b""


def _read(domains: Any, variable: object, value: object) -> dict[Any, frozenset[Any]]:
    """The traced variable and value say how the solver names the others."""
    entries = _entries(domains)
    is_cell = isinstance(variable, tuple) and len(variable) == 2
    if is_cell and not any(isinstance(name, tuple) for name, _ in entries):
        entries = [((i, j), left) for i, row in entries for j, left in _entries(row)]
    return {name: _values(left, value) for name, left in entries if left is not None}


def _entries(container: Any) -> list[tuple[Any, Any]]:
    if isinstance(container, Mapping):
        return list(container.items())
    if isinstance(container, str) or not isinstance(container, Collection):
        raise TypeError  # Reading an iterator would use it up.
    return list(enumerate(container))


def _values(left: Any, traced: object) -> frozenset[Any]:
    """One variable's domain. Anything but a collection is the value that it was assigned."""
    if type(left) not in (set, list, frozenset):
        if isinstance(left, str):
            # Digits are often kept as one string, such as "1379".
            if isinstance(traced, int):
                return frozenset(map(int, left))
            return frozenset(left if isinstance(traced, str) and len(traced) == 1 else [left])
        if isinstance(left, Mapping):
            left = [value for value, allowed in left.items() if allowed is not False]
        elif not isinstance(left, Collection):
            if hasattr(left, "__next__"):
                raise TypeError
            left = [left]
    try:
        return frozenset(left)
    except TypeError:
        return frozenset(map(label, left))
