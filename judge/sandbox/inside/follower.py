"""Keeps what can be seen at one checkpoint, for as long as some of it reads as a search."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from itertools import islice
from types import FrameType
from typing import Any, NamedTuple

from .moves import PATIENCE, MoveLog, Visit
from .namings import Namings
from .readings import Name, Readings
from .scopes import Address, Scopes, Token, at, token
from .tables import Table, Tables

_DISCOVERIES = (0, 1, 2, 4, 8)
"""The visits at which it looks for containers. A loop's locals appear in its first rounds."""
_LONGEST_ADDRESS = 4
_MOST_LOOKED_AT = 1500
_FEW_STARTS = 3
_MOST_TABLES = 120
_MOST_LOCALS = 100
_MOST_MOVES = 60_000


class _Source(NamedTuple):
    address: Address
    shape: Any
    columns: list[Address] | None = None
    """None until it is known which are of use."""


class Follower:
    def __init__(
        self,
        scopes: Scopes,
        watch: Mapping[str, Any],
        words: Collection[str] | None,
        limit: int,
        at_tries: bool,
    ) -> None:
        """It follows only readings whose names have just these `words`, for `limit` steps.

        `at_tries` is for the loop over the values. That is of use only in a search so short that
        its calls show too little, and is a guess: the loop may pass over a value, not try it.
        """
        self._scopes, self._words, self._limit, self._at_tries = scopes, words, limit, at_tries
        self._namings = namings = Namings(watch)
        self._tables = Tables(namings.size, namings.width, namings.has_cells)
        self._sources: dict[str, _Source] = {}
        self._met: set[Address] = set()
        self._locals: list[Address] | None = None
        self._visits: list[Visit] = []
        self._starts = self._reviewed = 0
        self._next_review = min(PATIENCE + len(namings.givens), limit)
        self._logs: list[tuple[Name, MoveLog]] = []
        self.active = True
        self.full = False
        """Some log has as many steps as are wanted."""

    @property
    def visits(self) -> int:
        return len(self._visits)

    def visit(self, frame: FrameType, line: int, depth: int, starts: bool, leaves: bool) -> None:
        names = {} if self._at_tries and self.visits else self._scopes.names(frame)
        if self.visits in _DISCOVERIES and not self._reviewed:
            self._discover(names)
        own = frame.f_locals
        held = self._scopes.callers_locals(frame) if depth and not self._at_tries else {**own}
        counters = {(name,): value for name, value in own.items() if type(value) is int}
        self._visits.append(
            Visit(
                line, depth, starts, leaves, self._read(names, leaves), self._tokens(held), counters
            )
        )
        self._starts += starts
        # What starts again and again is most often a helper, which then shows at once.
        if self._starts > self._namings.width + _FEW_STARTS:
            self.active = (
                False  # A search begins at most once for each value of its first variable.
            )
        elif self.visits >= self._next_review or (starts and self._starts == _FEW_STARTS):
            self._review()

    def logs(self) -> list[tuple[Name, MoveLog]]:
        if self.active and self._reviewed < self.visits:
            self._reviewed, self._logs, room = self.visits, [], _MOST_MOVES
            for name, log in Readings(self._visits, self._namings, self._wanted):
                log.guessed |= self._at_tries
                self._logs.append((name, log))
                room -= len(log.moves)
            if room < 0:
                self._logs = _most_likely(self._logs)
        return self._logs if self.active else []

    def _wanted(self, word: str) -> bool:
        return self._words is None or word in self._words

    def _discover(self, names: Mapping[str, Any]) -> None:
        learnt = "\n".join(self._words or ())
        found = self._scopes.reachable(names, _LONGEST_ADDRESS)
        for address, value in islice(found, _MOST_LOOKED_AT):
            if type(value) is int or (self._words and ascii(address) not in learnt):
                continue
            if address in self._met and self.visits > 2:
                continue
            self._met.add(address)
            for shape in self._tables.shapes(value):
                title = f"{address!a} {shape!a}"
                if not self.visits and len(address) < _LONGEST_ADDRESS:
                    self._namings.learn(title, self._tables.read(value, shape, None))
                if self._wanted(title) and not self._at_tries and len(self._sources) < _MOST_TABLES:
                    self._sources.setdefault(title, _Source(address, shape))

    def _read(self, names: Mapping[str, Any], leaves: bool) -> dict[str, Table]:
        """A table that has not changed is the same object as at the visit before."""
        before = self._visits[-1].tables if self._visits else {}
        tables = {}
        for title, (address, shape, columns) in self._sources.items():
            if leaves and -1 in address:
                tables[title] = before.get(title, {})  # What is left on a stack was never tried.
                continue
            table = self._tables.read(at(names, address), shape, columns)
            if columns is None and self._words is not None:
                table = {each: x for each, x in table.items() if ascii(each) in self._words}
            tables[title] = before[title] if before.get(title) == table else table
        return tables

    def _tokens(self, held: dict[str, Any]) -> dict[Address, Token]:
        if self._locals is not None:
            return {address: token(at(held, address)) for address in self._locals}
        found = islice(self._scopes.reachable(held, 3), _MOST_LOCALS)
        # Of a list, only the top: the rest is what was chosen earlier, or not chosen at all.
        return {
            address: token(value)
            for address, value in found
            if (len(address) < 3 or address[1] == -1) and self._wanted(ascii(address))
        }

    def _review(self) -> None:
        """From now on, it keeps only what the readings that have lasted need."""
        logs = self.logs()
        words = self._words = {word for name, _ in logs for part in name for word in part}
        columns: dict[str, dict[Address, None]] = {t: {} for t in self._sources if t in words}
        held: dict[Address, None] = {}
        for visit in self._visits:
            held.update(dict.fromkeys(visit.locals))
            for title, each in columns.items():
                each.update(dict.fromkeys(visit.tables.get(title, ())))
        self._locals = [address for address in held if ascii(address) in words]
        self._sources = {
            title: self._sources[title]._replace(columns=[c for c in each if ascii(c) in words])
            for title, each in columns.items()
        }
        steps = max((log.steps for _, log in logs), default=0)
        self.full = steps >= self._limit
        # For each step, a search may spend a round on every value, and a few on going back.
        rounds = (steps + 2) * (2 * self._namings.width + 12) + len(self._namings.givens)
        most = self._limit if self._at_tries else rounds
        self.active = bool(logs) and self.visits < most
        expected = self.visits * self._limit // max(steps, 1)
        self._next_review = max(expected, self.visits + self.visits // 8 + 1)
        if 4 * steps < self.visits:  # It may well be no search.
            self._next_review = min(self._next_review, 3 * self.visits)


def _most_likely(logs: list[tuple[Name, MoveLog]]) -> list[tuple[Name, MoveLog]]:
    """As many as a report has room for."""
    kept, room = [], _MOST_MOVES
    for name, log in sorted(logs, key=lambda each: (each[1].guessed, each[1].choices_only)):
        room -= len(log.moves)
        if room >= 0:
            kept.append((name, log))
    return kept
