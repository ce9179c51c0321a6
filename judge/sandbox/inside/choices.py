"""Follows a recursive search whose container does not show one new value at each call.

Such a solver keeps only candidates, or lets propagation fill in values beside the chosen one. But
its caller still holds the chosen variable in a local, and in the container that variable has just
one value. The two together are what a trace line before the recursive call would have said.
Every local is tried; one that ever names a variable with several values is dropped.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import islice, permutations
from types import FrameType
from typing import Any, NamedTuple

from .layouts import COLLECTIONS, Layout, Naming, Reader, look_up
from .moves import PATIENCE, MoveLog
from .scopes import Address, Scopes, recursion_depth

_MOST_LOGS = 2000
_EMPTIED = -1


class _Chosen(NamedTuple):
    """Where the caller holds the variable that it chose."""

    locals: tuple[str, ...]
    """One name, or those of a row and a column."""
    keys: str
    """Which naming the variable has there."""


class ChoiceFollower:
    """The logs of one recursive function: one for each container, layout and local."""

    def __init__(self, reader: Reader, scopes: Scopes) -> None:
        self._reader, self._scopes = reader, scopes
        self.visits = self._deepest = 0
        self._logs: dict[tuple[Address, Layout], dict[_Chosen, MoveLog]] = {}
        self._met: set[Address] = set()

    @property
    def active(self) -> bool:
        return self._may_discover or bool(self._logs)

    @property
    def _may_discover(self) -> bool:
        """The first tries may fail, and pass None or False in place of a container."""
        return self._deepest <= 1 and self.visits < PATIENCE

    @property
    def saw_search(self) -> bool:
        return self._deepest > 1 or bool(self._logs)

    def logs(self) -> Iterator[tuple[object, MoveLog]]:
        for (address, layout), logs in self._logs.items():
            for chosen, log in logs.items():
                yield (address, *layout, *chosen), log

    def visit(self, frame: FrameType, line: int, starts: bool, leaves: bool) -> int:
        """Returns the most steps that a log has."""
        self.visits += 1
        if starts:  # A helper, or a search that begins again.
            self._logs.clear()
            self.visits = PATIENCE
            return 0
        depth = recursion_depth(frame)
        self._deepest = max(self._deepest, depth)
        names, callers = self._scopes.names(frame), self._scopes.callers_locals(frame)
        if self._may_discover:
            self._discover(names, callers)
        steps = 0
        for (address, layout), logs in list(self._logs.items()):
            container = self._scopes.at(names, address)
            failed = container is None or container is False
            values = {} if failed else self._single_values(container, layout)
            for chosen, log in list(logs.items()):
                variable = self._variable(chosen, callers)
                fits = variable is not None and depth - 1 <= len(log.path)
                log.go_back(depth - 1)
                if fits and (failed or _extend(log, variable, values, line, self._reader.givens)):
                    steps = max(steps, len(log.moves))
                else:
                    del logs[chosen]
            if not logs:
                del self._logs[address, layout]
        return steps

    def _discover(self, names: Mapping[str, Any], callers: Mapping[str, Any]) -> None:
        reader = self._reader
        places: list[tuple[str, ...]] = [(name,) for name in callers]
        if reader.has_cells:
            places += permutations([name for name in callers if type(callers[name]) is int], 2)
        every = (_Chosen(place, keys) for place in places for keys in reader.keys)
        variables = {chosen: self._variable(chosen, callers) for chosen in every}
        room = _MOST_LOGS - sum(map(len, self._logs.values()))
        for address, container in self._scopes.containers(names):
            if address in self._met:
                continue
            self._met.add(address)
            for layout in reader.layouts(container, {}):
                if values := self._single_values(container, layout):
                    fitting = (chosen for chosen in variables if variables[chosen] in values)
                    if logs := {chosen: MoveLog() for chosen in islice(fitting, room)}:
                        self._logs[address, layout] = logs
                        room -= len(logs)

    def _variable(self, chosen: _Chosen, callers: Mapping[str, Any]) -> Any:
        held = tuple(map(callers.get, chosen.locals))
        return look_up(self._reader.keys[chosen.keys], held[0] if len(held) == 1 else held)

    def _single_values(self, container: Any, layout: Layout) -> dict[int, int]:
        """The variables with at most one value left; none if a given has the wrong one."""
        reader, found = self._reader, {}
        keys, values = reader.keys[layout.keys], reader.values[layout.values]
        for key, content in reader.items(container, layout.shape) or ():
            variable, value = look_up(keys, key), _single_value(content, values)
            if variable is not None and value is not None:
                found[variable] = value
        fits = all(found.get(given, x) in (x, _EMPTIED) for given, x in reader.givens.items())
        return found if fits else {}


def _single_value(content: Any, values: Naming) -> int | None:
    value = look_up(values, content)
    if value is None and (type(content) in COLLECTIONS or type(content) is str):
        if not content:
            return _EMPTIED
        if len(content) == 1:
            return look_up(values, next(iter(content)))
    return value


def _extend(
    log: MoveLog, variable: int, values: Mapping[int, int], line: int, givens: Mapping[int, int]
) -> bool:
    """False unless the container agrees with the path, and the variable is a new one with a value.

    A try that has emptied a domain on the path is left out, as if it were traced after inference.
    """
    if variable not in values or variable in givens or variable in dict(log.path):
        return False
    if any(values.get(earlier) not in (value, _EMPTIED) for earlier, value in log.path):
        return False
    if values[variable] == _EMPTIED or any(values[earlier] == _EMPTIED for earlier, _ in log.path):
        return True
    return log.move(variable, values[variable], line)
