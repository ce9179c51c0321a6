"""What a kind needs in order to read its cases from problem.yaml."""

from collections.abc import Callable
from typing import Annotated, Protocol, TypeVar

from pydantic import BaseModel, ConfigDict, Field

from judge.core.errors import Flaw
from judge.core.instance import Instance
from judge.core.messages import NO_MESSAGE, Message

_T = TypeVar("_T")

ShortName = Annotated[str, Field(min_length=1, max_length=80, pattern=r"^[^\x00-\x1f]*$")]
FileName = Annotated[str, Field(min_length=1, max_length=200)]


class Section(BaseModel):
    """A part of problem.yaml. The docstrings of its fields appear in the schema for editors."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        str_strip_whitespace=True,
        use_attribute_docstrings=True,
        coerce_numbers_to_str=True,
        defer_build=True,
    )


class CaseFile(Section):
    """One entry of a task's `cases`. Each kind adds its own keys."""

    name: ShortName | None = None
    """By default it is named after its input."""
    hidden: bool = False
    """Students see the verdict, but no input or output."""

    @property
    def keys(self) -> set[str]:
        """Which of the kind's own keys are given."""
        return self.model_fields_set - CaseFile.model_fields.keys()


class CaseSource(Protocol):
    """An instance, or a way to draw one from the seed."""

    def draw(self, seed: str) -> Instance: ...

    def describe(self) -> Message:
        """Its size in a few words, for the statement."""


class FileReader(Protocol):
    """The problem's folder."""

    def read_file(
        self,
        key: str,
        name: str,
        parse: Callable[[str, bytes, list[Flaw]], _T],
        note: Message = NO_MESSAGE,
    ) -> _T | None:
        """Makes a file part of the problem, and parses it once. None if that finds a flaw.

        `parse` may raise ProblemError, and add warnings for the author to the list it is given.
        `note` is added to the remedy for a missing file.
        """


class CaseReader(FileReader, Protocol):
    """The problem's folder, as seen from one entry of `cases`."""

    def complain(self, message: Message, remedy: Message, *key: str | int) -> None:
        """Notes a flaw in this entry, or in one of its keys."""

    def wrong_keys(self, needed: Message) -> None:
        """Notes that the entry has none of the sets of keys that `needed` lists."""
