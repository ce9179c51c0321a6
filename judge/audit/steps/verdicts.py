"""From what a step task's function returned to a verdict on its answers and on each rule."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from judge.audit.findings import Diagnosis, RuleFinding
from judge.audit.rules.readings import Reading
from judge.audit.steps import counterexamples
from judge.audit.steps.near_misses import NEAR_MISSES, InferenceMiss
from judge.audit.steps.returns import Reply, read_reply, returns_nothing
from judge.audit.steps.rules import (
    Inferred,
    Returned,
    breaks,
    is_chance,
    lost_solution,
    readings_of,
)
from judge.audit.steps.states import StepState
from judge.core.answers import MalformedAnswer
from judge.core.messages import NO_MESSAGE, Message, sentences
from judge.core.terms import Rule, RuleVerdict, Step

ENOUGH_CHANCES = 3


@dataclass(frozen=True)
class WrongReturn:
    """One that no search could work with, whatever its heuristics."""

    given: StepState
    message: Message
    hint: Message


@dataclass(frozen=True)
class StepFindings:
    rules: Mapping[Rule, RuleFinding]
    wrong: WrongReturn | None = None


def judge_replies(
    step: Step, rules: Sequence[Rule], replies: Sequence[Reply], entry: str, entry_file: str = ""
) -> StepFindings:
    """`replies` has one for every state. The entry and its file serve to reproduce a fault."""
    none_is_success = step is Step.INFER and returns_nothing(replies)
    returns: dict[StepState, Returned] = {}
    for reply in replies:
        try:
            returns[reply.given] = read_reply(step, reply, none_is_success=none_is_success)
        except MalformedAnswer as error:
            wrong = WrongReturn(reply.given, error.message, error.hint)
            return StepFindings(unchecked(rules), wrong)
    return _Judging(returns, entry, entry_file).findings(rules)


def unchecked(rules: Sequence[Rule]) -> dict[Rule, RuleFinding]:
    """The findings where a call failed. That is the student's fault, and needs no person."""
    return dict.fromkeys(rules, RuleFinding(RuleVerdict.UNPROVEN, 0, 0, Message("steps.unchecked")))


def reproduction(given: StepState, entry: str, entry_file: str) -> str:
    """Python that makes the same call on the student's machine."""
    lines, call = given.call_source(entry)
    if entry_file.endswith(".py"):
        lines = ["import runpy", f"{entry} = runpy.run_path({entry_file!r})[{entry!r}]", *lines]
    return "\n".join([*lines, f"print({call})"])


@dataclass(frozen=True)
class _Judging:
    returns: Mapping[StepState, Returned]
    entry: str
    entry_file: str

    def findings(self, rules: Sequence[Rule]) -> StepFindings:
        for given, returned in self.returns.items():
            say = given.instance.words.say
            if isinstance(returned, int) and returned not in given.unassigned:
                shown = counterexamples.show_assigned(given, returned)
                return self.all_broken(rules, given, shown, say("steps.assigned_hint"), None)
            if isinstance(returned, Inferred) and (solution := lost_solution(given, returned)):
                shown = counterexamples.show_lost_solution(given, returned, solution)
                diagnosis = self.diagnosis(rules[0], unsound=True)
                return self.all_broken(rules, given, shown, say("steps.lost_hint"), diagnosis)
        return StepFindings({rule: self.finding(rule) for rule in rules})

    def all_broken(
        self,
        rules: Sequence[Rule],
        given: StepState,
        shown: counterexamples.Explanation,
        hint: Message,
        diagnosis: Diagnosis | None,
    ) -> StepFindings:
        """No rule allows an assigned variable, or the loss of a solution."""
        message, example = shown
        example = replace(example, reproduce=reproduction(given, self.entry, self.entry_file))
        finding = RuleFinding(
            RuleVerdict.VIOLATED, len(self.returns), 0, message, hint, diagnosis, example
        )
        return StepFindings(dict.fromkeys(rules, finding), WrongReturn(given, message, hint))

    def finding(self, rule: Rule) -> RuleFinding:
        readings = readings_of(rule, self.returns) if self.returns else ()
        broken = {
            reading: [given for given, own in self.returns.items() if breaks(given, reading, own)]
            for reading in readings
        }
        if broken and all(broken.values()):
            return self.violation(rule, broken)
        chances = max((self.chances(each) for each in readings if not broken[each]), default=0)
        if chances < ENOUGH_CHANCES:
            message = Message("steps.few_chances", count=chances, rule=rule.label)
            return RuleFinding(RuleVerdict.UNPROVEN, chances, 0, message)
        return RuleFinding(RuleVerdict.USED, chances, 0, Message("steps.used", chances=chances))

    def chances(self, reading: Reading) -> int:
        return sum(is_chance(given, reading, own) for given, own in self.returns.items())

    def violation(self, rule: Rule, broken: Mapping[Reading, list[StepState]]) -> RuleFinding:
        best = min(broken, key=lambda reading: len(broken[reading]))
        # Clearest is a state that is wrong however one counts, shown with the commonest way.
        under_all = [each for each in broken[best] if all(each in b for b in broken.values())]
        reading = next(iter(broken))
        given = (under_all or broken[reading])[0]
        returned, say = self.returns[given], given.instance.words.say
        message, example = counterexamples.show_violation(given, reading, returned)
        note = NO_MESSAGE
        if len(broken) > 1:
            note = Message("steps.under_all_readings" if under_all else "steps.no_other_reading")
        example = replace(
            example,
            reading=sentences(example.reading, note),
            reproduce=reproduction(given, self.entry, self.entry_file),
        )
        return RuleFinding(
            RuleVerdict.VIOLATED,
            max(self.chances(best), len(broken[best])),
            len(broken[best]),
            message,
            say(
                "steps.unreported_hint"
                if message.code == "steps.unreported"
                else f"steps.hint_{rule}"
            ),
            self.diagnosis(rule),
            example,
        )

    def diagnosis(self, rule: Rule, *, unsound: bool = False) -> Diagnosis | None:
        readings = readings_of(rule, self.returns)
        explaining = (
            miss.name
            for miss in NEAR_MISSES
            if miss.name
            and rule in miss.rules
            and unsound == (isinstance(miss, InferenceMiss) and miss.unsound)
            and all(miss.explains(given, own) for given, own in self.returns.items())
            # One to which everything ties, as degree does on a board, would explain any answers.
            and any(miss.caught_under(given, readings) for given in self.returns)
        )
        name = next(explaining, "")
        if not name and rule is Rule.AC3 and not unsound and self.stops_early():
            name = "no_requeue"
        words = next(iter(self.returns)).instance.words
        return Diagnosis(name, words.say(f"steps.diagnosis_{name}")) if name else None

    def stops_early(self) -> bool:
        """It does all of forward checking, and at times more. How much depends on its order."""
        (forward,) = readings_of(Rule.FORWARD_CHECKING, self.returns)
        return not any(breaks(given, forward, own) for given, own in self.returns.items()) and any(
            isinstance(own, Inferred)
            and own.domains is not None
            and given.remaining & given.state.legal & ~own.domains
            for given, own in self.returns.items()
        )
