"""Finds the way to read the path that fits all of a task's traces."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from random import Random

from judge.audit.evidence import Attempt
from judge.audit.findings import Try
from judge.audit.rules import Tally, tallies
from judge.audit.runs import Run
from judge.audit.search import Nesting, Visit, levels
from judge.core.terms import Goal, Rule
from judge.problems.instances import BoardInstance

_STRETCHES = 3
_STRETCH_TRIES = 80


@dataclass
class Account:
    """Every attempt, replayed in one way."""

    runs: list[Run]
    rules: tuple[Rule, ...]
    seed: int
    transposed: bool = False
    """The search goes row by row, or the trace's arguments are swapped: on a board it is one."""
    _tallies: dict[Rule, list[Tally]] = field(default_factory=dict)

    @cached_property
    def probes(self) -> list[Run]:
        return [run for run in self.runs if not run.attempt.timed]

    @cached_property
    def judged(self) -> dict[Visit, Run]:
        """Every try on a probe, and random stretches of each timed run that is coherent."""
        random = Random(f"{self.seed}/stretches")
        found: dict[Visit, Run] = {}
        for run in self.runs:
            visits = run.search.visits
            if run.attempt.timed and run.incoherence:
                continue
            if run.attempt.timed and len(visits) > _STRETCHES * _STRETCH_TRIES:
                starts = [0, *sorted(random.sample(range(len(visits)), _STRETCHES))]
                visits = [v for start in starts for v in visits[start : start + _STRETCH_TRIES]]
            found |= dict.fromkeys(visits, run)
        return found

    def tallies(self, rule: Rule) -> list[Tally]:
        """One for each reading that was needed, best first."""
        if rule not in self._tallies:
            views = self.runs[0].search.root.state.space.views
            self._tallies[rule] = tallies(rule, views, list(self.judged))
        return self._tallies[rule]

    def violations(self, rule: Rule) -> list[Visit]:
        return self.tallies(rule)[0].violations

    @cached_property
    def incoherent(self) -> list[Run]:
        return [run for run in self.probes if run.incoherence]

    @cached_property
    def switches(self) -> int:
        """How often it tried a second variable from one state."""
        choices = (visit for run in self.probes for visit in run.search.choices)
        return sum(bool(visit.earlier) and visit.picks_variable for visit in choices)

    def misfit(self) -> tuple[int, ...]:
        """Least for the likeliest reading.

        Counts of violations come last: a wrong reading makes up conflicts, beneath which no
        other violation is counted.
        """
        violations = [len(self.violations(rule)) for rule in self.rules]
        return (
            len(self.incoherent),
            len(self.violations(Rule.BACKTRACKING)),
            sum(map(bool, violations)),
            sum(bool(run.incoherence) for run in self.runs),
            sum(violations),
        )


def best_account(
    traces: Sequence[tuple[Attempt, list[Try]]], goal: Goal, rules: tuple[Rule, ...], seed: int
) -> Account:
    best: Account | None = None
    for account in _accounts(traces, goal, rules, seed):
        if best and len(account.incoherent) > len(best.incoherent):
            continue
        if best is None or (account.misfit(), account.switches) < (best.misfit(), best.switches):
            best = account
        if not any(best.misfit()) and not best.switches:
            break
    assert best
    return best


def _accounts(
    traces: Sequence[tuple[Attempt, list[Try]]], goal: Goal, rules: tuple[Rule, ...], seed: int
) -> Iterator[Account]:
    for transposed in (False, True):
        if transposed:
            if not _by_rows(traces):
                return
            traces = [(attempt, [(x, v) for v, x in tries]) for attempt, tries in traces]
        seen = []
        for nesting in Nesting:
            found = [levels(tries, attempt.events, nesting) for attempt, tries in traces]
            # A loop's stack never grows. Read by it, no try is beneath another or breaks a rule.
            flat = nesting is Nesting.STACK and not any(map(any, found))
            if found not in seen and not flat:
                seen.append(found)
                runs = [
                    Run(attempt, goal, zip(own, tries, strict=True))
                    for (attempt, tries), own in zip(traces, found, strict=True)
                ]
                yield Account(runs, rules, seed, transposed)


def _by_rows(traces: Sequence[tuple[Attempt, list[Try]]]) -> bool:
    """On a board, successive tries share their row more often than their column."""
    if not isinstance(traces[0][0].instance, BoardInstance):
        return False
    pairs = (pair for _, tries in traces for pair in pairwise(tries))
    return sum((a[1] == b[1]) - (a[0] == b[0]) for a, b in pairs) > 0
