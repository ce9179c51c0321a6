"""Reads an instance from its YAML file: `domains`, and a list of `constraints`."""

import math
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import combinations
from typing import Any

from judge.core.answers import quote
from judge.core.errors import Flaw, ProblemError
from judge.core.messages import Message
from judge.core.runs import Label
from judge.files.archives import size_text
from judge.files.documents import Document, KeyPath, closest, fold, read_yaml, suggest
from judge.kinds.csp.expressions import MAX_STEPS, Expression, outside_domain
from judge.kinds.csp.instance import CspInstance, Row
from judge.kinds.csp.writing import different_text
from judge.kinds.generic import limits
from judge.kinds.generic.limits import InvalidInstance
from judge.kinds.generic.packing import NamedConstraint, check_domains

MAX_FILE_BYTES = 2**20
_MAX_FLAWS = 20
_MAX_NAME_LENGTH = 80
_RANGE = re.compile(r"\s*([-+]?\d{1,15})\s*\.{2,3}\s*([-+]?\d{1,15})\s*")

_Pending = Callable[[], list[NamedConstraint]]
"""Makes the tables of one entry. None is made until all are known to be within the limits."""


def parse_csp(file: str, content: bytes, warnings: list[Flaw] | None = None) -> CspInstance:
    """Raises ProblemError. What the author should look at again is added to `warnings`."""
    if len(content) > MAX_FILE_BYTES:
        message = Message("csp.large_file", most=size_text(MAX_FILE_BYTES))
        raise ProblemError([Flaw(file, None, message, Message("tables.use_smaller"))])
    reader = _Reader(read_yaml(file, content, with_ints=True))
    instance = reader.instance()
    if warnings is not None:
        warnings += reader.warnings
    return instance


def is_csp_file(file: str, content: bytes) -> bool:
    """It has one of the two keys, so it is not a map."""
    data = read_yaml(file, content, fold_keys=True).data
    return isinstance(data, dict) and bool(data.keys() & {"domains", "constraints"})


