"""N queens, as the rest of the judge sees it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, dataclass
from random import Random
from typing import Annotated, Any

from pydantic import Field

from judge.core.errors import Flaw, ProblemError
from judge.core.instance import Instance
from judge.core.messages import NO_MESSAGE, Message
from judge.core.probes import Probe, ProbePool
from judge.core.signature import Signature
from judge.core.terms import Goal, Rule
from judge.kinds.cases import CaseFile, CaseReader, CaseSource, Section
from judge.kinds.kind import KeepFile, Kind
from judge.kinds.queens.figure import MOST_SQUARES, board_figure
from judge.kinds.queens.instance import BoardInstance
from judge.kinds.queens.probes import boards
from judge.kinds.queens.signature import signature
from judge.kinds.scene import Scene

MAX_QUEENS = 100
_TIMED_QUEENS = 8
_UNFORESEEN_QUEENS = (21, 60)
# For a solver that refuses large boards.
_QUEENS_FOR_ANY_SOLVER = 12

_Size = Annotated[int, Field(ge=1, le=MAX_QUEENS)]


class RandomBoardFile(Section):
    smallest: _Size
    largest: _Size


class QueensCase(CaseFile):
    n: _Size | None = None
    """The size of the board."""
    random_n: RandomBoardFile | None = None
    """A size drawn from the seed."""


@dataclass(frozen=True)
class RandomBoard:
    smallest: int
    largest: int

    def draw(self, seed: str) -> BoardInstance:
        return BoardInstance(Random(seed).randint(self.smallest, self.largest))

    def describe(self) -> Message:
        return Message("queens.random_size", smallest=self.smallest, largest=self.largest)


@dataclass(frozen=True)
class Queens(Kind):
    name = "queens"
    instance_type = BoardInstance
    case_file = QueensCase
    goals = (Goal.ONE, Goal.ALL, Goal.DISTINCT)

    def read_case(self, file: QueensCase, reader: CaseReader) -> Mapping[str, CaseSource]:
        if file.keys not in ({"n"}, {"random_n"}):
            reader.wrong_keys(Message("queens.case_keys"))
        elif file.random_n is None:
            return {f"n{file.n}": BoardInstance(file.n or 0)}
        elif file.random_n.smallest > file.random_n.largest:
            reader.complain(Message("queens.sizes_swapped"), Message("queens.sizes_swapped_remedy"))
        else:
            return {"random": RandomBoard(file.random_n.smallest, file.random_n.largest)}
        return {}

    def case_entry(
        self, source: BoardInstance | RandomBoard, keep_file: KeepFile
    ) -> dict[str, Any]:
        return (
            {"n": source.n} if isinstance(source, BoardInstance) else {"random_n": asdict(source)}
        )

    def signature(self, goal: Goal) -> Signature:
        return signature(goal)

    def example(self, public: Sequence[Instance]) -> Instance:
        return next((each for each in public if 4 <= len(each.variables) <= 8), BoardInstance(6))

    def subject(self, text: str, options: Mapping[str, Any]) -> Instance | None:
        if not text.isdecimal():
            return None
        if options.get("colors") is not None:
            raise ProblemError([Flaw(text, None, Message("queens.no_colors"))])
        if len(text) > 9 or not 1 <= int(text) <= MAX_QUEENS:
            message = Message("queens.out_of_range", most=MAX_QUEENS)
            raise ProblemError([Flaw(text[:20], None, message)])
        return BoardInstance(int(text))

    def fixed_probes(self, goal: Goal, rules: Collection[Rule]) -> Sequence[Probe]:
        return list(boards(goal, rules))

    def probe_pools(self, goal: Goal) -> Sequence[ProbePool]:
        return ()

    def unforeseen_instances(self, seed: int) -> Sequence[Instance]:
        large = Random(f"{seed}/unforeseen").randint(*_UNFORESEEN_QUEENS)
        return (BoardInstance(large), BoardInstance(_QUEENS_FOR_ANY_SOLVER))

    def stronger_probes(self, goal: Goal) -> Message:
        if goal is Goal.ONE:
            return Message("queens.stronger_probes")
        return super().stronger_probes(goal)

    def why_not_timed(self, goal: Goal, requires: Collection[Rule]) -> Message:
        return Message("queens.not_timed") if goal is Goal.ONE else NO_MESSAGE

    def timed_instances(self, requires: tuple[Rule, ...], seed: int) -> Sequence[Instance]:
        return (BoardInstance(_TIMED_QUEENS),)

    def figure(self, instance: BoardInstance, scene: Scene) -> object | None:
        return board_figure(instance, scene)

    def replay_data(self, instance: BoardInstance) -> Mapping[str, object] | None:
        return {} if instance.n <= MOST_SQUARES else None

    def trace_note(self, rules: Collection[Rule]) -> Message:
        return Message("queens.trace_note")
