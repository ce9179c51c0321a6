"""Watches a solver that has no trace line, to find the moves of its search.

`checkpoints.py` makes the solver call in wherever a search may be between steps. A `Follower` keeps
what can be seen there, as `tables.py` and `scopes.py` find it. `readings.py` tries every way to
read that as a search, and the audit's `recovery.py` checks the readings outside the sandbox.
"""

from __future__ import annotations

import builtins
import os
import sys
from collections.abc import Callable, Collection, Mapping
from itertools import islice, product
from typing import Any, NamedTuple

from .checkpoints import ENTERS, HOOKS, LEAVES
from .follower import Follower
from .scopes import Scopes, recursion_depth

_CALLS_BEFORE_RECURSION = 100
"""A function that is called so often without calling itself is no search."""
_MOST_NAMES = 20_000


class _Checkpoint(NamedTuple):
    file: str
    line: int
    keyword: str


class Watcher:
    """Made before the solver is imported. Until it is started, the checkpoints do nothing."""

    def __init__(self, survey: Mapping[str, Any]) -> None:
        self._checkpoints = [_Checkpoint(*each) for each in survey["checkpoints"]]
        self._all_files = set(survey["code"])
        self._hooks: list[Callable[[int], None] | None] = [None] * len(self._checkpoints)
        self._followers: dict[int, Follower] = {}
        self._cut_at: int | None = None
        vars(builtins)[HOOKS] = self._hooks

    def start(
        self,
        files: Collection[str],
        watch: Mapping[str, Any],
        max_events: int,
        stop: Callable[[], object],
    ) -> None:
        """`watch` has the fields of `protocol.Watch`, and `stop` must end the run."""
        self._watch, self._max_events, self._stop = watch, max_events, stop
        self._scopes = Scopes(self._all_files, watch["variables"])
        for number, checkpoint in enumerate(self._checkpoints):
            is_wanted = watch["only"] is None or _name(checkpoint) in watch["only"]
            if checkpoint.file in files and is_wanted:
                self._hooks[number] = self._new_hook(number, checkpoint)
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._switch_off)

    def report(self) -> list[dict[str, Any]]:
        """Each checkpoint that was visited, with the logs that lasted."""
        self._switch_off()
        return [
            {
                "name": _name(self._checkpoints[number]),
                "file": self._checkpoints[number].file,
                "is_loop": self._checkpoints[number].keyword == "while",
                "visits": follower.visits,
                "logs": self._logs(follower),
            }
            for number, follower in list(self._followers.items())
        ]

    def _switch_off(self) -> None:
        self._hooks[:] = [None] * len(self._hooks)

    def _logs(self, follower: Follower) -> list[dict[str, Any]]:
        """Readings that made the same moves share one log."""
        names: dict[tuple[Any, ...], list[str]] = {}
        room = _MOST_NAMES
        for name, log in follower.logs():
            key = log.guessed, log.choices_only, tuple(log.moves[: self._cut_at])
            spelt = list(islice(map("\t".join, product(*name)), min(room, 100)))
            names.setdefault(key, []).extend(spelt)
            room -= len(spelt)
        return [
            {"names": each, "guessed": guessed, "choices_only": choices_only, "moves": moves}
            for (guessed, choices_only, moves), each in names.items()
            if each
        ]

    def _new_hook(self, number: int, checkpoint: _Checkpoint) -> Callable[[int], None]:
        calls, begins = 0, False

        def at_entry(_event: int) -> None:
            nonlocal calls
            frame = sys._getframe(1)
            depth = recursion_depth(frame)
            if frame.f_back and (depth or number in self._followers):
                self._visit(number, frame, frame.f_back.f_lineno, depth, not depth, False)
            elif (calls := calls + 1) > _CALLS_BEFORE_RECURSION:
                self._hooks[number] = None

        def in_loop(event: int) -> None:
            nonlocal begins
            if event != ENTERS:
                self._visit(number, sys._getframe(1), checkpoint.line, 0, begins, event == LEAVES)
            begins = event == ENTERS

        def at_try(_event: int) -> None:
            frame = sys._getframe(1)
            self._visit(number, frame, checkpoint.line, recursion_depth(frame) + 1, False, False)

        return {"def": at_entry, "while": in_loop, "for": at_try}[checkpoint.keyword]

    def _visit(self, number: int, *seen: Any) -> None:
        at_tries = self._checkpoints[number].keyword == "for"
        if number not in self._followers:
            only = self._watch["only"]
            names = only and only[_name(self._checkpoints[number])]
            words = names and {word for name in names for word in name.split("\t")}
            self._followers[number] = Follower(
                self._scopes, self._watch, words, self._max_events, at_tries
            )
        follower = self._followers[number]
        try:
            follower.visit(*seen)
        except Exception:  # Such as from an odd container. It must not reach the solver.
            follower.active = False
        if not follower.active:
            self._hooks[number] = None
        elif follower.full:
            self._cut_at = self._max_events
            self._stop()


def _name(checkpoint: _Checkpoint) -> str:
    return f"{checkpoint.file}:{checkpoint.line}"
