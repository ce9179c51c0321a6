"""What a picture is to show, on any kind."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

from judge.core.model import Assignment, Try
from judge.core.terms import Rule

_CHOICE_RULES = (Rule.FIXED_ORDER, Rule.MRV, Rule.DEGREE)


@dataclass(frozen=True)
class Scene:
    values: Mapping[int, int] = field(default_factory=dict)
    domains: Sequence[Sequence[int]] = ()
    """Empty in the picture of an answer."""
    step: Try | None = None
    marked: Sequence[int] = ()
    rule: Rule | None = None
    """The rule that is broken, which gives the marks their meaning."""
    chosen: int | None = None
    """In place of `step`, a variable that was chosen and has no value yet."""

    @classmethod
    def of_answer(cls, answer: Assignment, marked: Sequence[int] = ()) -> Self:
        values = {variable: value for variable, value in enumerate(answer) if value is not None}
        return cls(values, marked=marked)

    @cached_property
    def placed(self) -> dict[int, int]:
        """The values, with that of the step."""
        return {**self.values, **dict([self.step] if self.step else [])}

    @property
    def focus(self) -> list[int]:
        tried = self.step[0] if self.step else self.chosen
        return list(dict.fromkeys([*([] if tried is None else [tried]), *self.marked]))

    def role(self, variable: int) -> str:
        """A CSS class, and also the word on the variable's tag."""
        if variable == (self.step[0] if self.step else self.chosen):
            return "tried"
        if variable not in self.marked:
            return ""
        if variable in self.values:
            return "marked"
        if self.domains and not self.domains[variable]:
            return "empty"
        return "better" if self.rule in _CHOICE_RULES else "marked"
