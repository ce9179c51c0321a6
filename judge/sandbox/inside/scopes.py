"""Finds the containers that a running function can see, without running any code of the solver."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from types import FrameType, MemberDescriptorType, ModuleType
from typing import Any

from .layouts import Reader

_LONGEST_ADDRESS = 3
_MOST_MEMBERS = 64

Address = tuple[str, ...]
"""The names that lead to a container, as in `self.state.assignment`."""


class Scopes:
    def __init__(self, student_files: Collection[str], reader: Reader) -> None:
        self._files, self._reader = student_files, reader
        self._endings = tuple(name.rpartition("/")[2] for name in student_files)

    def names(self, frame: FrameType) -> dict[str, Any]:
        """What the frame can see, and the locals of the frames that began the search."""
        outer: list[FrameType] = []
        caller = frame.f_back
        while caller is not None:
            if caller.f_code is frame.f_code:
                outer.clear()
            elif caller.f_code.co_filename in self._files:
                outer.append(caller)
            caller = caller.f_back
        names = dict(frame.f_globals)
        for scope in (*reversed(outer), frame):
            names.update(scope.f_locals)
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

    def containers(
        self, names: Mapping[Any, Any], address: Address = ()
    ) -> Iterator[tuple[Address, Any]]:
        for name, value in list(names.items()):
            if type(name) is str and not name.startswith("__"):
                if self._reader.is_container(value):
                    yield (*address, name), value
                if len(address) + 1 < _LONGEST_ADDRESS:
                    members = self._members(value)
                    if len(members) <= _MOST_MEMBERS:
                        yield from self.containers(members, (*address, name))

    def at(self, names: Mapping[str, Any], address: Address) -> Any:
        value = names.get(address[0])
        for name in address[1:]:
            value = self._members(value).get(name)
        return value

    def _members(self, value: Any) -> Any:
        """The fields of an object, read without running a property."""
        cls = type(value)
        if cls is dict:  # Used as a record, unless its keys are the variables.
            variables = self._reader.keys["own"]
            return {} if any(type(key) is str and key in variables for key in value) else value
        if cls is ModuleType:
            return vars(value) if str(vars(value).get("__file__")).endswith(self._endings) else {}
        if cls is type:
            return vars(value)
        if cls.__module__ == "builtins":
            return {}
        if isinstance(value, tuple):
            return dict(zip(getattr(cls, "_fields", ()), value))  # noqa: B905
        members = dict(vars(value)) if cls.__dictoffset__ else {}
        for name, slot in vars(cls).items():
            if type(slot) is MemberDescriptorType:
                members[name] = getattr(value, name, None)
        return members


def recursion_depth(frame: FrameType) -> int:
    """How many calls of the same function are waiting for this one."""
    depth, caller = 0, frame.f_back
    while caller is not None:
        depth += caller.f_code is frame.f_code
        caller = caller.f_back
    return depth
