"""What variables and values are called in messages."""

from dataclasses import dataclass
from typing import Self

from judge.problems.instances import Instance, MapInstance


@dataclass(frozen=True)
class Words:
    variable: str
    value: str
    solution: str
    trace_line: str

    @classmethod
    def of(cls, instance: Instance) -> Self:
        if isinstance(instance, MapInstance):
            return cls("region", "colour", "colouring", "trace(region, color)")
        return cls("column", "row", "placement", "trace(column, row)")

    def fill(self, text: str) -> str:
        return text.format(**vars(self))


def variable_name(instance: Instance, variable: int) -> str:
    return instance.regions[variable] if isinstance(instance, MapInstance) else f"column {variable}"


def value_name(instance: Instance, value: int) -> str:
    return instance.colors[value] if isinstance(instance, MapInstance) else f"row {value}"


def try_name(instance: Instance, variable: int, value: int) -> str:
    joint = "=" if isinstance(instance, MapInstance) else "at"
    return f"{variable_name(instance, variable)} {joint} {value_name(instance, value)}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
