"""The cases of a custom problem: arguments that are written out, or a size for `generate`."""

import ast
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Annotated, Any

from pydantic import Field

from judge.core.errors import ProblemError
from judge.core.messages import Message, sentences
from judge.kinds.cases import CaseFile, CaseReader, Section
from judge.kinds.custom import inside
from judge.kinds.custom.calls import MAX_ARGUMENT_CHARACTERS, ModelCalls
from judge.kinds.custom.instance import CustomInstance

Size = Annotated[int, Field(ge=0, le=10_000)]


class CustomTask(Section):
    probe_sizes: Annotated[list[Size], Field(max_length=20)] = []  # noqa: RUF012
    """For a custom problem: the sizes of the probes. By default, those that the cases name."""


class CustomCase(CaseFile):
    input: Any = None
    """The arguments of the call, as a list. For tuples and sets, a Python tuple in quotes."""
    generate: Size | None = None
    """Draw the arguments from the seed, with `generate` of model.py at this size."""


@dataclass(frozen=True)
class InputCase:
    calls: ModelCalls
    literal: str

    def describe(self) -> Message:
        return Message("custom.fixed_input")

    def draw(self, seed: str) -> CustomInstance:
        try:
            return self.calls.instances([{"arguments": self.literal}])[0]
        except ProblemError as error:
            # A case's seed ends with its name.
            case = Message("custom.on_case", name=repr(seed.partition("/")[2]))
            raise ProblemError(
                replace(flaw, message=sentences(Message.verbatim(flaw.message), case))
                for flaw in error.flaws
            ) from None


@dataclass(frozen=True)
class GeneratedCase:
    calls: ModelCalls
    size: int

    def describe(self) -> Message:
        return Message("custom.generated", size=self.size)

    def draw(self, seed: str) -> CustomInstance:
        return self.calls.instances([{"seed": f"case/{seed}", "size": self.size}])[0]


def read_case(
    file: CustomCase, reader: CaseReader, calls: ModelCalls
) -> Mapping[str, InputCase | GeneratedCase]:
    if len(file.keys) != 1:
        reader.wrong_keys(Message("custom.case_keys"))
        return {}
    if file.generate is not None:
        return {"generated": GeneratedCase(calls, file.generate)}
    literal, parameters = _literal(file.input), calls.file.parameters
    if literal is None:
        reader.complain(Message("custom.bad_input"), Message("custom.bad_input_fix"), "input")
    elif len(literal) > MAX_ARGUMENT_CHARACTERS:
        message = Message("custom.arguments_too_long", most=MAX_ARGUMENT_CHARACTERS)
        reader.complain(message, Message("tables.use_smaller"), "input")
    elif parameters and not _fits(count := len(ast.literal_eval(literal)), parameters):
        message = Message("custom.input_count", given=count, names=parameters)
        reader.complain(message, Message("custom.input_count_fix"), "input")
    else:
        return {"input": InputCase(calls, literal)}
    return {}


def _fits(count: int, parameters: tuple[str, ...]) -> bool:
    return count >= len(parameters) - 1 if "*" in parameters[-1] else count == len(parameters)


def _literal(given: Any) -> str | None:
    """The tuple of arguments as Python writes it; None unless `given` is a list of plain data."""
    try:
        if isinstance(given, str):
            if len(given) > MAX_ARGUMENT_CHARACTERS:
                return given
            with warnings.catch_warnings(action="ignore"):
                given = ast.literal_eval(given.strip())
        return inside.literal(tuple(given)) if isinstance(given, list | tuple) else None
    except (SyntaxError, ValueError, TypeError, MemoryError, RecursionError, inside.Fault):
        return None


def named_sizes(cases: Any) -> tuple[int, ...]:
    """From a task's `cases` as they stand in problem.yaml, whose flaws are reported elsewhere."""
    entries = cases if isinstance(cases, list) else []
    sizes = set()
    for entry in entries:
        try:
            sizes.add(CustomCase.model_validate({"generate": entry["generate"]}).generate)
        except (KeyError, TypeError, ValueError):
            continue
    return tuple(sorted(size for size in sizes if size is not None))
