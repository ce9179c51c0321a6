"""Watches a solver that has no trace line, to find the moves of its search.

It looks only at checkpoints, where a search is between steps: on entry to a recursive function,
and at the head of an outermost `while` loop. A value written on trial has been taken out again by
then, and the values that one propagation sets show up together. What it sees there is read by
`moves.py` or `choices.py`, and checked outside the sandbox by the audit's `recovery.py`.
"""

from __future__ import annotations

import dis
import sys
import threading
from collections.abc import Callable, Collection, Mapping
from types import CodeType, FrameType
from typing import Any, NamedTuple, Optional

from .choices import ChoiceFollower
from .layouts import Reader
from .moves import AssignmentFollower
from .scopes import Scopes

_GENERATOR = 0x20  # CO_GENERATOR, without the import of `inspect`.
_JUMPS = frozenset(dis.hasjrel + dis.hasjabs)

Tracer = Optional[Callable[[FrameType, str, Any], Any]]  # noqa: UP045  (run by Python 3.9 too)


class _Function(NamedTuple):
    """The checkpoints of one of the student's functions."""

    code: CodeType
    entry: AssignmentFollower | ChoiceFollower
    loops: Mapping[int, AssignmentFollower]
    """By the offset of the loop's head."""


class Watcher:
    """A context manager around the call of the solver. `stop` must end the run."""

    def __init__(
        self,
        student_files: Collection[str],
        watch: Mapping[str, Any],
        max_events: int,
        stop: Callable[[], object],
    ) -> None:
        """`watch` has the fields of `protocol.Watch`."""
        self._files = student_files
        self._reader = Reader(watch["variables"], watch["values"], watch["givens"])
        self._scopes = Scopes(student_files, self._reader)
        self._choices_only = watch["choices_only"]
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
        """Each checkpoint that was visited, with the logs that lasted."""
        functions = [] if self._interrupted else filter(None, self._functions.values())
        return [
            {
                "name": f"{code.co_filename}:{code.co_firstlineno}:{code.co_name}:{head}",
                "file": code.co_filename,
                "is_loop": head is not None,
                "logs": {
                    ascii(name): {"guessed": log.guessed, "moves": log.moves}
                    for name, log in follower.logs()
                },
            }
            for code, entry, loops in functions
            for head, follower in ((None, entry), *loops.items())
            if follower.saw_search
        ]

    def _new_function(self, code: CodeType) -> _Function:
        reader, scopes = self._reader, self._scopes
        if self._choices_only:
            return _Function(code, ChoiceFollower(reader, scopes), {})
        loops = {head: AssignmentFollower(reader, scopes, True) for head in _loop_heads(code)}
        return _Function(code, AssignmentFollower(reader, scopes, False), loops)

    def _called(self, frame: FrameType, _event: str, _argument: object) -> Tracer:
        code = frame.f_code
        try:
            function = self._functions[id(code)]
        except KeyError:
            watched = code.co_filename in self._files and not code.co_name.startswith("<")
            function = self._functions[id(code)] = self._new_function(code) if watched else None
            self._codes.append(code)
        if function is None:
            return None
        if frame.f_trace is not None:  # A generator is resumed.
            return frame.f_trace
        _, entry, loops = function
        if entry.active:
            caller = frame.f_back
            while caller is not None and caller.f_code is not code:
                caller = caller.f_back
            if frame.f_back and (caller or entry.visits):
                self._visit(entry, frame, frame.f_back.f_lineno, starts=caller is None)
        if loops and any(loop.active for loop in loops.values()):
            return self._loop_tracer(loops)
        if code.co_flags & _GENERATOR:
            frame.f_trace_lines = False
            return _ignore
        return None

    def _loop_tracer(self, loops: Mapping[int, AssignmentFollower]) -> Tracer:
        entered: dict[AssignmentFollower, int] = {}

        def tracer(frame: FrameType, event: str, _argument: object) -> Tracer:
            if event == "line":
                loop = loops.get(frame.f_lasti)
                if loop and loop.active:
                    starts = loop not in entered
                    entered[loop] = frame.f_lineno
                    self._visit(loop, frame, frame.f_lineno, starts=starts)
                    frame.f_trace_lines = any(loop.active for loop in loops.values())
            elif event == "return":
                for loop, line in entered.items():
                    if loop.active:
                        self._visit(loop, frame, line, leaves=True)
            return tracer

        return tracer

    def _visit(
        self,
        follower: AssignmentFollower | ChoiceFollower,
        frame: FrameType,
        line: int,
        *,
        starts: bool = False,
        leaves: bool = False,
    ) -> None:
        if follower.visit(frame, line, starts, leaves) >= self._max_events:
            self._stop()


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
