"""Checks problem.yaml against its schema a section at a time, and goes on past each flaw."""

import copy
from collections.abc import Iterator
from typing import Any, TypeVar, get_args

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from judge.core.answers import quote
from judge.core.errors import Flaw
from judge.core.messages import NO_MESSAGE, Message
from judge.files.documents import Document, KeyPath, closest, suggest
from judge.kinds.cases import Section
from judge.problems.schema import spelt

_S = TypeVar("_S", bound=Section)

# By the type of pydantic's error: what to write instead.
_NEEDS = {
    "int_parsing": "whole_number",
    "int_type": "whole_number",
    "float_parsing": "decimal",
    "float_type": "number",
    "bool_parsing": "yes_or_no",
    "bool_type": "yes_or_no",
    "string_type": "text",
    "string_pattern_mismatch": "line",
    "list_type": "list",
    "dict_type": "mapping",
    "model_type": "mapping",
}


class Sections:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.flaws: list[Flaw] = []

    def complain(self, path: KeyPath, message: Message, remedy: Message = NO_MESSAGE) -> None:
        self.flaws.append(self.document.flaw(path, message, remedy))

    def parse(self, model: type[_S], data: Any, path: KeyPath) -> _S | None:
        """The section without its flawed keys; None if it cannot do without them."""
        data = _tidy(data)
        reported: set[KeyPath] = set()
        while True:
            try:
                return model.model_validate(data)
            except ValidationError as error:
                details = error.errors()
            # Unknown keys go first: a misspelt key explains a missing one.
            unknown = [detail for detail in details if detail["type"] == "extra_forbidden"]
            data = copy.deepcopy(data)
            for detail in unknown or details:
                if _place(detail) not in reported:
                    self.complain(path + _place(detail), *_explain(model, detail))
                reported |= {_place(detail), _place(detail)[:1]}
            if not _mend(model, data, unknown or details):
                return None

    def items(self, data: Any, path: KeyPath, most: int) -> Iterator[tuple[KeyPath, Any]]:
        if not isinstance(data, list) or not 0 < len(data) <= most:
            message = Message("problem.not_a_list", key=path[-1], most=most)
            self.complain(path, message, Message("problem.not_a_list_remedy"))
            return
        for index, item in enumerate(data):
            yield (*path, index), item


def _tidy(data: Any) -> Any:
    """A key with nothing after it counts as left out."""
    if not isinstance(data, dict):
        return data
    return {spelt(key): value for key, value in data.items() if value is not None}


def _place(detail: ErrorDetails) -> KeyPath:
    """Without the markers that pydantic adds for keys and for the arms of a union."""
    return tuple(part for part in detail["loc"] if part not in ("[key]", "[count]", "[names]"))


def _explain(model: type[Section], detail: ErrorDetails) -> tuple[Message, Message]:
    place = _place(detail)
    key = next(
        (part for part in reversed(place) if isinstance(part, str)), Message("problem.this_entry")
    )
    if detail["type"] == "missing":
        return Message("problem.missing", key=repr(key)), Message("problem.add_it")
    if detail["type"] == "extra_forbidden":
        return Message("problem.unknown_key", key=quote(key)), suggest(
            key, _keys(model, place[:-1])
        )
    value = quote(detail["input"])
    if detail["type"] == "enum":
        choices = detail["ctx"]["expected"].replace(" or ", ", ").replace("'", "").split(", ")
        return Message("problem.unknown_word", key=key, given=value), suggest(
            str(detail["input"]), choices
        )
    message = Message("problem.cannot_be", key=key, given=value)
    if detail["type"] in _NEEDS:
        return message, Message(f"problem.write_{_NEEDS[detail['type']]}")
    return message, Message.verbatim(detail["msg"].replace("Input", "It", 1) + ".")


def _mend(model: type[Section], data: Any, details: list[ErrorDetails]) -> bool:
    """Rename or remove what is flawed; say whether there was anything to remove."""
    places = {_place(detail): detail["type"] for detail in details}
    mended = False
    # Last first, so that removing an item does not move the others.
    for place, kind in reversed(places.items()):
        if kind == "missing":
            place = place[:-1] and place[:1]
        holder = data
        try:
            for part in place[:-1]:
                holder = holder[part]
            value = holder.pop(place[-1])
        except (LookupError, TypeError, AttributeError):
            mended |= bool(place) and data.pop(place[0], None) is not None
            continue
        mended = True
        if kind == "extra_forbidden" and (
            meant := closest(str(place[-1]), _keys(model, place[:-1]))
        ):
            holder.setdefault(meant, value)
    return mended


def _keys(model: type[Section], place: KeyPath) -> list[str]:
    """The keys of the section at this place inside `model`."""
    for part in place:
        if isinstance(part, str):
            annotation = model.model_fields[part].annotation
            model = next(
                inner
                for inner in (annotation, *get_args(annotation))
                if isinstance(inner, type) and issubclass(inner, Section)
            )
    return list(model.model_fields)
