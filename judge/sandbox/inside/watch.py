"""Watches a solver that has no trace line, to find the container that holds its assignment.

It looks only where a search is between steps: on entry to a recursive function, and at the head
of an outermost `while` loop. A value written on trial has been taken out again by then, and the
values that one propagation sets show up together.
"""

from __future__ import annotations

import dis
import sys
import threading
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from types import CodeType, FrameType, MemberDescriptorType, ModuleType
from typing import Any, Optional

from .trails import CONTAINERS, Reading, Trail, Vocabulary

_DISCOVERIES = 3
"""A container must be there by a point's third visit: a search starts with its assignment."""
_PATIENCE = 24
"""Visits after which a reading that has shown no move is dropped."""
_REACH = 3
"""How many names may lead to a container, as in `self.state.assignment`."""
_MOST_MEMBERS = 64
_RESUMABLE = 0x20  # CO_GENERATOR, without the import of `inspect`.
_JUMPS = frozenset(dis.hasjrel + dis.hasjabs)

Route = tuple[str, ...]
Tracer = Optional[Callable[[FrameType, str, Any], Any]]  # noqa: UP045  (run by Python 3.9 too)


class _Point:
    """A place in the code, and the trails of the containers that can be seen from it."""

    def __init__(self, code: CodeType, loop_head: int | None) -> None:
        self.name = f"{code.co_filename}:{code.co_firstlineno}:{code.co_name}:{loop_head}"
        self.file = code.co_filename
        self.is_loop = loop_head is not None
        self.visits = 0
        self.trails: dict[Route, dict[Reading, Trail]] = {}
        self.met: set[Route] = set()

    @property
    def open(self) -> bool:
        return self.visits < _DISCOVERIES or bool(self.trails)


class _Function:
    def __init__(self, code: CodeType) -> None:
        self.entry = _Point(code, None)
        self.loops = {head: _Point(code, head) for head in _loop_heads(code)}


