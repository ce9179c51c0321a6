"""Counts, for one rule under one reading, the chances that it had and the tries that broke it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from judge.audit.readings import ORDERING_RULES, Reading, chosen, costs, readings
from judge.audit.search import Visit
from judge.audit.space import State, View
from judge.core.terms import Rule

ENOUGH_CHANCES = 5


@dataclass
class Tally:
    reading: Reading
    chances: int = 0
    """Points at which a solver without the rule could have been caught."""
    violations: list[Visit] = field(default_factory=list)


def readings_of(rule: Rule, views: tuple[View, ...]) -> tuple[Reading, ...]:
    if rule in ORDERING_RULES:
        return readings(rule, views)
    return (Reading(rule, View.ARCS if rule is Rule.AC3 else View.LEGAL),)


def tallies(rule: Rule, views: tuple[View, ...], visits: Sequence[Visit]) -> list[Tally]:
    """Best first. Later readings are not worked out once one fits with chances enough."""
    found = []
    for reading in readings_of(rule, views):
        # So lenient a reading is only for a solver that is seen to look beyond forward checking.
        if reading.partly and all(
            v.prunes_within(View.LEGAL) for v in visits if v.state.consistent
        ):
            break
        found.append(count(reading, visits))
        if not found[-1].violations and found[-1].chances >= ENOUGH_CHANCES:
            break
    return sorted(found, key=lambda tally: (len(tally.violations), -tally.chances))


def count(reading: Reading, visits: Sequence[Visit], enough: int = 0) -> Tally:
    """Given `enough`, it may stop at that many violations."""
    tally = Tally(reading)
    rule = reading.rule
    for visit in visits:
        chances = 0
        if rule is Rule.BACKTRACKING:
            broken = visit.continued and visit.before.consistent and not visit.state.consistent
            space = visit.state.space
            if visit.before.consistent:
                chances = space.count(visit.before.legal, visit.state.variable) < space.width
        elif not visit.state.consistent:
            continue
        elif rule in ORDERING_RULES:
            options = costs(visit, reading)
            least = min(options.values(), default=0)
            broken = options.get(chosen(visit, rule), least) > least
            chances = max(options.values(), default=0) > least
        else:
            broken = visit.before.depth > 0 and visit.before.refuted(reading.view)
            passed = () if broken else _passed_over(visit)
            chances = sum(_calls_for(rule, state) for state in (visit.state, *passed))
        tally.chances += max(chances, broken)
        if broken:
            tally.violations.append(visit)
            if len(tally.violations) == enough:
                return tally
    if rule is Rule.MRV and (reading.partly or reading.view is not View.LEGAL):
        unexcused = _past_emptied(visits)
        tally.chances += len(unexcused)
        tally.violations += unexcused
    return tally


def _past_emptied(visits: Sequence[Visit]) -> list[Visit]:
    """The real choices made beside an emptied variable, if no choice shows any propagation.

    Refuted paths go unjudged for the sake of a solver whose propagation has failed. That must not
    excuse one that counts legal values and overlooks a count of none.
    """
    picks = [visit for visit in visits if visit.state.consistent and visit.picks_variable]
    found = [
        visit
        for visit in picks
        if visit.before.refuted(View.LEGAL)
        and visit.before.space.count(visit.before.legal, visit.state.variable) > 1
    ]
    if not found:
        return []
    alive = [visit for visit in picks if not visit.before.refuted()]
    return [] if count(Reading(Rule.MRV, View.LEGAL), alive).violations else found


def _passed_over(visit: Visit) -> Iterable[State]:
    """A solver that traces after inference shows its failures only by skipping them."""
    if not visit.left:
        return ()
    if visit.tried:
        return visit.skipped()
    return () if visit.state.refuted() else visit.blocked(View.ARCS)


def _calls_for(rule: Rule, state: State) -> bool:
    """A solver that looked less far ahead could have gone on from here."""
    if rule is Rule.AC3 and state.refuted(View.LEGAL):
        return False
    return state.refuted() and bool(state.open & state.space.more_than(state.legal, 0))
