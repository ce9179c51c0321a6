"""Instances drawn from the seed, so that no solver can know them in advance."""

from dataclasses import dataclass

from judge.problems.instances import BoardInstance, MapInstance


@dataclass(frozen=True)
class RandomMap:
    regions: int
    colors: tuple[str, ...]
    solvable: bool

    def draw(self, seed: str) -> MapInstance:
        raise NotImplementedError


@dataclass(frozen=True)
class RandomBoard:
    smallest: int
    largest: int

    def draw(self, seed: str) -> BoardInstance:
        raise NotImplementedError
