"""From a task's observations to a verdict on each of its rules.

A rule is `violated` if a try breaks it under the reading that fits the solver best, and no right
solver could have made that try. It is `used` if none breaks it, the solver had enough chances to,
and the traces show a whole search. All else is `unproven`.
"""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from judge.audit.evidence import MissingEvidence, Observation
from judge.audit.explain.counterexamples import show_giving_up, show_lost_value, show_violation
from judge.audit.explain.diagnosis import diagnose, is_another_order
from judge.audit.explain.replay import most_telling, replay_of
from judge.audit.explain.reproduction import reproduction
from judge.audit.findings import Advice, Diagnosis, Findings, Replay, RuleFinding
from judge.audit.model.packed import Pruning
from judge.audit.rules import missing_evidence
from judge.audit.rules.accusation import (
    no_inference_explains,
    prunes_no_more_than_arcs,
    units_could_explain,
)
from judge.audit.rules.counting import ENOUGH_CHANCES, count, readings_of
from judge.audit.rules.extra_tries import without_extra_tries
from judge.audit.rules.interpretation import best_interpretation
from judge.audit.rules.later_values import untested_later_values
from judge.audit.rules.missing_first_try import first_try_is_missing
from judge.audit.rules.readings import ORDERING_RULES, Reading
from judge.audit.rules.unseen_tries import lets_dead_ends_through
from judge.audit.trace.names import read_tries, restates_givens, without_idle_tries
from judge.audit.trace.own_domains import OwnDomains, lost_value
from judge.audit.trace.searches import TracedSearch
from judge.audit.trace.tree import Node
from judge.core.messages import NO_MESSAGE, Message, sentences
from judge.core.terms import Goal, Rule, RuleVerdict

_MANY_TIMED_TRIES = 50_000
_ONE_AT_A_TIME = threading.Lock()
"""In Python 3.11 a cached property has one lock for all objects, so two audits could deadlock."""


@dataclass(frozen=True)
class Requirements:
    """What a task asks of a search."""

    goal: Goal
    rules: tuple[Rule, ...]
    entry: str = "solve"
    entry_file: str = ""
    """The function, and the file that defines it. They serve only to reproduce a violation."""


def audit(required: Requirements, observations: Sequence[Observation], seed: int) -> Findings:
    if all(observation.timed for observation in observations):
        missing = MissingEvidence(Message("audit.not_run"))
        return Findings({rule: _unproven(missing) for rule in required.rules}, missing.message)
    with _ONE_AT_A_TIME:
        # A search that tests nothing makes huge timed traces, and can earn no speed points by them.
        if sum(len(each.events) for each in observations if each.timed) > _MANY_TIMED_TRIES:
            on_probes = _best_audit(required, [o for o in observations if not o.timed], seed)
            if on_probes.paths.breaks(Rule.BACKTRACKING):
                findings = on_probes.findings()
                if findings.speed_withheld:
                    return findings
        return _best_audit(required, observations, seed).findings()


def _best_audit(required: Requirements, observations: Sequence[Observation], seed: int) -> "_Audit":
    best = _Audit(required, observations, seed)
    if best.paths.has_defects and any(map(restates_givens, observations)):
        as_variables = [replace(each, givens_are_variables=True) for each in observations]
        other = _Audit(required, as_variables, seed)
        best = other if other.paths.compare(best.paths) < 0 else best
    return best


