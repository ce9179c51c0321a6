"""Works out which try was made beneath which, where a trace does not say.

A trace has no undo call. Most often the path follows from the names alone, but a solver that turns
to another variable at the same level needs the depth that it gave, or that of the call stack. Each
way is tried on all of a task's traces at once, and the one that fits them best is judged. A
solver that turns away from a variable with values still to try may also be read as dropping each
value that has failed.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from random import Random

from judge.audit.evidence import Observation
from judge.audit.model.packed import WIDE_CHECKS, Features, Pruning
from judge.audit.model.units import WITH_UNITS
from judge.audit.rules.counting import RuleCount, RuleCounts
from judge.audit.rules.later_values import lost_at_third_value
from judge.audit.trace.own_domains import OwnDomains, read_own_domains
from judge.audit.trace.searches import GaveUp, TracedSearch
from judge.audit.trace.tree import Nesting, Node, levels
from judge.core.model import Try
from judge.core.terms import Goal, Rule

_STRETCHES = 3
_STRETCH_TRIES = 80

Trace = tuple[Observation, list[Try]]


@dataclass
class PathInterpretation:
    """All of a task's traces, read in one way."""

    searches: list[TracedSearch]
    rules: tuple[Rule, ...]
    seed: int
    transposed: bool = False
    """The search goes row by row, or the trace's arguments are swapped: on a board it is one."""
    _counts: dict[Rule, RuleCounts] = field(default_factory=dict)

    @cached_property
    def probes(self) -> list[TracedSearch]:
        return [search for search in self.searches if not search.observation.timed]

    @cached_property
    def features(self) -> Features:
        return Features.of(search.model for search in self.searches)

    @cached_property
    def own_domains(self) -> OwnDomains:
        return read_own_domains(self.probes)

    @cached_property
    def is_explained_by_arcs(self) -> bool:
        """Wherever the solver skips a value or turns back, arc consistency gives it a reason."""
        choices = (node for search in self.probes for node in search.tree.choices)
        return all(node.is_explained_by(Pruning.ARCS) for node in choices)

    def further_prunings(self) -> Iterator[Pruning]:
        """Those beyond the usual three that this solver may be using."""
        roots = [search.tree.root.state for search in self.probes]
        if any(root.legal != root.domains(Pruning.ARCS) for root in roots):
            yield from filter(self._never_branches_where_refuted, [Pruning.ARCS_FROM_TRIES])
        if self.features.has_tables:
            yield from WIDE_CHECKS
        if self.features.has_units:
            yield from filter(self._may_use_units, WITH_UNITS)
        if self.own_domains is OwnDomains.SOUND:
            yield Pruning.OWN

    def _may_use_units(self, pruning: Pruning) -> bool:
        """Many solvers fill hidden singles in, but do not notice a value that has no place left."""
        choices = (node for search in self.probes for node in search.tree.choices)
        keeps_to_it = not any(n.before.depth and n.is_ruled_out_by(pruning) for n in choices)
        return keeps_to_it or self._never_branches_where_refuted(pruning)

    def _never_branches_where_refuted(self, pruning: Pruning) -> bool:
        choices = (node for search in self.probes for node in search.tree.choices)
        retries = (node.before for node in choices if node.earlier and node.before.depth)
        return not any(state.refuted(pruning) for state in retries)

    @cached_property
    def judged(self) -> dict[Node, TracedSearch]:
        """Every try on a probe, and random stretches of each timed run that fits its answer."""
        random = Random(f"{self.seed}/stretches")
        found: dict[Node, TracedSearch] = {}
        for search in self.searches:
            nodes = search.tree.nodes
            if search.observation.timed and search.mismatch:
                continue
            if search.observation.timed and len(nodes) > _STRETCHES * _STRETCH_TRIES:
                starts = [0, *sorted(random.sample(range(len(nodes)), _STRETCHES))]
                nodes = [n for start in starts for n in nodes[start : start + _STRETCH_TRIES]]
            found |= dict.fromkeys(nodes, search)
        return found

    def _counted(self, rule: Rule) -> RuleCounts:
        if rule not in self._counts:
            nodes = list(self.judged)
            self._counts[rule] = RuleCounts(rule, self.features, nodes, self.further_prunings)
        return self._counts[rule]

    def counts(self, rule: Rule) -> list[RuleCount]:
        """One for each reading of the rule that was needed, best first."""
        return self._counted(rule).every

    def best_count(self, rule: Rule) -> RuleCount:
        return self._counted(rule).best

    def violations(self, rule: Rule) -> list[Node]:
        return self.best_count(rule).violations

    def breaks(self, rule: Rule) -> bool:
        """Whether it has `violations`, which is much quicker to tell than which they are."""
        return self._counted(rule).unbroken is None

    @property
    def breaks_a_rule(self) -> bool:
        return any(map(self.breaks, self.rules))

    @cached_property
    def given_up(self) -> list[tuple[TracedSearch, GaveUp]]:
        """The probes on which the solver lost a solution."""
        found = [(search, search.gave_up) for search in self.probes if search.gave_up]
        return found or lost_at_third_value(self.probes)

    @cached_property
    def mismatched(self) -> list[TracedSearch]:
        return [search for search in self.probes if search.mismatch]

    @cached_property
    def switches(self) -> int:
        """How often the solver tried a second variable from one state."""
        choices = (node for search in self.probes for node in search.tree.choices)
        return sum(bool(node.earlier) and node.picks_variable for node in choices)

    @property
    def has_defects(self) -> bool:
        return any(self._defects())

    def compare(self, other: "PathInterpretation") -> int:
        """Negative if this one explains the traces better, and 0 if both do equally well."""
        differences = (a - b for a, b in zip(self._defects(), other._defects(), strict=True))
        return next(filter(None, differences), 0)

    def _defects(self) -> Iterator[int]:
        """The gravest first. Each is counted only if those before it do not decide.

        The count of violations comes last, because a wrong interpretation makes up conflicts, and
        no other violation is counted beneath a conflict.
        """
        yield len(self.mismatched)
        yield len(self.violations(Rule.BACKTRACKING))
        yield sum(map(self.breaks, self.rules))
        yield sum(bool(search.mismatch) for search in self.searches)
        yield sum(len(self.violations(rule)) for rule in self.rules)


