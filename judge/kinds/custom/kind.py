"""An instructor's own puzzle, as the rest of the judge sees it."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from judge.core.errors import Flaw, ProblemError
from judge.core.instance import Instance
from judge.core.messages import NO_MESSAGE, Message
from judge.core.probes import ProbePool
from judge.core.signature import Signature
from judge.core.terms import Goal, Rule
from judge.kinds.author_code import RunAuthorCode
from judge.kinds.cases import CaseReader, CaseSource, FileReader
from judge.kinds.custom import cases, generated, review
from judge.kinds.custom.calls import ModelCalls
from judge.kinds.custom.cases import GeneratedCase, InputCase
from judge.kinds.custom.instance import CustomInstance
from judge.kinds.custom.model_file import MODEL_FILE, ModelFile, read_model_file
from judge.kinds.expected import model_of
from judge.kinds.kind import KeepFile, Kind


@dataclass(frozen=True)
class Custom(Kind):
    name = "custom"
    instance_type = CustomInstance
    case_file = cases.CustomCase
    task_file = cases.CustomTask

    calls: ModelCalls = field(default_factory=ModelCalls)
    sizes: tuple[int, ...] = ()
    """At which `generate` makes the probes. The timed instances have the largest."""
    goal: Goal = Goal.ONE
    passes_model: bool = field(default=False, repr=False, compare=False)
    """The solver is the reference, which knows the model but not the puzzle."""

    @property
    def file(self) -> ModelFile:
        return self.calls.file

    # Problems

    def with_files(self, reader: FileReader, tasks: Sequence[Mapping[str, Any]]) -> Self:
        """A task that names no size, such as one without cases, gets those of all tasks."""
        note = Message("custom.needs_model")
        file = reader.read_file("kind", MODEL_FILE, read_model_file, note)
        sizes = {size for task in tasks for size in cases.named_sizes(task.get("cases"))}
        return replace(self, calls=ModelCalls(file or ModelFile()), sizes=tuple(sorted(sizes)))

    def with_options(self, task: Any) -> Self:
        sizes = tuple(sorted(set(task.probe_sizes))) or cases.named_sizes(task.cases)
        return replace(self, sizes=sizes or self.sizes, goal=task.goal)

    def options(self) -> dict[str, Any]:
        return {"probe_sizes": list(self.sizes)}

    def read_case(self, file: cases.CustomCase, reader: CaseReader) -> Mapping[str, CaseSource]:
        found = cases.read_case(file, reader, self.calls)
        return found if self.file.parameters else {}

    def case_entry(self, source: Any, keep_file: KeepFile) -> dict[str, Any]:
        if isinstance(source, GeneratedCase):
            return {"generate": source.size}
        return {"input": source.literal} if source.literal else {"generate": self._sizes()[0]}

    def practice_files(self) -> Mapping[str, bytes] | None:
        return {MODEL_FILE: self.file.source} if self.file.shared else None

    def signature(self, goal: Goal) -> Signature:
        if self.passes_model:
            return Signature.python("domains", "tables", "givens")
        return Signature.python(*self.file.parameters)

    def example_from(self, public: Sequence[CaseSource]) -> Instance:
        """Only its arguments are known, and those only if a public case writes them out."""
        literals = [case.literal for case in public if isinstance(case, InputCase)]
        return CustomInstance("", literals[0] if literals else "", self.file.parameters)

    # The author's code

    def with_runner(self, run: RunAuthorCode) -> Self:
        return replace(self, calls=ModelCalls(self.file, run))

    def drawable(self, source: CaseSource) -> CaseSource:
        assert isinstance(source, InputCase | GeneratedCase)
        return replace(source, calls=self.calls)

    def for_reference(self) -> Self:
        return replace(self, passes_model=True)

    def arguments(self, instance: Any) -> list[Any]:
        if not self.passes_model:
            return super().arguments(instance)
        tables = [(scope, rows) for scope, rows, _ in instance.named_constraints()]
        givens = model_of(instance).givens.items()
        named = {instance.variables[variable]: instance.values[x] for variable, x in givens}
        return [instance.named_domains(), tables, named]

    def answer_to_check(self, instance: Any, goal: Goal, answer: Any) -> Any:
        nothing = answer is None or answer is False or answer in ([], {}, ())
        if nothing or self.passes_model or not self.file.has_read:
            return answer
        if goal is Goal.ONE:
            return self.calls.read(instance, [answer])[0]
        return self.calls.read(instance, answer) if isinstance(answer, list | tuple) else answer

    # Probes and timing

    def probe_pools(self, goal: Goal) -> Sequence[ProbePool]:
        return generated.probe_pools(self.calls, self._sizes())

    def stronger_probes(self, goal: Goal) -> Message:
        return Message("custom.needs_few_solutions") if goal is Goal.ALL else NO_MESSAGE

    def what_exposes(self, rule: Rule) -> Message:
        return Message(f"custom.needs_{rule}")

    def why_not_timed(self, goal: Goal, requires: Collection[Rule]) -> Message:
        ordered = {Rule.MRV, Rule.FIXED_ORDER} & set(requires)
        return NO_MESSAGE if ordered else Message("custom.not_timed")

    def timed_instances(self, requires: tuple[Rule, ...], seed: int) -> Sequence[Instance]:
        return generated.timed_instances(self.calls, self._sizes()[-1], self.goal, requires, seed)

    def _sizes(self) -> tuple[int, ...]:
        if not self.sizes:
            message, remedy = Message("custom.no_sizes"), Message("custom.no_sizes_fix")
            raise ProblemError([Flaw("problem.yaml", None, message, remedy)])
        return self.sizes

    # Verifying

    def doubts(
        self, requires: Sequence[Rule], sources: Mapping[str, CaseSource], seed: int
    ) -> Iterator[Flaw]:
        if self.sizes:
            made = review.sample(self.calls, self.sizes, seed)
            yield from review.doubts(self.calls, made, requires)
            if requires and Rule.AC3 not in requires and self.goal is Goal.ONE:
                yield from review.few_dead_ends(self.calls, self.sizes, seed)
            for name, case in sources.items():
                if isinstance(case, InputCase):
                    yield from review.other_types(self.calls, case.literal, made, name)

    def flaws(self, requires: tuple[Rule, ...], timed: bool, seed: int) -> Iterator[Flaw]:
        if Rule.AC3 in requires:
            yield from review.few_dead_ends(self.calls, self._sizes(), seed)
        if timed:
            review.check_timing(self.calls, self._sizes()[-1], self.goal, requires, seed)

    def untested_without_sample(self) -> Flaw | None:
        message, remedy = Message("custom.read_untested"), Message("custom.read_untested_fix")
        return self.file.flaw("read", message, remedy) if self.file.has_read else None