class _Audit:
    def __init__(
        self, required: Requirements, observations: Sequence[Observation], seed: int
    ) -> None:
        observations = list(map(without_idle_tries, observations))
        self.required = required
        self.words = observations[0].instance.words
        self.pruning = Pruning.ARCS if Rule.AC3 in required.rules else Pruning.LEGAL
        """What the task's solvers are expected to keep, and so what a report shows."""
        self.rules = tuple(dict.fromkeys([*required.rules, Rule.BACKTRACKING]))
        unreadable = missing_evidence.unreadable_trace([o for o in observations if not o.timed])
        read = [(each, None if unreadable else read_tries(each)) for each in observations]
        traces = [(o, tries) if tries else (replace(o, events=()), []) for o, tries in read]
        self.paths = paths = best_interpretation(traces, required.goal, self.rules, seed)

        self.why_no_verdict = unreadable
        """Why no try can be trusted, so that nothing is `violated` either."""
        if paths.mismatched and not unreadable:
            # A search that loses solutions leaves good branches, however well it is traced.
            self.why_no_verdict = missing_evidence.gives_up(paths) or paths.mismatched[0].mismatch
        self.why_no_verdict = self.why_no_verdict or missing_evidence.depth_is_needed(paths)

        if not self.why_no_verdict and required.goal is Goal.ONE and paths.breaks_a_rule:
            self.why_no_verdict = first_try_is_missing(traces, paths)

        self.only_choices = None
        """The same traces without the tries that seem to be steps of propagation."""
        if not unreadable and (paths.mismatched or paths.breaks_a_rule):
            self.only_choices = without_extra_tries(traces, paths)
        if self.why_no_verdict and self.only_choices:
            self.why_no_verdict = self.only_choices.why
        self.why_not_used = self.why_no_verdict or missing_evidence.no_whole_search(paths)
        self.diagnoses: dict[Rule, Diagnosis | None] = {}
        self.shown: list[tuple[TracedSearch, int]] = []
        """The search and the try of each counterexample. The replay goes up to the first."""

    def findings(self) -> Findings:
        found = {rule: self.finding(rule) for rule in self.rules}
        rules = {rule: found[rule] for rule in self.required.rules}
        return Findings(rules, self.speed_withheld(found), self.replay(rules), tuple(self.advice()))

    def finding(self, rule: Rule) -> RuleFinding:
        if rule is Rule.BACKTRACKING and self.paths.given_up:
            return self.giving_up()
        if self.why_no_verdict:
            return _unproven(self.why_no_verdict)
        best = self.paths.best_count(rule)
        if best.violations:
            excuse = self.excuse(rule)
            return _unproven(excuse, best.chances) if excuse else self.violation(rule)
        infers = rule in (Rule.FORWARD_CHECKING, Rule.AC3)
        if infers and self.paths.own_domains is OwnDomains.UNPRUNED:
            message = self.words.say("audit.unpruned_domains", rule=rule.label)
            hint = self.words.say("audit.unpruned_domains_hint")
            return _unproven(MissingEvidence(message, hint), best.chances)
        if self.why_not_used:
            return _unproven(self.why_not_used, best.chances)
        if best.chances < ENOUGH_CHANCES:
            message = Message("audit.few_chances", count=best.chances, rule=rule.label)
            hint = self.words.say("audit.few_chances_hint")
            return _unproven(MissingEvidence(message, hint), best.chances)
        if self.fits_a_near_miss_better(rule):
            return _unproven(self.unknown_inference(rule), best.chances)
        untested = untested_later_values(best.reading, self.paths.probes)
        # A search that drops failed values and then switches variable skips values for that reason.
        if best.reading == Reading(Rule.AC3, Pruning.ARCS) and not self.paths.switches:
            untested = lets_dead_ends_through(self.paths.probes)
        if untested:
            return _unproven(untested, best.chances)
        message = Message("audit.used", chances=best.chances)
        return RuleFinding(RuleVerdict.USED, best.chances, 0, message)

    def excuse(self, rule: Rule) -> MissingEvidence | None:
        """How a right solver could have made these tries, though they seem to break the rule."""
        paths = self.paths
        if rule in paths.searches[0].observation.doubted:
            message = Message("audit.watching_unsure", rule=rule.label)
            return MissingEvidence(message, self.words.say("audit.no_trace_hint"))
        if self.only_choices and not self.only_choices.paths.breaks(rule):
            return self.only_choices.why
        if (
            rule not in ORDERING_RULES
            or (prunes_no_more_than_arcs(paths) and not units_could_explain(paths, rule))
            or paths.own_domains in (OwnDomains.SOUND, OwnDomains.UNPRUNED)
            or is_another_order(self.diagnosis(rule))
            or no_inference_explains(paths, rule)
        ):
            return None
        return self.unknown_inference(rule)

    def fits_a_near_miss_better(self, rule: Rule) -> bool:
        """Only the most lenient reading of LCV fits, while a near miss explains every try."""
        if rule is not Rule.LCV or not self.paths.best_count(rule).reading.in_between:
            return False
        exact = (each for each in self.paths.counts(rule) if not each.reading.in_between)
        return all(each.violations for each in exact) and self.diagnosis(rule) is not None

    def unknown_inference(self, rule: Rule) -> MissingEvidence:
        hint = self.words.say("audit.unknown_inference_hint", call=self.words["trace_line"][:-1])
        if self.paths.own_domains is OwnDomains.UNSOUND:
            hint = self.words.say("audit.unknown_inference_unsound_hint")
        return MissingEvidence(Message("audit.unknown_inference", rule=rule.label), hint)

    def diagnosis(self, rule: Rule) -> Diagnosis | None:
        if rule not in self.diagnoses:
            paths = self.paths
            further = (each for each in paths.further_prunings() if each is not Pruning.OWN)
            prunings = [*paths.features.prunings, *further]
            if all(each.reading.pruning is Pruning.LEGAL for each in paths.counts(rule)):
                prunings = [Pruning.LEGAL]
            self.diagnoses[rule] = diagnose(rule, paths.probes, prunings)
        return self.diagnoses[rule]

    def violation(self, rule: Rule) -> RuleFinding:
        paths = self.paths
        counts = paths.counts(rule)
        # Best is a try that breaks the rule however it is read.
        under_all = set.intersection(*(set(each.violations) for each in counts))
        candidates = [node for node in counts[0].violations if node in under_all]
        node = min(candidates or counts[0].violations, key=self.size)
        search = paths.judged[node]
        is_common = counts[0].reading in readings_of(rule, paths.features)
        reading = self.plainest_reading(rule) if candidates and is_common else counts[0].reading
        message, example = show_violation(search, node, reading)
        note = NO_MESSAGE
        if len(counts) > 1:
            note = Message("audit.under_all_readings" if candidates else "audit.no_other_reading")
        example = replace(
            example,
            reading=sentences(example.reading, note),
            reproduce=self.reproduction(search, node.number),
        )
        if not search.observation.timed and rule in self.required.rules:
            self.shown.append((search, node.number))
        return RuleFinding(
            RuleVerdict.VIOLATED,
            counts[0].chances,
            len(counts[0].violations),
            message,
            self.words.say(f"audit.hint_{rule}"),
            None if search.observation.timed else self.diagnosis(rule),
            example,
        )

    def giving_up(self) -> RuleFinding:
        probes, given_up = self.paths.probes, self.paths.given_up
        shows_domains = self.paths.own_domains is OwnDomains.UNSOUND
        losses = {search: lost_value(search) if shows_domains else None for search, _ in given_up}
        search, gave_up = min(given_up, key=lambda pair: (not losses[pair[0]], pair[0].model.size))
        message, example = show_giving_up(search, gave_up)
        if lost := losses[search]:
            message = sentences(message, show_lost_value(search, lost))
        self.shown.append((search, 0))
        reached = gave_up.branch is not None and not gave_up.branch.state.unassigned
        return RuleFinding(
            RuleVerdict.VIOLATED,
            len(probes),
            len(given_up),
            message,
            self.words.say("audit.not_returned_hint" if reached else "audit.retry_hint"),
            None if reached else self.diagnosis(Rule.BACKTRACKING),
            replace(example, reproduce=self.reproduction(search, None)),
        )

    def reproduction(self, search: TracedSearch, number: int | None) -> str:
        required = self.required
        return reproduction(search.observation, number, required.entry, required.entry_file)

    def size(self, node: Node) -> tuple[bool, int, int]:
        """Sort key: the counterexample that is easiest to read comes first."""
        return self.paths.judged[node].observation.timed, node.state.model.size, node.state.depth

    def plainest_reading(self, rule: Rule) -> Reading:
        known = readings_of(rule, self.paths.features)
        return next((reading for reading in known if reading.pruning is self.pruning), known[0])

    def speed_withheld(self, found: dict[Rule, RuleFinding]) -> Message:
        if found[Rule.BACKTRACKING].verdict is not RuleVerdict.USED:
            return Message("audit.speed_needs_search")
        paths = self.paths
        if any(search.observation.timed and search.mismatch for search in paths.searches):
            return Message("audit.timed_search_differs")
        if missing_evidence.skips_only_when_timed(paths):
            return Message("audit.timed_search_differs")
        on_probes = [node for node, each in paths.judged.items() if not each.observation.timed]
        for rule, finding in found.items():
            if finding.verdict is RuleVerdict.VIOLATED and not all(
                count(each.reading, on_probes, 1).violations for each in paths.counts(rule)
            ):
                return Message("audit.timed_runs_break_rule", rule=rule.label)
        return NO_MESSAGE

    def replay(self, rules: dict[Rule, RuleFinding]) -> Replay | None:
        search, through = self.shown[0] if self.shown else (most_telling(self.paths.probes), 0)
        if search is None or not search.tree.nodes:
            return None
        broken = {
            rule: set(self.paths.violations(rule))
            for rule, finding in rules.items()
            if finding.verdict is RuleVerdict.VIOLATED and not self.why_no_verdict
        }
        return replay_of(search, self.pruning, broken, through)

    def advice(self) -> Iterator[Advice]:
        paths, say = self.paths, self.words.say
        if self.why_no_verdict:
            return
        if paths.switches and paths.is_explained_by_arcs:
            event = next(
                search.observation.events[node.number]
                for node, search in paths.judged.items()
                if node.earlier and node.picks_variable and node.state.consistent
            )
            message, hint = say("audit.tied_loop"), say("audit.tied_loop_hint")
            yield Advice("tied_loop", message, hint, event.file, event.line)
        if paths.transposed and not paths.searches[0].observation.watched:
            yield Advice("transposed", say("audit.transposed"), say("audit.transposed_hint"))


def _unproven(missing: MissingEvidence, chances: int = 0) -> RuleFinding:
    return RuleFinding(RuleVerdict.UNPROVEN, chances, 0, missing.message, missing.hint)
