"""What every kind of problem says about itself."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from random import Random
from typing import Any, ClassVar, Self

from judge.core.errors import Flaw
from judge.core.instance import Instance, Words
from judge.core.messages import NO_MESSAGE, Message
from judge.core.probes import Candidate, Probe, ProbePool
from judge.core.signature import Signature
from judge.core.terms import Goal, Rule
from judge.kinds.author_code import RunAuthorCode
from judge.kinds.cases import CaseFile, CaseReader, CaseSource, FileReader, Section
from judge.kinds.generic.figure import graph_figure
from judge.kinds.scene import Scene

KeepFile = Callable[[str, bytes], str]
"""Takes a pattern such as `map{}.yaml` and a file's content, and gives the file its name."""


@dataclass(frozen=True)
class Kind(ABC):
    """A subclass needs the three class variables without a value, and the abstract methods.

    The rest has defaults that suit any constraint problem. Its fields, if it has any, are what a
    task may set, and each has a default.
    """

    name: ClassVar[str]
    """As `kind:` in problem.yaml has it."""
    instance_type: ClassVar[type[Instance]]
    case_file: ClassVar[type[CaseFile]]
    task_file: ClassVar[type[Section]] = Section
    """The keys that this kind adds to a task."""
    goals: ClassVar[tuple[Goal, ...]] = (Goal.ONE, Goal.ALL)
    needs_orderly_search: ClassVar[bool] = False
    """A search that takes the variables in a scattered order, or loops over all that tie, finishes
    hardly any instance, as on a Sudoku. So a case is fair even if it shuts those out."""

    @property
    def words(self) -> Words:
        return self.instance_type.words

    @property
    def folder(self) -> Path:
        """It may hold `assets/`, `scaffold/` and `reference_solver.py`."""
        return Path(inspect.getfile(type(self))).parent

    # Problems

    def with_files(self, reader: FileReader, tasks: Sequence[Mapping[str, Any]]) -> Self:
        """This kind as a whole problem sets it up. `tasks` are as written, and not yet checked."""
        return self

    def with_options(self, task: Any) -> Self:
        """This kind as one task sets it up. `task` has the keys of `task_file`."""
        return self

    def with_cases(self, sources: Sequence[Any]) -> Self:
        """This kind once the task's cases are read, so that probes ask for no more than they do."""
        return self

    def task_note(self) -> Message:
        """What the statement promises about the inputs of this one task, if anything."""
        return NO_MESSAGE

    def for_step(self, sources: Sequence[Any]) -> Self:
        """The same for a step task, which has no cases. `sources` are those of the other tasks."""
        return self

    def options(self) -> dict[str, Any]:
        """The reverse of `with_options`."""
        return {}

    @abstractmethod
    def read_case(self, file: Any, reader: CaseReader) -> Mapping[str, CaseSource]:
        """The cases of one `case_file`, by their default names. Empty if it has a flaw.

        A case whose default name is empty is named after its key and its place in the list.
        """

    def case_entry(self, source: Any, keep_file: KeepFile) -> dict[str, Any]:
        """The reverse of `read_case`, for the practice problem that students are given."""
        return {key: value for key, value in vars(source).items() if key != "kind"}

    @abstractmethod
    def signature(self, goal: Goal) -> Signature: ...

    def example(self, public: Sequence[Instance]) -> Instance:
        """An instance that is short enough to write out, from the public cases if possible."""
        if not public:
            return self.random_instance(Random(0))
        return min(public, key=lambda instance: len(instance.variables))

    def example_from(self, public: Sequence[CaseSource]) -> Instance:
        """The `example`, given every public case. There is no sandbox in which to draw one."""
        return self.example([each for each in public if isinstance(each, Instance)])

    def practice_files(self) -> Mapping[str, bytes] | None:
        """What the practice problem needs beside its cases; None if students get none."""
        return {}

    def subject(self, text: str, options: Mapping[str, Any]) -> Instance | None:
        """The instance that `judge compare TEXT` means; None if TEXT is not of this kind."""
        return None

    # Calls

    def arguments(self, instance: Any) -> list[Any]:
        """Those that fit `signature`."""
        return list(instance.arguments())

    def answer_to_check(self, instance: Any, goal: Goal, answer: Any) -> Any:
        """What a solver returned, made ready for `Instance.read_answer`."""
        return answer

    def for_reference(self) -> Self:
        """The same kind, for calls of the reference, if that cannot be called as a student is."""
        return self

    # The author's own code

    def with_runner(self, run: RunAuthorCode) -> Self:
        """The same kind, now able to run its author's code. Loading a problem never is."""
        return self

    def drawable(self, source: CaseSource) -> CaseSource:
        """One of its cases, with this kind's runner."""
        return source

    # Verifying

    def doubts(
        self, requires: Sequence[Rule], sources: Mapping[str, CaseSource], seed: int
    ) -> Iterable[Flaw]:
        """Warnings about a task with these rules and these cases, by name."""
        return ()

    def flaws(self, requires: tuple[Rule, ...], timed: bool, seed: int) -> Iterable[Flaw]:
        """Why such a task would be unfair to right solvers, under this seed or another."""
        return ()

    def untested_without_sample(self) -> Flaw | None:
        """A warning for a problem in which no sample gives right answers."""
        return None

    # Probes

    def random_instance(self, random: Random) -> Instance:
        """A small one for the default `probe_pools`. Some should have dead ends, or no solution."""
        raise NotImplementedError

    def fixed_probes(self, goal: Goal, rules: Collection[Rule]) -> Sequence[Probe]:
        return ()

    def probe_pools(self, goal: Goal) -> Sequence[ProbePool]:
        def candidates(random: Random) -> Iterator[Candidate]:
            return (self.random_instance for _ in count())

        return (ProbePool(self.name, candidates, most_candidates=20),)

    def unforeseen_instances(self, seed: int) -> Sequence[Instance]:
        """Only where the probes and timed instances are the same under every seed: others, too
        large for a solver to have prepared for. The first that it accepts is used."""
        return ()

    def stronger_probes(self, goal: Goal) -> Message:
        """What an author can do when a task's probes seldom catch a near miss."""
        return Message("kind.stronger_probes")

    def what_exposes(self, rule: Rule) -> Message:
        """Which instances put this rule to the test, where it is the author who makes them."""
        return NO_MESSAGE

    # Timing

    def why_not_timed(self, goal: Goal, requires: Collection[Rule]) -> Message:
        """Why equally right solvers would differ too much to be timed; empty if they would not."""
        return Message("kind.not_timed", kind=self.name)

    def timed_instances(self, requires: tuple[Rule, ...], seed: int) -> Sequence[Instance]:
        """Instances on which tie-breaks hardly change the work."""
        return ()

    def reference_source(self) -> bytes:
        """Python that runs in a sandbox, and defines `solve(search, goal, *arguments)`.

        It returns what a student's function should. `search(csp)` yields the reference's solutions.
        """
        return (self.folder / "reference_solver.py").read_bytes()

    def reference_options(self) -> dict[str, Any]:
        """Keyword arguments for that `solve`: what a student learns from the statement alone."""
        return {}

    # Reports

    def figure(self, instance: Any, scene: Scene) -> object | None:
        """What this kind's `assets/figure.html` draws; None if the instance is too large."""
        return graph_figure(instance, scene)

    def replay_data(self, instance: Any) -> Mapping[str, object] | None:
        """What this kind's `assets/replay.js` needs; None if the instance is too large to play."""
        return {} if graph_figure(instance, Scene()) else None

    def trace_note(self, rules: Collection[Rule]) -> Message:
        """What a trace cannot show on this kind in particular, if anything."""
        return NO_MESSAGE