class _Reader:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.flaws: list[Flaw] = []
        self.warnings = list(document.warnings)
        self.domains: dict[Label, list[Label]] = {}
        self.constraints = 0
        self.rows = 0
        """Those that the constraints so far have, or that must be tested to make their tables."""
        self.steps = 0

    def instance(self) -> CspInstance:
        parts = self.parts()
        path, domains = parts["domains"]
        for name, values in domains.items():
            with self.at(*path, name):
                self.domains[_label(name)] = self.domain(name, values)
                check_domains({name: self.domains[name]})
        self.stop_at_flaws()
        path, entries = parts["constraints"]
        pending = {}
        for index, entry in enumerate(entries):
            if self.constraints <= limits.MAX_CONSTRAINTS and self.rows <= limits.MAX_ROWS:
                with self.at(*path, index):
                    pending[index] = self.constraint((*path, index), entry)
        self.stop_at_flaws()
        constraints = []
        for index, make in pending.items():
            with self.at(*path, index):
                constraints += make()
        self.stop_at_flaws()
        return CspInstance.named(self.domains, constraints)

    @contextmanager
    def at(self, *path: str | int) -> Iterator[None]:
        """Notes an InvalidInstance as a flaw of this part of the file, and goes on after it."""
        try:
            yield
        except InvalidInstance as error:
            self.flaws.append(self.document.flaw(path, error.message, error.remedy))
            if len(self.flaws) >= _MAX_FLAWS:
                raise ProblemError(self.flaws) from None

    def stop_at_flaws(self) -> None:
        if self.flaws:
            raise ProblemError(self.flaws)

    def parts(self) -> dict[str, tuple[KeyPath, Any]]:
        data = self.document.data
        with self.at():
            if not isinstance(data, dict):
                raise InvalidInstance(Message("csp.not_a_csp"), Message("csp.not_a_csp_fix"))
        self.stop_at_flaws()
        parts = self.keys((), data, ("domains", "constraints"))
        self.stop_at_flaws()
        for key, shape in (("domains", dict), ("constraints", list)):
            path, value = parts[key]
            with self.at(*path):
                if not isinstance(value, shape) or value == {}:
                    raise InvalidInstance(Message(f"csp.bad_{key}"), Message(f"csp.bad_{key}_fix"))
                if shape is dict:
                    limits.check_variables(len(value))
        self.stop_at_flaws()
        return parts

    def keys(
        self, path: KeyPath, data: dict[Any, Any], needed: tuple[str, ...]
    ) -> dict[str, tuple[KeyPath, Any]]:
        """The place and the value of each needed key, in any letter case."""
        found: dict[str, tuple[KeyPath, Any]] = {}
        before = len(self.flaws)
        for key, value in data.items():
            with self.at(*path, key):
                if fold(str(key)) not in needed or fold(key) in found:
                    remedy = suggest(str(key), needed)
                    if fold(str(key)) in found:
                        remedy = Message("yaml.keep_one")
                    raise InvalidInstance(Message("problem.unknown_key", key=quote(key)), remedy)
                found[fold(key)] = (*path, key), value
        for key in needed if len(self.flaws) == before else ():
            if key not in found:
                message = Message("problem.missing", key=repr(key))
                self.flaws.append(self.document.flaw(path, message, Message("problem.add_it")))
        return found

    def domain(self, name: Label, written: Any) -> list[Label]:
        is_range = isinstance(written, str) and _RANGE.fullmatch(written)
        if not (written and isinstance(written, list)) and not is_range:
            message = Message("csp.bad_domain", name=str(name))
            raise InvalidInstance(message, Message("csp.bad_domain_fix"))
        values: list[Label] = []
        for item in [written] if is_range else written:
            more: Any = [_label(item)]
            if isinstance(item, str) and (ends := _RANGE.fullmatch(item)):
                more = range(int(ends[1]), int(ends[2]) + 1)
                if not more:
                    remedy = Message("csp.write", right=f"{ends[2]}..{ends[1]}", wrong=item)
                    raise InvalidInstance(Message("csp.empty_range", text=item), remedy)
            elif isinstance(item, str) and re.search(r"[，；、;]|^\d+( \d+)+$|^\.{3}$|^…$", item):
                message = Message("csp.run_together", given=repr(item))
                raise InvalidInstance(message, Message("csp.bad_domain_fix"))
            limits.check_domain(name, len(values) + len(more))
            values += more
        return values

    def constraint(self, path: KeyPath, entry: Any) -> _Pending:
        if isinstance(entry, str) and entry.strip():
            return self.expression(path, entry)
        keys = [fold(str(key)) for key in entry] if isinstance(entry, dict) else []
        if len(keys) == 1 and closest(keys[0], ["different"]):
            parts = self.keys(path, entry, ("different",))
            return self.different(parts["different"][1]) if parts else list
        if any(closest(key, ["scope", "allowed"]) for key in keys):
            parts = self.keys(path, entry, ("scope", "allowed"))
            return self.table(parts["scope"][1], *parts["allowed"]) if len(parts) == 2 else list
        message = Message("csp.bad_constraint", given=quote(entry))
        raise InvalidInstance(message, Message("csp.bad_constraint_fix"))

    def expression(self, path: KeyPath, text: str) -> _Pending:
        expression = Expression(text, self.domains)
        self.warnings += [self.document.flaw(path, message) for message in expression.warnings]
        sizes = [len(self.domains[name]) for name in expression.scope]
        limits.check_combinations(sizes)
        self.count(math.prod(sizes))
        before, self.steps = self.steps, self.steps + expression.steps * math.prod(sizes)
        if before <= MAX_STEPS < self.steps:
            message = Message("csp.too_many_steps", most=MAX_STEPS)
            raise InvalidInstance(message, Message("tables.use_fewer_values"))

        def make() -> list[NamedConstraint]:
            rows = expression.rows()
            if len(rows) in (0, math.prod(sizes)) and not expression.warnings:
                code = "csp.always_true" if rows else "csp.never_true"
                self.warnings.append(self.document.flaw(path, Message(code, text=expression.text)))
            return [NamedConstraint(tuple(expression.scope), rows, expression.text)]

        return make

    def different(self, written: Any) -> _Pending:
        names = self.scope(written, "different")
        if len(names) < 2:
            raise InvalidInstance(Message("csp.one_different"), Message("csp.bad_scope_fix"))
        for first, second in combinations(names, 2):
            sizes = len(self.domains[first]), len(self.domains[second])
            limits.check_combinations(sizes)
            self.count(math.prod(sizes))
        text = different_text(names)
        return lambda: [NamedConstraint(pair, None, text) for pair in combinations(names, 2)]

    def table(self, written: Any, path: KeyPath, allowed: Any) -> _Pending:
        scope = self.scope(written, "scope")
        if not isinstance(allowed, list):
            raise InvalidInstance(Message("csp.bad_allowed"), Message("csp.bad_allowed_fix"))
        rows: set[Row] = set()
        for index, row in enumerate(allowed):
            with self.at(*path, index):
                rows.add(self.row(scope, row))
        self.count(len(rows))
        return lambda: [NamedConstraint(scope, rows)]

    def row(self, scope: Row, written: Any) -> Row:
        row = written if isinstance(written, list) else [written]
        if len(row) != len(scope):
            message = Message("tables.row_length", row=quote(written), width=len(scope))
            raise InvalidInstance(message, Message("csp.bad_allowed_fix"))
        for name, value in zip(scope, row, strict=True):
            if value not in self.domains[name]:
                raise outside_domain(name, _label(value), self.domains[name])
        return tuple(row)

    def scope(self, written: Any, key: str) -> Row:
        if not isinstance(written, list) or not written:
            raise InvalidInstance(Message("csp.bad_scope", key=key), Message("csp.bad_scope_fix"))
        for place, name in enumerate(map(_label, written)):
            if name not in self.domains:
                remedy, names = Message("tables.unknown_variable_fix"), [*map(str, self.domains)]
                if str(name) in names:
                    remedy = Message("csp.text_with_number_fix")
                elif closest(str(name), names):
                    remedy = suggest(str(name), names)
                raise InvalidInstance(Message("tables.unknown_variable", given=repr(name)), remedy)
            if name in written[:place]:
                message = Message("tables.variable_twice", name=str(name))
                raise InvalidInstance(message, Message("tables.once"))
        return tuple(written)

    def count(self, rows: int) -> None:
        self.constraints += 1
        self.rows += rows
        limits.check_constraints(self.constraints)
        limits.check_rows(rows, self.rows)


def _label(written: Any) -> Label:
    if type(written) is int:
        return written
    if not isinstance(written, str) or not re.fullmatch(
        f"[^\0-\x1f]{{1,{_MAX_NAME_LENGTH}}}", written
    ):
        remedy = Message("csp.bad_name_fix", most=_MAX_NAME_LENGTH)
        raise InvalidInstance(Message("tables.not_a_label", given=quote(written)), remedy)
    return written
