"""One input of a custom problem: the arguments of the call, and the model that they gave."""

import ast
import pprint
from dataclasses import dataclass, replace
from typing import Any

from judge.core.answers import MalformedAnswer
from judge.core.messages import Message
from judge.core.model import Assignment, Model
from judge.kinds.generic.instance import TableInstance

_LINE_WIDTH = 92


@dataclass(frozen=True)
class ReadAnswer:
    """What the author's `read` made of one returned solution."""

    pairs: list[Any]
    """Each variable with its value."""
    failure: Message | None = None


@dataclass(frozen=True)
class CustomInstance(TableInstance):
    """Plain data, so a stored result is drawn and explained with no sandbox."""

    literal: str = ""
    """The tuple of arguments, as Python writes it."""
    parameters: tuple[str, ...] = ()
    units: tuple[tuple[int, ...], ...] = ()
    kind: str = "custom"

    def arguments(self) -> list[Any]:
        return list(ast.literal_eval(self.literal))

    def model(self) -> Model:
        """A variable whose domain was written with one value is a given."""
        model = super().model()
        givens = {
            variable: written[0]
            for variable, written in enumerate(self.tables.domains)
            if len(written) == len(model.domains[variable]) == 1
        }
        return replace(model, givens=givens, units=self.units)

    def read_answer(self, answer: Any) -> Assignment:
        """An answer may leave out the givens."""
        if not isinstance(answer, ReadAnswer):
            assignment = super().read_answer(answer)
        elif answer.failure:
            raise MalformedAnswer(answer.failure, Message("custom.shape"))
        else:
            try:
                assignment = super().read_answer(answer.pairs)
            except MalformedAnswer as error:
                # Its hint is about a dict, which the student was not asked for.
                raise MalformedAnswer(error.message, Message("custom.shape")) from None
        domains = self.tables.domains
        return tuple(
            domain[0] if value is None and len(domain) == 1 else value
            for value, domain in zip(assignment, domains, strict=True)
        )

    def is_list_of_answers(self, answer: Any) -> bool:
        read = isinstance(answer, list) and all(isinstance(each, ReadAnswer) for each in answer)
        return read or super().is_list_of_answers(answer)

    def call_source(self, function: str) -> tuple[list[str], str]:
        names = [name for name in self.parameters if not name.startswith("*")]
        call = f"{function}({', '.join(self.parameters)})"
        values: list[Any] = self.arguments() if self.literal else []
        if len(names) < len(self.parameters):
            values[len(names) :] = [values[len(names) :]]
            names.append(self.parameters[-1].removeprefix("*"))
        if not self.literal:
            return [f"{name} = []  # {Message('custom.your_input')}" for name in names], call
        lines = []
        for name, value in zip(names, values, strict=True):
            lines += f"{name} = {_written(value, len(name) + 3)}".split("\n")
        return lines, call


def _written(value: Any, indent: int) -> str:
    """A grid gets a line for each row."""
    rows = isinstance(value, list) and len(value) > 1 and {*map(type, value)} == {list}
    if rows:
        return "[\n" + "".join(f"    {row!r},\n" for row in value) + "]"
    text = pprint.pformat(value, width=_LINE_WIDTH - indent, compact=True, sort_dicts=False)
    return text.replace("\n", "\n" + " " * indent)
