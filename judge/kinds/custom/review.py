"""What `judge verify` asks of a model's generator, beyond what it asks of every problem."""

import ast
from collections.abc import Iterator, Sequence
from typing import Any

from judge.core.errors import Flaw, ProblemError
from judge.core.messages import Message
from judge.core.terms import Goal, Rule
from judge.kinds.custom.calls import ModelCalls
from judge.kinds.custom.generated import (
    BATCH,
    DEAD_END_BATCHES,
    dead_ends,
    generated,
    luck_decides,
    steady_work,
)
from judge.kinds.custom.instance import CustomInstance
from judge.kinds.expected import model_of

_BATCHES = 2
# A grading looks at four times as many, so with this many here it finds some under any seed.
_FEWEST_STEADY = 4
_FEWEST_WITH_DEAD_ENDS = 10


def sample(calls: ModelCalls, sizes: Sequence[int], seed: int) -> list[CustomInstance]:
    return list(generated(calls, sizes, f"review/{seed}", _BATCHES))


def doubts(
    calls: ModelCalls, made: Sequence[CustomInstance], requires: Sequence[Rule]
) -> Iterator[Flaw]:
    """`made` is a `sample`."""
    file = calls.file
    if len(made) <= _BATCHES * BATCH // 2:
        message = Message("custom.few_instances", count=len(made), calls=_BATCHES * BATCH)
        yield file.flaw("generate", message, Message("custom.few_instances_fix"))
    if Rule.DEGREE in requires and all(map(_has_equal_degrees, made)):
        yield file.flaw("model", Message("custom.equal_degrees"), Message("custom.needs_degree"))


def _has_equal_degrees(instance: CustomInstance) -> bool:
    model = model_of(instance)
    degrees = {len(row) for each, row in enumerate(model.neighbors()) if each not in model.givens}
    return len(degrees) < 2


def few_dead_ends(calls: ModelCalls, sizes: Sequence[int], seed: int) -> Iterator[Flaw]:
    """A solver may infer more than is required, and must still be seen to go back."""
    found = 0
    for instance in generated(calls, sizes, f"review/{seed}", DEAD_END_BATCHES):
        found += bool(dead_ends(instance))
        if found == _FEWEST_WITH_DEAD_ENDS:
            return
    message = Message("custom.few_dead_ends", found=found, calls=DEAD_END_BATCHES * BATCH)
    yield calls.file.flaw("generate", message, Message("custom.few_dead_ends_fix"))


def check_timing(
    calls: ModelCalls, size: int, goal: Goal, requires: tuple[Rule, ...], seed: int
) -> None:
    made = generated(calls, [size], f"timed/{seed}", _BATCHES)
    steady = sum(bool(steady_work(instance, goal, requires)) for instance in made)
    if steady < _FEWEST_STEADY:
        # Nothing further can be timed, so verifying ends here.
        raise ProblemError([calls.file.flaw("generate", *luck_decides(size, steady))])


def other_types(
    calls: ModelCalls, literal: str, made: Sequence[CustomInstance], case: str
) -> Iterator[Flaw]:
    """YAML has no tuples, so a written input easily differs from the generated ones."""
    usual: dict[tuple[int, ...], set[str]] = {}
    for instance in made:
        for place, name in _types(tuple(instance.arguments())):
            usual.setdefault(place, set()).add(name)
    names = calls.file.parameters
    for place, name in _types(ast.literal_eval(literal)):
        if name not in usual.get(place, {name}):
            message = Message(
                "custom.other_types",
                case=repr(case),
                parameter=names[min(place[0], len(names) - 1)],
                given=name,
                usual=sorted(usual[place]),
            )
            yield calls.file.flaw("generate", message, Message("custom.other_types_fix"))
            return


def _types(data: Any, place: tuple[int, ...] = ()) -> Iterator[tuple[tuple[int, ...], str]]:
    """Each part's type. Its place is the argument's number, then 0 for an item and 1 for a key."""
    if place and data is not None:
        yield place, type(data).__name__
    if isinstance(data, dict):
        for key, value in data.items():
            yield from _types(key, (*place, 1))
            yield from _types(value, (*place, 0))
    elif isinstance(data, list | tuple | set):
        for number, item in enumerate(data):
            yield from _types(item, (*place, 0 if place else number))
