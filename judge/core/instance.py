"""One input to a solver, as every package sees it. Each kind has a subclass."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar, Self

from judge.core.answers import MalformedAnswer, is_blank, is_opaque, quote
from judge.core.messages import NO_MESSAGE, Message, Value, placeholders
from judge.core.model import Assignment, Constraint, Model, Solution
from judge.core.runs import Event, Label

if TYPE_CHECKING:
    from pydantic import TypeAdapter

NOUNS = ("variable", "variables", "value", "values", "solution", "solutions", "trace_line")


@dataclass(frozen=True)
class Words:
    """What a kind calls things: a region, a colour, a colouring."""

    area: str
    """The file of `wording/` that has the key `word_NOUN` for each of the NOUNS."""

    def __getitem__(self, noun: str) -> Message:
        return Message(f"{self.area}.word_{noun}")

    def say(self, code: str, /, **values: Value) -> Message:
        """A message whose wording may use the NOUNS as if they were values."""
        nouns = {noun: self[noun] for noun in NOUNS if noun in placeholders(code)}
        return Message(code, **nouns, **values)


class Instance(ABC):
    """A subclass is a frozen dataclass of plain data, with the name of its kind as `kind`.

    Its fields are stored in results, so they keep their names and a new one needs a default.
    """

    words: ClassVar[Words] = Words("instance")
    all_are_neighbors: ClassVar[bool] = False
    """Every variable constrains every other, as on a board. Then degree tells nothing."""
    offers_rare_chances: ClassVar[bool] = False
    """Its kind's probes bring any solver to a third value, and to close calls between values.

    Then all near misses that show only there are simulated, and LCV must be seen at later values.
    """
    _by_kind: ClassVar[dict[str, type["Instance"]]] = {}

    kind: str

    def __init_subclass__(cls) -> None:
        if "kind" in vars(cls):
            cls._by_kind[cls.kind] = cls

    @property
    @abstractmethod
    def variables(self) -> Sequence[Label]:
        """In the order given, which `fixed_order` asks for."""

    @property
    @abstractmethod
    def values(self) -> Sequence[Label]:
        """Every value of every domain, once."""

    @abstractmethod
    def model(self) -> Model: ...

    @abstractmethod
    def arguments(self) -> list[Any]:
        """What the student's function is called with."""

    def describe(self) -> Message:
        """Its size in a few words. They may be shown for a hidden case."""
        return self.words.say("instance.size", count=len(self.variables))

    def draw(self, seed: str) -> Self:
        """A fixed case is the same for every seed."""
        return self

    def read_answer(self, answer: Any) -> Assignment:
        """The value that one returned solution gives each variable, or MalformedAnswer."""
        shape = self.words.say("instance.shape")
        if not isinstance(answer, dict) or is_opaque(answer):
            raise self.unexpected(answer, shape)
        variables = {str(name): number for number, name in enumerate(self.variables)}
        values = {str(name): number for number, name in enumerate(self.values)}
        assignment: list[int | None] = [None] * len(variables)
        for key, given in answer.items():
            if str(key) not in variables:
                raise MalformedAnswer(self.words.say("instance.unknown", given=quote(key)), shape)
            variable = variables[str(key)]
            if str(given) not in values and not is_blank(given):
                raise MalformedAnswer(self.not_in_domain(variable, quote(given)), shape)
            assignment[variable] = values.get(str(given))
        return tuple(assignment)

    def is_list_of_answers(self, answer: Any) -> bool:
        """It has the shape of an answer to the goal `all`, whatever is in its entries."""
        entries = answer if isinstance(answer, list | tuple) else [None]
        return all(isinstance(entry, list | tuple | dict) for entry in entries)

    def answer(self, solution: Solution) -> Any:
        """A solution as a solver should return it."""
        return {name: self.values[x] for name, x in zip(self.variables, solution, strict=True)}

    def variable_name(self, variable: int) -> Message:
        return Message.verbatim(str(self.variables[variable]))

    def value_name(self, value: int) -> Message:
        return Message.verbatim(str(self.values[value]))

    def try_name(self, variable: int, value: int) -> Message:
        return Message(
            "instance.try", name=self.variable_name(variable), given=self.value_name(value)
        )

    def conflict(self, constraint: Constraint, solution: Solution) -> Message:
        """Says how a complete assignment breaks this constraint."""
        tries = [self.try_name(variable, solution[variable]) for variable in constraint.scope]
        return Message("instance.conflict", tries=tries)

    def unassigned(self, variables: Sequence[int]) -> Message:
        """Says that an answer leaves these variables without a value."""
        first, others = self.variable_name(variables[0]), len(variables) - 1
        if others:
            return self.words.say("instance.several_unassigned", name=first, count=others)
        return self.words.say("instance.one_unassigned", name=first)

    def not_in_domain(self, variable: int, given: str) -> Message:
        name = self.variable_name(variable)
        return self.words.say("instance.not_in_domain", name=name, given=given)

    def unexpected(self, answer: Any, shape: Message) -> MalformedAnswer:
        """For an answer that is nothing like a solution. `shape` says what one looks like."""
        if answer is True:
            message = self.words.say("instance.returned_true")
        elif (
            isinstance(answer, list) and answer and all(isinstance(a, list | dict) for a in answer)
        ):
            message = self.words.say("instance.returned_list", length=len(answer))
        else:
            message = self.words.say("instance.returned_other", given=quote(answer))
        return MalformedAnswer(message, shape)

    def trace_hint(self, events: Sequence[Event]) -> Message:
        """What to change, if these tries misname things in a way that is usual on this kind."""
        return NO_MESSAGE

    def call_source(self, function: str) -> tuple[list[str], str]:
        """Python that calls `function` on this instance: the lines before it, and the call."""
        return [], f"{function}({', '.join(map(repr, self.arguments()))})"

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: Any) -> Any:
        """Stored with its own fields, and read back as the subclass that `kind` names."""
        from pydantic_core import core_schema

        if cls is not Instance:
            return handler(source)
        stored = core_schema.plain_serializer_function_ser_schema(
            lambda instance: _adapter(instance.kind).dump_python(instance, mode="json")
        )
        return core_schema.no_info_plain_validator_function(_restore, serialization=stored)


def _restore(data: Any) -> Instance:
    if isinstance(data, Instance):
        return data
    kind = data.get("kind") if isinstance(data, dict) else None
    if not isinstance(kind, str) or kind not in Instance._by_kind:
        raise ValueError(f"unknown kind {kind!r}")
    return _adapter(kind).validate_python(data)


@cache
def _adapter(kind: str) -> "TypeAdapter[Instance]":
    from pydantic import TypeAdapter

    return TypeAdapter(Instance._by_kind[kind])
