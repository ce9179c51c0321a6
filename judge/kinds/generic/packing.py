"""Domains and tables by number, and as the one short string in which they are stored."""

import base64
import json
import zlib
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from judge.core.messages import Message
from judge.core.runs import Label
from judge.kinds.generic import limits
from judge.kinds.generic.limits import InvalidInstance


class NamedConstraint(NamedTuple):
    """A constraint in the names that its author uses."""

    scope: tuple[Label, ...]
    allowed: Collection[tuple[Label, ...]] | None
    """None for two variables that must differ, which needs no table."""
    text: str = ""
    """As it was written, such as `algebra < biology`. Feedback quotes it."""


class NumberedConstraint(NamedTuple):
    scope: tuple[int, ...]
    rows: frozenset[tuple[int, ...]] | None
    """None for two variables that must differ."""
    text: str

    def allows(self, values: Sequence[int]) -> bool:
        return values[0] != values[1] if self.rows is None else tuple(values) in self.rows


class Tables(NamedTuple):
    variables: tuple[Label, ...]
    values: tuple[Label, ...]
    domains: tuple[tuple[int, ...], ...]
    """As written: constraints on one variable are not applied."""
    constraints: tuple[NumberedConstraint, ...]


def pack(domains: Mapping[Any, Sequence[Any]], constraints: Iterable[NamedConstraint]) -> str:
    """Rows that hold a value outside its domain are dropped. Equal tables are stored once."""
    check_domains(domains)
    variables = {name: number for number, name in enumerate(domains)}
    values = {value: number for number, value in enumerate(_all_values(domains.values()))}
    numbered = [{value: values[value] for value in domain} for domain in domains.values()]
    tables: dict[tuple[tuple[int, ...], ...], int] = {}
    entries, total_rows = [], 0
    for count, (names, allowed, text) in enumerate(constraints, 1):
        limits.check_constraints(count)
        _check_scope(names, variables)
        scope = [variables[name] for name in names]
        rows = None if allowed is None else _rows(allowed, [numbered[each] for each in scope])
        table = None
        if rows is not None:
            total_rows += len(rows)
            limits.check_rows(len(rows), total_rows)
            # Column by column, sorted rows have long runs, which compress well.
            table = tables.setdefault(tuple(zip(*sorted(rows), strict=True)), len(tables))
        entries.append((scope, table, text))
    parts = [[*variables], [*values], [[*each.values()] for each in numbered], [*tables], entries]
    return base64.b64encode(zlib.compress(json.dumps(parts).encode())).decode()


def unpack(packed: str) -> Tables:
    variables, values, domains, columns, entries = json.loads(
        zlib.decompress(base64.b64decode(packed))
    )
    tables = [frozenset(zip(*each, strict=True)) for each in columns]
    constraints = tuple(
        NumberedConstraint(tuple(scope), None if table is None else tables[table], text)
        for scope, table, text in entries
    )
    return Tables(with_tuples(variables), with_tuples(values), with_tuples(domains), constraints)


def with_tuples(data: Any) -> Any:
    """A tuple in place of each list."""
    return tuple(map(with_tuples, data)) if isinstance(data, list | tuple) else data


def is_label(name: object) -> bool:
    """Python takes True and 1.0 for 1, so they could not be told from it."""
    if isinstance(name, tuple):
        return all(map(is_label, name))
    return type(name) is str or (type(name) is int and abs(name) < 10**limits.MAX_DIGITS)


def _all_values(domains: Collection[Sequence[Any]]) -> list[Any]:
    """In an order that agrees with the domains' own, where that is easy to find."""
    values = list(dict.fromkeys(value for domain in domains for value in domain))
    if len(set(map(type, values))) == 1 and not isinstance(values[0], tuple):
        return sorted(values) if all([*each] == sorted(each) for each in domains) else values
    return values


def _rows(
    allowed: Collection[tuple[Label, ...]], domains: Sequence[Mapping[Label, int]]
) -> set[tuple[int, ...]] | None:
    """None for a table that only says that two variables differ."""
    rows = set()
    for row in allowed:
        if len(row) != len(domains):
            message = Message("tables.row_length", row=repr(row), width=len(domains))
            raise InvalidInstance(message, Message("tables.row_length_fix"))
        numbers = tuple([domain.get(value, -1) for domain, value in zip(domains, row, strict=True)])
        if -1 not in numbers:
            rows.add(numbers)
    if len(domains) == 2:
        first, second = domains
        unequal_pairs = len(first) * len(second) - len(first.keys() & second.keys())
        if len(rows) == unequal_pairs and all(a != b for a, b in rows):
            return None
    return rows


def check_domains(domains: Mapping[Any, Sequence[Any]]) -> None:
    if not domains:
        raise InvalidInstance(Message("tables.no_variables"), Message("tables.no_variables_fix"))
    limits.check_variables(len(domains))
    for name, domain in domains.items():
        limits.check_domain(name, len(domain))
        for each in (name, *domain):
            if not is_label(each):
                message = Message("tables.not_a_label", given=repr(each)[:80])
                raise InvalidInstance(message, Message("tables.not_a_label_fix"))
        if len(set(domain)) < len(domain):
            twice = next(value for value in domain if domain.count(value) > 1)
            message = Message("tables.value_twice", name=str(name), given=repr(twice))
            raise InvalidInstance(message, Message("tables.once"))


def _check_scope(scope: Sequence[Label], variables: Collection[Label]) -> None:
    if not scope:
        raise InvalidInstance(Message("tables.empty_scope"), Message("tables.empty_scope_fix"))
    for place, name in enumerate(scope):
        if not is_label(name) or name not in variables:
            message = Message("tables.unknown_variable", given=repr(name)[:80])
            raise InvalidInstance(message, Message("tables.unknown_variable_fix"))
        if name in scope[:place]:
            message = Message("tables.variable_twice", name=str(name))
            raise InvalidInstance(message, Message("tables.once"))
