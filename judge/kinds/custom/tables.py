"""Turns what `model` returned, as the sandbox reports it, into an instance."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from judge.core.errors import ProblemError
from judge.core.messages import Message
from judge.core.runs import Label
from judge.kinds.custom.instance import CustomInstance
from judge.kinds.custom.model_file import ModelFile
from judge.kinds.generic import limits
from judge.kinds.generic.limits import InvalidInstance
from judge.kinds.generic.packing import NamedConstraint, with_tuples

Domains = Mapping[Label, Sequence[Label]]


def to_instance(built: Mapping[str, Any], file: ModelFile, occasion: Message) -> CustomInstance:
    """`occasion` tells the author which call went wrong, if one did."""
    domains = dict(with_tuples(built["domains"]))
    constraints: list[NamedConstraint] = []
    groups: list[tuple[Label, ...]] = []
    differing: set[frozenset[Label]] = set()
    place: str | int = "model"
    try:
        limits.check_variables(built["sizes"]["variables"])
        limits.check_constraints(built["sizes"]["constraints"])
        for each in built["constraints"]:
            place, scope, text = each["place"], with_tuples(each["scope"]), each["text"][:200]
            rows = _checked_rows(each, scope, domains)
            if not each["different"] and not _only_differ(scope, rows, domains):
                constraints.append(NamedConstraint(scope, rows, text))
                continue
            groups += [scope] * (len(scope) > 2)
            for pair in itertools.combinations(scope, 2):
                if frozenset(pair) not in differing:
                    differing.add(frozenset(pair))
                    said = text or Message(
                        "custom.different", first=str(pair[0]), second=str(pair[1])
                    )
                    constraints.append(NamedConstraint(pair, None, said))
                    limits.check_constraints(len(constraints))
        place = "model"
        constraints = _without_implied_pairs(constraints)
        instance = CustomInstance.named(
            domains, constraints, literal=built["arguments"], parameters=file.parameters
        )
    except InvalidInstance as error:
        message = Message("common.sentences", first=error.message, rest=occasion)
        raise ProblemError([file.flaw(place, message, error.remedy)]) from None
    numbers = {name: number for number, name in enumerate(domains)}
    return replace(instance, units=tuple(tuple(map(numbers.__getitem__, g)) for g in groups))


def _without_implied_pairs(constraints: list[NamedConstraint]) -> list[NamedConstraint]:
    """`a < b` says `a != b` too. One constraint on a pair is much faster to audit than two."""
    unequal = {
        frozenset(scope)
        for scope, rows, _ in constraints
        if len(scope) == 2 and rows is not None and all(len(set(row)) == 2 for row in rows)
    }
    return [c for c in constraints if c.allowed is not None or frozenset(c.scope) not in unequal]


def _checked_rows(
    constraint: Mapping[str, Any], scope: tuple[Label, ...], domains: Domains
) -> set[tuple[Label, ...]]:
    for name in scope:
        if name not in domains:
            message = Message("tables.unknown_variable", given=repr(name)[:80])
            raise InvalidInstance(message, Message("tables.unknown_variable_fix"))
    if constraint["rows"] is None:
        try:
            limits.check_combinations([len(domains[name]) for name in scope])
        except InvalidInstance as error:
            remedy = Message(
                "common.sentences", first=error.remedy, rest=Message("custom.or_different")
            )
            raise InvalidInstance(
                error.message, remedy if len(scope) > 2 else error.remedy
            ) from None
    rows = set(with_tuples(constraint["rows"] or ()))
    if constraint["table"]:
        # One table may serve many scopes, so a value need not be in this variable's own domain.
        known = {value for domain in domains.values() for value in domain}
        for row in sorted(rows, key=repr):
            for name, value in zip(scope, row, strict=False):
                if value not in known:
                    message = Message("custom.outside_domain", name=str(name), given=repr(value))
                    raise InvalidInstance(message, Message("custom.outside_domain_fix"))
    return rows


def _only_differ(scope: Sequence[Label], rows: set[tuple[Label, ...]], domains: Domains) -> bool:
    """Whether a wide table is an all-different, which solvers and the audit take as its pairs."""
    if len(scope) < 3 or not rows or any(len(set(row)) != len(scope) for row in rows):
        return False
    combinations = itertools.product(*(domains[name] for name in scope))
    tested = list(itertools.islice(combinations, limits.MAX_TABLE_ROWS + 1))
    whole = len(tested) <= limits.MAX_TABLE_ROWS
    return whole and all(row in rows for row in tested if len(set(row)) == len(row))