def best_interpretation(
    traces: Sequence[Trace], goal: Goal, rules: tuple[Rule, ...], seed: int
) -> PathInterpretation:
    best: PathInterpretation | None = None
    for paths in _interpretations(traces, goal, rules, seed):
        if best is None or (paths.compare(best) or paths.switches - best.switches) < 0:
            best = paths
        if not best.switches and not best.has_defects:
            break
    assert best
    return best


def _interpretations(
    traces: Sequence[Trace], goal: Goal, rules: tuple[Rule, ...], seed: int
) -> Iterator[PathInterpretation]:
    def read(
        traces: Sequence[Trace], found: list[list[int]], transposed: bool, drops_failed: bool
    ) -> PathInterpretation:
        searches = [
            TracedSearch(each, goal, zip(own, tries, strict=True), drops_failed=drops_failed)
            for (each, tries), own in zip(traces, found, strict=True)
        ]
        return PathInterpretation(searches, rules, seed, transposed)

    for transposed in (False, True):
        if transposed:
            if not _reads_as_transposed(traces):
                return
            traces = [(each, [(x, v) for v, x in tries]) for each, tries in traces]
        seen = []
        for nesting in Nesting:
            found = [levels(tries, each.events, nesting) for each, tries in traces]
            # A loop's stack never grows. Read by it, no try is beneath another or breaks a rule.
            flat = nesting is Nesting.STACK and not any(map(any, found))
            if found not in seen and not flat:
                seen.append(found)
                paths = read(traces, found, transposed, False)
                yield paths
                if paths.switches and not paths.is_explained_by_arcs:
                    yield read(traces, found, transposed, True)


def _reads_as_transposed(traces: Sequence[Trace]) -> bool:
    """Successive tries share their value more often than their variable."""
    if not traces[0][0].model.symmetry.is_transposable:
        return False
    pairs = (pair for _, tries in traces for pair in pairwise(tries))
    return sum((a[1] == b[1]) - (a[0] == b[0]) for a, b in pairs) > 0
