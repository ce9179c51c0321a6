"""An instance that is any constraint problem: named variables, a domain each, and tables."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from judge.core.answers import MalformedAnswer, is_blank, is_opaque, quote
from judge.core.instance import Instance
from judge.core.messages import Message
from judge.core.model import Assignment, Constraint, Model, NotEqual, Solution, Table
from judge.core.runs import Label
from judge.core.text import clip
from judge.kinds.generic.packing import (
    NamedConstraint,
    NumberedConstraint,
    Tables,
    is_label,
    pack,
    unpack,
    with_tuples,
)

_QUOTED_CHARACTERS = 200
_QUOTED_ROWS = 12


@dataclass(frozen=True)
class TableInstance(Instance):
    """A subclass adds `kind` and `arguments`. Its signature needs `exact_types`.

    CspInstance.named(
        {"a": [1, 2], "b": [1, 2, 3]}, [NamedConstraint(("a", "b"), {(1, 2)}, "2 * a == b")]
    )
    """

    packed: str
    """Everything, compressed. A result stays small, and Python hashes a string only once."""

    @classmethod
    def named(
        cls,
        domains: Mapping[Any, Sequence[Any]],
        constraints: Iterable[NamedConstraint],
        **fields: Any,
    ) -> Self:
        """`fields` are the subclass's own. Raises InvalidInstance, also past the limits."""
        return cls(pack(domains, constraints), **fields)

    @cached_property
    def tables(self) -> Tables:
        return unpack(self.packed)

    @property
    def variables(self) -> tuple[Label, ...]:
        return self.tables.variables

    @property
    def values(self) -> tuple[Label, ...]:
        return self.tables.values

    def named_domains(self) -> dict[Label, list[Label]]:
        variables, values, domains, _ = self.tables
        return {
            name: [values[x] for x in domain]
            for name, domain in zip(variables, domains, strict=True)
        }

    def named_constraints(self) -> list[NamedConstraint]:
        """With `named_domains`, the reverse of `named`."""
        variables, values, _, constraints = self.tables
        return [
            NamedConstraint(
                tuple(variables[variable] for variable in scope),
                None if rows is None else {tuple([values[x] for x in row]) for row in rows},
                text,
            )
            for scope, rows, text in constraints
        ]

    def model(self) -> Model:
        domains = list(self.tables.domains)
        constraints: list[Constraint] = []
        for scope, rows, _ in self.tables.constraints:
            if rows is None:
                constraints.append(NotEqual((scope[0], scope[1])))
            elif len(scope) > 1:
                constraints.append(Table(scope, rows))
            else:
                domains[scope[0]] = tuple(x for x in domains[scope[0]] if (x,) in rows)
        return Model(domains, constraints)

    def describe(self) -> Message:
        constraints = Message("tables.constraints", count=len(self.tables.constraints))
        return Message("tables.size", first=super().describe(), second=constraints)

    def read_answer(self, answer: Any) -> Assignment:
        """From a dict, or from pairs of a variable and its value. A list may stand for a tuple."""
        shape = self.words.say("instance.shape")
        variables = {name: number for number, name in enumerate(self.variables)}
        assignment: dict[int, int | None] = {}
        for key, given in self._pairs(answer, shape):
            if not is_label(key) or key not in variables:
                message = self.words.say("instance.unknown", given=quote(key))
                raise MalformedAnswer(message, _type_hint(key, self.variables) or shape)
            variable = variables[key]
            if variable in assignment:
                name = self.variable_name(variable)
                raise MalformedAnswer(self.words.say("tables.answered_twice", name=name), shape)
            assignment[variable] = self._read_value(variable, given, shape)
        return tuple(assignment.get(variable) for variable in variables.values())

    def _pairs(self, answer: Any, shape: Message) -> Iterable[tuple[Any, Any]]:
        if isinstance(answer, dict) and not is_opaque(answer):
            return answer.items()
        if isinstance(answer, list | tuple) and all(
            isinstance(pair, list | tuple) and len(pair) == 2 for pair in answer
        ):
            return [(with_tuples(name), value) for name, value in answer]
        raise self.unexpected(answer, shape)

    def _read_value(self, variable: int, given: Any, shape: Message) -> int | None:
        value = with_tuples(given)
        number = self._value_numbers.get(value) if is_label(value) else None
        if number in self.tables.domains[variable]:
            return number
        if is_blank(given):
            return None
        domain = [self.values[x] for x in self.tables.domains[variable]]
        hint = _type_hint(value, domain) or shape
        if isinstance(value, tuple) and len(value) == 1 and value[0] in domain:
            hint = self.words.say("tables.value_in_list")
        raise MalformedAnswer(super().not_in_domain(variable, quote(given)), hint)

    @cached_property
    def _value_numbers(self) -> dict[Label, int]:
        return {value: number for number, value in enumerate(self.values)}

    def variable_name(self, variable: int) -> Message:
        return Message.verbatim(self._shown[0][variable])

    def value_name(self, value: int) -> Message:
        return Message.verbatim(self._shown[1][value])

    @cached_property
    def _shown(self) -> tuple[list[str], list[str]]:
        return _distinct_texts(self.variables), _distinct_texts(self.values)

    def broken_by(self, scope: Sequence[int], values: Sequence[int]) -> NumberedConstraint | None:
        """The first constraint on exactly this scope that does not allow these values."""
        own = (each for each in self.tables.constraints if each.scope == scope)
        return next((each for each in own if not each.allows(values)), None)

    def written(self, constraint: NumberedConstraint) -> str:
        """As its author wrote it, or else as the start of its table. Short enough to quote."""
        names = list(map(self.variable_name, constraint.scope))
        if constraint.text or constraint.rows is None:
            return clip(constraint.text or " != ".join(names), _QUOTED_CHARACTERS)
        first = sorted(constraint.rows)[:_QUOTED_ROWS]
        rows = [f"[{', '.join(map(self.value_name, row))}]" for row in first]
        rows += ["…"] * (len(constraint.rows) > len(first))
        return f"{{scope: [{', '.join(names)}], allowed: [{', '.join(rows)}]}}"

    def conflict(self, constraint: Constraint, solution: Solution) -> Message:
        values = [solution[variable] for variable in constraint.scope]
        return self._breaks(constraint.scope, values) or super().conflict(constraint, solution)

    def not_in_domain(self, variable: int, given: str) -> Message:
        """The model's domains lack the values that a constraint on one variable forbids."""
        named = [x for x in self.tables.domains[variable] if self.value_name(x) == given]
        found = self._breaks((variable,), named) if named else None
        return found or super().not_in_domain(variable, given)

    def _breaks(self, scope: Sequence[int], values: Sequence[int]) -> Message | None:
        if (broken := self.broken_by(scope, values)) is None:
            return None
        tries = [self.try_name(*each) for each in zip(scope, values, strict=True)]
        return Message("tables.conflict", count=len(tries), tries=tries, text=self.written(broken))


def _distinct_texts(names: Sequence[Label]) -> list[str]:
    """Text is quoted only where 1 and "1" would look the same."""
    texts = list(map(str, names))
    return texts if len(set(texts)) == len(texts) else list(map(repr, names))


def _type_hint(given: Any, names: Iterable[Label]) -> Message | None:
    for name in names:
        if str(name) == str(given):
            return Message("tables.other_type", given=quote(given), name=quote(name))
    return None
