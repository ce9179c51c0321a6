"""Tries every way to read a search from the visits to one checkpoint.

A reading says which column or local holds the variables, which holds the values, and how each is
named. Most are nonsense, and end within a few visits; the judge keeps one that fits the answers.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice, product
from typing import NamedTuple

from .choices import FAILED, FIRST_MOVE_BY, UNKNOWN, follow_calls, follow_rounds
from .moves import PATIENCE, Assignment, MoveLog, Visit, follow_assignment
from .namings import Column, Naming, Namings, fitting
from .scopes import Token
from .tables import KEY, PLACE, Table

Name = Sequence[Sequence[str]]
"""The parts of a reading's name, each with the words that come to the same on this run."""

_DEPTH = ("the depth",)
_INDEXES = ((PLACE,), (KEY,))
_EMPTIED = ((), "")
_KINDS_OF_BLANK = 3
_FEW_VISITS = 20


class _Held(NamedTuple):
    """A local that may hold the chosen variable, and what it names at each visit."""

    name: Name
    variables: tuple[int | None, ...]


class _Values(NamedTuple):
    titles: list[str]
    of: Sequence[Naming]
    """For each variable."""


class Readings:
    def __init__(
        self, visits: Sequence[Visit], namings: Namings, wanted: Callable[[str], bool]
    ) -> None:
        """Only readings are tried of which each word is `wanted`."""
        self._visits, self._namings, self._wanted = visits, namings, wanted
        self._givens, self._free = namings.givens, namings.size - len(namings.givens)
        self._is_narrowed = not wanted("")
        self._variables = {t: each for t, each in namings.variables.items() if wanted(t)}
        self._values = {t: each for t, each in namings.values.items() if wanted(t)}
        self._is_loop = not any(visit.depth for visit in visits)
        self._restarts = any(visit.starts for visit in visits[1:])
        addresses = dict.fromkeys(address for visit in visits for address in visit.locals)
        self._locals = {a: [visit.locals.get(a) for visit in visits] for a in addresses}
        first = visits[0].counters
        self._changing = {a for a in first if any(v.counters.get(a) != first[a] for v in visits)}
        self._held = [] if self._restarts else list(self._held_variables())

    def __iter__(self) -> Iterator[tuple[Name, MoveLog]]:
        for name, log in self._of_locals():
            if log:
                yield name, log
        for title in dict.fromkeys(title for visit in self._visits for title in visit.tables):
            tables = [visit.tables.get(title, {}) for visit in self._visits]
            for name, log in self._of_table(tables, title.endswith(("'marks'", "'groups'"))):
                if log:
                    yield [[title], *name], log

    def _held_variables(self) -> Iterator[_Held]:
        columns = list(self._namings.with_pairs(self._locals))
        if not self._is_loop and self._wanted(ascii(_DEPTH)):
            columns.insert(0, ((_DEPTH,), [visit.depth - 1 for visit in self._visits]))
        for column, tokens in columns:
            seen = set(tokens) - {None}
            if len(seen) > 1 or len(tokens) < _FEW_VISITS:
                for titles, naming in fitting(self._variables, seen, len(seen) // 5):
                    yield _Held([*_words(column), titles], _looked_up(naming, tokens))

    def _value_namings(self, seen: set[Token], unknown: int) -> Iterator[_Values]:
        size = self._namings.size
        for titles, naming in fitting(self._values, seen, unknown):
            # Numbers that are no values can be blanks, of which there are few kinds, or masks.
            others = sum(type(each) is int for each in seen.difference(naming))
            if others <= _KINDS_OF_BLANK or any(title.startswith("bit") for title in titles):
                yield _Values(titles, [naming] * size)
        domains = self._namings.domains
        if domains and any(type(each) is int for each in seen):
            for title, is_bit in (("place in its domain", False), ("bit in its domain", True)):
                if self._wanted(title):
                    of = [{1 << k if is_bit else k: x for k, x in enumerate(d)} for d in domains]
                    yield _Values([title], of)

    def _of_locals(self) -> Iterator[tuple[Name, MoveLog | None]]:
        for address, tokens in {} if self._is_loop or not self._held else self._locals.items():
            for (titles, of), held in product(
                self._value_namings(set(tokens) - {None}, 0), self._held
            ):
                if [ascii(address)] not in held.name:
                    values = (
                        None if token is None else of[variable or 0].get(token, UNKNOWN)
                        for variable, token in zip(held.variables, tokens)  # noqa: B905
                    )
                    log = follow_calls(self._visits, held.variables, values, self._givens)
                    yield [*held.name, [ascii(address)], titles], log

    def _of_table(
        self, tables: Sequence[Table], places_are_values: bool
    ) -> Iterator[tuple[Name, MoveLog | None]]:
        distinct = list({id(table): table for table in tables}.values())
        patience = PATIENCE if self._is_loop else PATIENCE // 4
        if len(distinct) == 1 and len(tables) >= patience + len(self._givens):
            return
        columns = {id(table): dict(self._namings.with_pairs(table)) for table in distinct}
        contents: dict[Column, set[tuple[Token, ...]]] = {}
        for each in columns.values():
            for column, tokens in each.items():
                contents.setdefault(column, set()).add(tuple(tokens))
        seen = {column: set().union(*each) - {None} for column, each in contents.items()}
        has_keys = any(KEY in table for table in distinct)
        holders = [c for c in seen if len(c) == 1 and (c[0][0] == "item" or places_are_values)]
        for keys in [column for column in seen if not (has_keys and column == (PLACE,))]:
            # An array may count from 1, or be too long.
            unknown = len(seen[keys]) if keys == (PLACE,) else 1
            namings = fitting(self._variables, seen[keys], unknown)
            if keys == (PLACE,) and len(contents[keys]) == 1 and len(seen[keys]) > 1:
                # What never grows must have room for every variable.
                namings = [each for each in namings if len(each[1]) >= self._free]
            for items in holders if namings else ():
                moves = len(distinct) == 1 or len(contents[items]) + len(contents[keys]) > 2
                if items[0] in keys or not (moves or {} in distinct):
                    continue
                rows = [
                    (columns[id(table)].get(keys, ()), columns[id(table)].get(items, ()))
                    for table in tables
                ]
                alone = {x[0] for x in seen[items] if type(x) is tuple and len(x) == 1}
                tokens_seen = seen[items] | alone
                for (titles, naming), values in product(
                    namings, self._value_namings(tokens_seen, len(tokens_seen))
                ):
                    name = [*_words(keys), titles, *_words(items), values.titles]
                    for more, log in self._of_columns(rows, naming, values.of, keys in _INDEXES):
                        yield [*name, *more], log

    def _of_columns(
        self,
        rows: Sequence[tuple[Sequence[Token], Sequence[Token]]],
        naming: Naming,
        values: Sequence[Naming],
        is_array: bool,
    ) -> Iterator[tuple[Name, MoveLog | None]]:
        visits, givens = self._visits, self._givens
        assignments = _Assignments(rows, naming, values, givens, candidates=False)
        if assignments.at(0) is None and self._givens:
            return
        changes = follow_assignment(visits, assignments, givens)
        yield [["changes"]], changes if self._wanted("changes") else None
        if is_array and len(naming) >= self._free and set(map(type, naming)) == {int}:
            yield from self._with_counters(assignments, naming)
        if changes and changes.moves and not changes.guessed and not self._is_narrowed:
            return  # The choices are no others than these.
        singles = _Assignments(rows, naming, values, givens, candidates=True)
        ways = filter(self._wanted, ("behind", "ahead") if self._is_loop else ("calls",))
        for way in ways if self._held and self._may_choose(singles) else ():
            logs: dict[tuple[int | None, ...], MoveLog | None] = {}
            for name, variables in self._held:
                if variables in logs:
                    pass
                elif self._is_loop:
                    states = singles.alive()
                    logs[variables] = follow_rounds(visits, variables, states, way == "ahead")
                else:
                    logs[variables] = follow_calls(visits, variables, singles.of(variables), givens)
                yield [["choices"], [way], *name], logs[variables]

    def _may_choose(self, singles: _Assignments) -> bool:
        """A search loop soon settles a variable. A loop that only prunes seldom does."""
        if not self._is_loop:
            return any(singles)
        first = [each for each in islice(singles.alive(), FIRST_MOVE_BY) if each is not None]
        return any(each != first[0] for each in first)

    def _with_counters(
        self, assignments: _Assignments, naming: Naming
    ) -> Iterator[tuple[Name, MoveLog | None]]:
        """For an array that is overwritten and never cleared: an integer says what is in use."""
        first = min(naming)
        for (address, start), shift in product(self._visits[0].counters.items(), (-1, 0, 1)):
            word = f"counts {shift:+}"
            if start + shift in (0, 1) and self._wanted(word) and address in self._changing:
                ends = (first + v.counters.get(address, 0) + shift for v in self._visits)
                in_use = map(assignments.before, range(len(self._visits)), ends)
                log = follow_assignment(self._visits, in_use, self._givens)
                yield [[word], [ascii(address)]], log


class _Assignments:
    """What two columns say at each visit, worked out only as far as it is asked for."""

    def __init__(
        self,
        rows: Sequence[tuple[Sequence[Token], Sequence[Token]]],
        variables: Naming,
        values: Sequence[Naming],
        givens: Mapping[int, int],
        *,
        candidates: bool,
    ) -> None:
        """With `candidates`, a variable that has one value left counts as assigned."""
        self._rows, self._variables, self._givens = rows, variables, givens
        if candidates:
            both = {id(each): each for each in values}
            both = {key: {**{(t,): x for t, x in n.items()}, **n} for key, n in both.items()}
            values = [both[id(each)] for each in values]
        self._values = values
        self._known: dict[tuple[int, int], Assignment | None] = {}

    def __iter__(self) -> Iterator[Assignment | None]:
        return map(self.at, range(len(self._rows)))

    def at(self, visit: int) -> Assignment | None:
        """None if it is no assignment. Whatever is no value is taken for a blank."""
        keys, items = self._rows[visit]
        key = id(keys), id(items)
        if key not in self._known:
            self._known[key] = self._read(keys, items)
        return self._known[key]

    def before(self, visit: int, end: int) -> Assignment | None:
        keys, items = self._rows[visit]
        return self._read([key for key in keys if type(key) is int and key < end], items)

    def alive(self) -> Iterator[Assignment | None]:
        """With None for a state that has failed."""
        for visit, (_, items) in enumerate(self._rows):
            yield self.at(visit) if items and () not in items else None

    def of(self, variables: Sequence[int | None]) -> Iterator[int | None]:
        """The value of one variable at each visit."""
        for visit, variable in enumerate(variables):
            keys, items = self._rows[visit]
            if variable is None or variable == UNKNOWN or variable in self._givens:
                yield None
            elif variable in (assignment := self.at(visit) or {}):
                yield assignment[variable]
            else:
                own = (x for k, x in zip(keys, items) if self._variables.get(k) == variable)  # noqa: B905
                yield FAILED if not items or next(own, None) in _EMPTIED else UNKNOWN

    def _read(self, keys: Sequence[Token], items: Sequence[Token]) -> Assignment | None:
        values = self._values
        pairs = [
            (variable, value)
            for variable, item in zip(map(self._variables.get, keys), items)  # noqa: B905
            if variable is not None and (value := values[variable].get(item)) is not None
        ]
        assignment = dict(pairs)
        fits = all(assignment.get(given, x) == x for given, x in self._givens.items())
        return assignment if fits and len(assignment) == len(pairs) else None


def _words(column: Column) -> Name:
    return [[ascii(address)] for address in column]


def _looked_up(naming: Naming, tokens: Sequence[Token]) -> tuple[int | None, ...]:
    return tuple([None if token is None else naming.get(token, UNKNOWN) for token in tokens])
