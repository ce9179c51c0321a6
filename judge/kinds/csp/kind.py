"""General constraint problems, as the rest of the judge sees them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from judge.core.instance import Instance
from judge.core.messages import NO_MESSAGE, Message
from judge.core.probes import ProbePool
from judge.core.signature import Signature
from judge.core.terms import Goal, Rule
from judge.kinds.cases import CaseReader, CaseSource
from judge.kinds.csp import cases, probes, timed
from judge.kinds.csp.instance import CspInstance
from judge.kinds.csp.random_csps import RandomCsp
from judge.kinds.csp.reading import MAX_FILE_BYTES, is_csp_file, parse_csp
from judge.kinds.csp.writing import write_csp
from judge.kinds.kind import KeepFile, Kind

_EXAMPLE = b"""
domains: {A: [1, 2, 3], B: [1, 2], C: [1, 2]}
constraints: [A > B, B != C]
"""


@dataclass(frozen=True)
class Csp(Kind):
    name = "csp"
    instance_type = CspInstance
    case_file = cases.CspCase
    task_file = cases.CspTask

    arity: int = 2
    """The most variables that a constraint of this task has."""
    has_unary: bool = field(default=False, repr=False, compare=False)
    """Some case has a constraint on one variable. No probe has, so they do not depend on it."""

    def with_options(self, task: cases.CspTask) -> Self:
        return replace(self, arity=task.arity)

    def with_cases(self, sources: Sequence[CspInstance | RandomCsp]) -> Self:
        arities = {self.arity}.union(*(source.arities for source in sources))
        return replace(self, arity=max(arities), has_unary=1 in arities)

    def task_note(self) -> Message:
        if self.arity == 2 and not self.has_unary:
            return Message("csp.binary_task")
        return Message("csp.wider_task", fewest=1 if self.has_unary else 2, most=self.arity)

    def options(self) -> dict[str, Any]:
        return {"arity": self.arity}

    def read_case(self, file: cases.CspCase, reader: CaseReader) -> Mapping[str, CaseSource]:
        return cases.read_case(file, reader)

    def case_entry(self, source: CspInstance | RandomCsp, keep_file: KeepFile) -> dict[str, Any]:
        if isinstance(source, RandomCsp):
            return {"random_csp": asdict(source)}
        return {"csp": keep_file("csp{}.yaml", write_csp(source))}

    def signature(self, goal: Goal) -> Signature:
        return Signature.python("domains", "constraints")

    def example(self, public: Sequence[Instance]) -> Instance:
        return parse_csp("example.yaml", _EXAMPLE)

    def subject(self, text: str, options: Mapping[str, Any]) -> Instance | None:
        path = Path(text)
        if path.suffix.lower() not in (".yaml", ".yml", ".json") or not path.is_file():
            return None
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
        return parse_csp(path.name, content) if is_csp_file(path.name, content) else None

    def probe_pools(self, goal: Goal) -> Sequence[ProbePool]:
        drawn = probes.pool(goal, min(self.arity, probes.WIDEST))
        return [probes.CLOSE_CALLS, probes.LATER_VALUES, drawn, probes.DEAD_ENDS]

    def why_not_timed(self, goal: Goal, requires: Collection[Rule]) -> Message:
        ordered = {Rule.MRV, Rule.FIXED_ORDER} & set(requires)
        return NO_MESSAGE if ordered else Message("csp.not_timed")

    def timed_instances(self, requires: tuple[Rule, ...], seed: int) -> Sequence[Instance]:
        return timed.timed_csps(Rule.FIXED_ORDER in requires, seed)
