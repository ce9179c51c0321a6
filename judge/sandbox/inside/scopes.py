"""Finds what a running function can see, without running any code of the solver."""

from __future__ import annotations

from collections import deque
from collections.abc import Collection, Iterator, Mapping
from enum import Enum
from types import FrameType, FunctionType, MemberDescriptorType, ModuleType
from typing import Any

SEQUENCES = (list, tuple, deque)
COLLECTIONS = (dict, set, frozenset, *SEQUENCES)
_LONGEST_RECORD = 6
_MOST_FIELDS = 64

Address = tuple[Any, ...]
"""The names and indexes that lead to something, as in `self.stack[-1].assignment`."""
Token = Any
"""What stands for a variable or a value: an int, text or a tuple of tokens. None is neither."""


class Scopes:
    def __init__(self, files: Collection[str], variables: Collection[Token]) -> None:
        self._files, self._variables = files, frozenset(variables)

    def names(self, frame: FrameType) -> dict[str, Any]:
        """What the frame can see, and what the frames that began the search can. Nearest first."""
        outer: list[FrameType] = []
        caller = frame.f_back
        while caller is not None:
            if caller.f_code is frame.f_code:
                outer.clear()
            elif caller.f_code.co_filename in self._files:
                outer.append(caller)
            caller = caller.f_back
        nearest = {**frame.f_locals}
        names = dict(nearest)
        for scope in reversed(outer):
            if scope.f_globals is not frame.f_globals:
                names.update(scope.f_globals)
        names.update(frame.f_globals)
        for scope in reversed(outer):
            names.update(scope.f_locals)
        names.update(nearest)
        return names

    def callers_locals(self, frame: FrameType) -> dict[str, Any]:
        """Of the frames between a recursive call and the call before it, that one included."""
        names: dict[str, Any] = {}
        caller = frame.f_back
        while caller is not None:
            if caller.f_code.co_filename in self._files:
                names = {**caller.f_locals, **names}
            caller = None if caller.f_code is frame.f_code else caller.f_back
        return names

    def is_foreign(self, value: object) -> bool:
        """A module that is not the solver's."""
        if type(value) is not ModuleType:
            return False
        return not str(vars(value).get("__file__")).endswith(tuple(self._files))

    def reachable(self, names: Mapping[Any, Any], longest: int) -> Iterator[tuple[Address, Any]]:
        """Everything with an address of up to so many steps, the shortest first."""
        level: list[tuple[Address, Any]] = [((), names)]
        for _ in range(longest):
            above, level = level, []
            for address, record in above:
                parts = fields(record) if address else record
                if address and isinstance(record, dict) and self._variables.issuperset(parts):
                    continue  # A table by variable is no record.
                for name, value in list(parts.items()):
                    is_special = type(name) is str and name.startswith("__")
                    if not is_special and not self.is_foreign(value):
                        level.append(((*address, name), value))
                        yield level[-1]


def at(record: Any, address: Address) -> Any:
    """None if nothing is there."""
    for step in address:
        if type(record) in (list, tuple) and type(step) is int:
            record = record[step] if -len(record) <= step < len(record) else None
        else:
            record = (record if type(record) is dict else fields(record)).get(step)
    return record


def fields(value: Any) -> Mapping[Any, Any]:
    """The parts of anything that may serve as a record, and the top of what may be a stack."""
    cls = type(value)
    parts: dict[Any, Any]
    if cls in (int, str) or value is None:
        return {}
    if issubclass(cls, SEQUENCES):
        parts = dict(enumerate(value)) if len(value) <= _LONGEST_RECORD else {}
        if not value or issubclass(cls, tuple):
            return parts
        kinds = set(map(type, parts.values()))
        is_record = len(kinds) > 1 or (len(parts) <= 3 and kinds <= {int, str})
        return {**parts, -1: value[-1]} if is_record else {-1: value[-1]}
    if cls in (ModuleType, FunctionType) or issubclass(cls, type):
        return dict(vars(value))
    if issubclass(cls, dict) and len(value) <= 2 * _LONGEST_RECORD:
        parts = {key: part for key, part in dict.items(value) if type(key) is str}
        return parts if cls is dict or not cls.__dictoffset__ else {**parts, **vars(value)}
    if cls.__module__ in ("builtins", "numpy", "typing") or issubclass(cls, Enum):
        return {}
    parts = dict(vars(value)) if cls.__dictoffset__ else {}
    for base in cls.__mro__:
        if "__slots__" in vars(base):
            for name, slot in vars(base).items():
                if type(slot) is MemberDescriptorType:
                    parts[name] = getattr(value, name, None)
    return parts if len(parts) <= _MOST_FIELDS else {}


def without_numpy(value: Any) -> Any:
    cls = type(value)
    return value.tolist() if cls.__module__ == "numpy" and hasattr(cls, "tolist") else value


def token(value: Any, depth: int = 3) -> Token:
    """A copy that is safe to keep and to hash. A collection of one becomes a tuple of one."""
    cls = type(value)
    if cls is int or cls is str:
        return value
    if cls is tuple and len(value) == 2 and type(value[0]) is type(value[1]) is int:
        return value  # A cell: the commonest, so it has a short way.
    if value is None or cls is bool or not depth:
        return None
    if issubclass(cls, COLLECTIONS):
        most = 8 if issubclass(cls, tuple) else 3 if cls is list else 1
        return tuple([token(part, depth - 1) for part in value]) if len(value) <= most else None
    if cls is float:
        return int(value) if value.is_integer() else None
    if issubclass(cls, Enum):
        return token(value._value_, depth - 1)
    if cls.__module__ == "numpy":
        return token(without_numpy(value), depth - 1) if getattr(value, "size", 9) <= 3 else None
    return ("object", id(value))


def recursion_depth(frame: FrameType) -> int:
    """How many calls of the same function are waiting for this one."""
    depth, caller, code = 0, frame.f_back, frame.f_code
    while caller is not None:
        depth += caller.f_code is code
        caller = caller.f_back
    return depth