class Watcher:
    """A context manager around the call of the solver. `stop` must end the run."""

    def __init__(
        self,
        student_files: Collection[str],
        domains: Mapping[Any, Sequence[Any]],
        max_events: int,
        stop: Callable[[], object],
    ) -> None:
        self._files = student_files
        self._endings = tuple(name.rpartition("/")[2] for name in student_files)
        self._vocabulary = Vocabulary(domains)
        self._max_events = max_events
        self._stop = stop
        self._functions: dict[int, _Function | None] = {}
        self._codes: list[CodeType] = []  # Kept, so that their ids are not used again.
        self._interrupted = False

    def __enter__(self) -> None:
        threading.settrace(self._called)
        sys.settrace(self._called)

    def __exit__(self, *_: object) -> None:
        self._interrupted = sys.gettrace() != self._called
        sys.settrace(None)
        threading.settrace(None)

    def report(self) -> list[dict[str, Any]]:
        """Each point that was visited, with the trails that lasted."""
        functions = [] if self._interrupted else filter(None, self._functions.values())
        return [
            {
                "name": point.name,
                "file": point.file,
                "is_loop": point.is_loop,
                "trails": {
                    ascii((route, *reading)): {"rough": trail.rough, "moves": trail.moves}
                    for route, trails in point.trails.items()
                    for reading, trail in trails.items()
                },
            }
            for function in functions
            for point in (function.entry, *function.loops.values())
            if point.visits
        ]

    def _called(self, frame: FrameType, _event: str, _argument: object) -> Tracer:
        code = frame.f_code
        try:
            function = self._functions[id(code)]
        except KeyError:
            watched = code.co_filename in self._files and not code.co_name.startswith("<")
            function = self._functions[id(code)] = _Function(code) if watched else None
            self._codes.append(code)
        if function is None:
            return None
        if frame.f_trace is not None:  # A generator is resumed.
            return frame.f_trace
        if function.entry.open:
            caller = frame.f_back
            while caller is not None and caller.f_code is not code:
                caller = caller.f_back
            if frame.f_back and (caller or function.entry.visits):
                self._visit(function.entry, frame, frame.f_back.f_lineno, starts=caller is None)
        if function.loops and any(point.open for point in function.loops.values()):
            return self._loop_tracer(function.loops)
        if code.co_flags & _RESUMABLE:
            frame.f_trace_lines = False
            return _ignore
        return None

    def _loop_tracer(self, loops: Mapping[int, _Point]) -> Tracer:
        entered: dict[_Point, int] = {}

        def tracer(frame: FrameType, event: str, _argument: object) -> Tracer:
            if event == "line":
                point = loops.get(frame.f_lasti)
                if point and point.open:
                    starts = point not in entered
                    entered[point] = frame.f_lineno
                    self._visit(point, frame, frame.f_lineno, starts=starts)
                    frame.f_trace_lines = any(point.open for point in loops.values())
            elif event == "return":
                for point, line in entered.items():
                    if point.open:
                        self._visit(point, frame, line, leaves=True)
            return tracer

        return tracer

    def _visit(
        self,
        point: _Point,
        frame: FrameType,
        line: int,
        *,
        starts: bool = False,
        leaves: bool = False,
    ) -> None:
        """On leaving a loop the container may have been put to other use, which is no fault."""
        point.visits += 1
        names = self._names(frame)
        if point.visits <= _DISCOVERIES:
            self._discover(point, frame, names)
        must_move = not point.is_loop and not starts
        vocabulary, steps = self._vocabulary, 0
        for route, trails in list(point.trails.items()):
            container = self._follow(names, route)
            shapes = {reading.shape for reading in trails}
            contents = {shape: vocabulary.items(container, shape) for shape in shapes}
            for reading, trail in list(trails.items()):
                items = [] if container is None else contents[reading.shape]
                used = names.get(reading.cursor) if reading.cursor else vocabulary.size
                state = None
                if items is not None and type(used) is int:
                    state = vocabulary.state(items, reading, used + reading.shift)
                # A function that starts in the middle of the search is only one of its helpers.
                if (
                    state is not None
                    and not (starts and len(state) > 1)
                    and trail.advance(state, line, must_move=must_move, may_jump=not leaves)
                    and (trail.moves or point.visits < _PATIENCE)
                ):
                    steps = max(steps, trail.steps)
                elif not leaves:
                    del trails[reading]
            if not trails:
                del point.trails[route]
        if steps >= self._max_events:
            self._stop()

    def _names(self, frame: FrameType) -> dict[str, Any]:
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

    def _discover(self, point: _Point, frame: FrameType, names: Mapping[str, Any]) -> None:
        integers = {name: value for name, value in frame.f_locals.items() if type(value) is int}
        for route, container in self._containers(names, ()):
            if route not in point.met:
                point.met.add(route)
                readings = self._vocabulary.readings(container, integers)
                point.trails[route] = {reading: Trail() for reading in readings}

    def _containers(self, names: Mapping[Any, Any], route: Route) -> Iterator[tuple[Route, Any]]:
        for name, value in list(names.items()):
            if type(name) is str and not name.startswith("__"):
                if isinstance(value, CONTAINERS):
                    yield (*route, name), value
                if len(route) + 1 < _REACH:
                    members = self._members(value)
                    if len(members) <= _MOST_MEMBERS:
                        yield from self._containers(members, (*route, name))

    def _follow(self, names: Mapping[str, Any], route: Route) -> Any:
        value = names.get(route[0])
        for name in route[1:]:
            value = self._members(value).get(name)
        return value

    def _members(self, value: Any) -> Any:
        """The fields of an object, read without running a property."""
        kind = type(value)
        if kind is dict:  # Used as a record, unless its keys are the regions.
            regions = self._vocabulary.keys.get("names", ())
            return {} if any(type(key) is str and key in regions for key in value) else value
        if kind is ModuleType:
            return vars(value) if str(vars(value).get("__file__")).endswith(self._endings) else {}
        if kind is type:
            return vars(value)
        if kind.__module__ == "builtins":
            return {}
        if isinstance(value, tuple):
            return dict(zip(getattr(kind, "_fields", ()), value))  # noqa: B905
        members = dict(vars(value)) if kind.__dictoffset__ else {}
        for name, slot in vars(kind).items():
            if type(slot) is MemberDescriptorType:
                members[name] = getattr(value, name, None)
        return members


def _ignore(_frame: FrameType, _event: str, _argument: object) -> Tracer:
    return _ignore


def _loop_heads(code: CodeType) -> list[int]:
    """The offsets at which an outermost `while` loop starts another round."""
    instructions = list(dis.get_instructions(code))
    operations, following = {}, ""
    for instruction in reversed(instructions):
        if instruction.opname != "EXTENDED_ARG":
            following = instruction.opname
        operations[instruction.offset] = following
    ends = {
        jump.argval: jump.offset
        for jump in instructions
        if jump.opcode in _JUMPS
        and jump.argval <= jump.offset
        and operations[jump.argval] not in ("FOR_ITER", "SEND")
    }
    return [
        head
        for head, end in ends.items()
        if not any(other < head and end < other_end for other, other_end in ends.items())
    ]
