"""From a task's attempts to a verdict on each of its rules."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from judge.audit.accounts import best_account
from judge.audit.counterexamples import reproduction, show_surrender, show_violation
from judge.audit.diagnosis import diagnose
from judge.audit.evidence import Attempt
from judge.audit.findings import Advice, Findings, Replay, RuleFinding
from judge.audit.gaps import gives_up, lacks_depth, unconvincing, unreadable, without_side_lines
from judge.audit.readings import Reading
from judge.audit.replay import replay_of, telling_run
from judge.audit.rules import ENOUGH_CHANCES, count, readings_of
from judge.audit.runs import Run
from judge.audit.search import Visit
from judge.audit.space import View
from judge.audit.tries import Gap, read_tries, without_overruns
from judge.audit.words import Words, counted
from judge.core.terms import Rule, RuleVerdict
from judge.problems.model import Task

_HINTS = {
    Rule.BACKTRACKING: "Test each {value} against what is assigned before you go deeper.",
    Rule.FIXED_ORDER: "Always take the first unassigned {variable} in the order given.",
    Rule.MRV: "At every step, count the {value}s that each unassigned {variable} can still take, "
    "and choose one with the fewest.",
    Rule.DEGREE: "Among the {variable}s with equally many {value}s left, choose one with the "
    "most unassigned neighbours.",
    Rule.LCV: "For each {value}, count what it would remove from the current domains of the "
    "unassigned neighbours. Try the lowest count first.",
    Rule.FORWARD_CHECKING: "After each assignment, prune the domains of the unassigned "
    "neighbours, and backtrack at once if one is empty.",
    Rule.AC3: "After each assignment, revise arcs until none changes: when a domain shrinks, "
    "queue the arcs into it again. Backtrack if one is empty. Do not trace the values that "
    "propagation itself sets.",
}
_RETRY_HINT = (
    "When a branch fails, undo everything that it changed, pruned domains too, and try the next "
    "{value}. Give up only when every {value} has failed."
)
_MORE_CHANCES = "Call `{trace_line}` for every {value} that the search tries, before inference."


def audit(task: Task, attempts: Sequence[Attempt], seed: int, entry_file: str = "") -> Findings:
    """`entry_file` defines the task's function; it is only for the reproduction."""
    attempts = [without_overruns(attempt) for attempt in attempts]
    probes = [attempt for attempt in attempts if not attempt.timed]
    if not probes:
        gap = Gap("Your solver could not be run on the judge's probes.", "")
        return Findings({rule: _unproven(gap) for rule in task.requires}, gap.message)
    return _Audit(task, attempts, seed, entry_file, unreadable(probes)).findings()


class _Audit:
    def __init__(
        self, task: Task, attempts: Sequence[Attempt], seed: int, entry_file: str, gap: Gap | None
    ) -> None:
        self.task = task
        self.entry_file = entry_file
        self.view = View.ARCS if Rule.AC3 in task.requires else View.LEGAL
        self.rules = tuple(dict.fromkeys([*task.requires, Rule.BACKTRACKING]))
        read = [(attempt, None if gap else read_tries(attempt)) for attempt in attempts]
        traces = [(a, tries) if tries else (replace(a, events=()), []) for a, tries in read]
        self.account = best_account(traces, task.goal, self.rules, seed)
        self.words = Words.of(attempts[0].instance)
        incoherent = self.account.incoherent
        self.gap = gap
        """Why no try can be trusted."""
        if incoherent and not gap:
            # A search that loses solutions leaves good branches, however well it is traced.
            self.gap = gives_up(self.account) or incoherent[0].incoherence
        self.gap = self.gap or lacks_depth(self.account)
        faulty = not gap and any(self.account.misfit()[:3])
        self.side_lines = without_side_lines(traces, self.account) if faulty else None
        if self.gap and self.side_lines:
            self.gap = self.side_lines[1]
        self.lack = self.gap or unconvincing(self.account)
        """Why nothing can be `used`."""
        self.shown: list[tuple[Run, int]] = []

    def findings(self) -> Findings:
        found = {rule: self.finding(rule) for rule in self.rules}
        rules = {rule: found[rule] for rule in self.task.requires}
        return Findings(rules, self.doubt(found), self.replay(rules), tuple(self.advice()))

    def finding(self, rule: Rule) -> RuleFinding:
        account = self.account
        if rule is Rule.BACKTRACKING and any(run.surrender for run in account.probes):
            return self.surrender()
        if self.gap:
            return _unproven(self.gap)
        tally = account.tallies(rule)[0]
        if tally.violations:
            if self.side_lines and not self.side_lines[0].violations(rule):
                return _unproven(self.side_lines[1], tally.chances)
            return self.violation(rule)
        if self.lack:
            return _unproven(self.lack, tally.chances)
        chances = counted(tally.chances, "step")
        if tally.chances < ENOUGH_CHANCES:
            message = f"Your traces show only {chances} at which {rule.label} makes a difference."
            return _unproven(Gap(message, self.words.fill(_MORE_CHANCES)), tally.chances)
        message = f"Kept at all {chances} where a solver without it could have been caught."
        return RuleFinding(RuleVerdict.USED, tally.chances, 0, message)

    def violation(self, rule: Rule) -> RuleFinding:
        account = self.account
        tallies = account.tallies(rule)
        # Best is a try that breaks the rule however it is read.
        beyond_dispute = set.intersection(*(set(tally.violations) for tally in tallies))
        candidates = [visit for visit in tallies[0].violations if visit in beyond_dispute]
        visit = min(candidates or tallies[0].violations, key=self.size)
        run = account.judged[visit]
        reading = self.plainest(rule) if candidates else tallies[0].reading
        shown = show_violation(run, visit, reading)
        note = ""
        if len(tallies) > 1:
            note = " This try breaks the rule under every other accepted reading too."
            note = note if candidates else " No other accepted reading fits all your tries."
        example = replace(
            shown.example,
            reading=shown.example.reading + note,
            reproduce=reproduction(run, visit.number, self.task.entry, self.entry_file),
        )
        if not run.attempt.timed and rule in self.task.requires:
            self.shown.append((run, visit.number))
        return RuleFinding(
            RuleVerdict.VIOLATED,
            tallies[0].chances,
            len(tallies[0].violations),
            shown.message,
            self.words.fill(_HINTS[rule]),
            None if run.attempt.timed else diagnose(rule, account.probes),
            example,
        )

    def surrender(self) -> RuleFinding:
        given_up = [(run, run.surrender) for run in self.account.probes if run.surrender]
        run, surrender = min(given_up, key=lambda pair: len(pair[0].instance.variables))
        shown = show_surrender(run, surrender)
        code = reproduction(run, None, self.task.entry, self.entry_file)
        self.shown.append((run, 0))
        return RuleFinding(
            RuleVerdict.VIOLATED,
            len(self.account.probes),
            len(given_up),
            shown.message,
            self.words.fill(_RETRY_HINT),
            diagnose(Rule.BACKTRACKING, self.account.probes),
            replace(shown.example, reproduce=code),
        )

    def size(self, visit: Visit) -> tuple[bool, int, int]:
        return self.account.judged[visit].attempt.timed, visit.state.space.size, visit.state.depth

    def plainest(self, rule: Rule) -> Reading:
        """The reading on the domains that this task's solvers keep."""
        known = readings_of(rule, self.account.runs[0].search.root.state.space.views)
        return next((reading for reading in known if reading.view is self.view), known[0])

    def doubt(self, found: dict[Rule, RuleFinding]) -> str:
        if found[Rule.BACKTRACKING].verdict is not RuleVerdict.USED:
            return "Speed counts only once the trace shows a backtracking search."
        account = self.account
        for run in account.runs:
            if run.attempt.timed and run.incoherence:
                return "Your timed runs do not show the search that the probes did."
        on_probes = [visit for visit, run in account.judged.items() if not run.attempt.timed]
        for rule, finding in found.items():
            if finding.verdict is RuleVerdict.VIOLATED and not all(
                count(tally.reading, on_probes).violations for tally in account.tallies(rule)
            ):
                return f"Your timed runs break {rule.label}, which your other runs keep."
        return ""

    def replay(self, rules: dict[Rule, RuleFinding]) -> Replay | None:
        run, through = self.shown[0] if self.shown else (telling_run(self.account.probes), 0)
        if run is None or not run.search.visits:
            return None
        broken = {}
        for rule, finding in rules.items():
            if finding.verdict is RuleVerdict.VIOLATED and not self.gap:
                broken[rule] = set(self.account.violations(rule))
        return replay_of(run, self.view, broken, through)

    def advice(self) -> Iterator[Advice]:
        account = self.account
        if self.gap:
            return
        if account.switches:
            visit, run = next(
                (visit, run)
                for visit, run in account.judged.items()
                if visit.earlier and visit.picks_variable and visit.state.consistent
            )
            event = run.attempt.events[visit.number]
            message = (
                "When every {value} of a {variable} has failed, your search tries another tied "
                "{variable} at the same level. That is wasteful, not wrong: it repeats the same "
                "failure in every order."
            )
            hint = "Choose one {variable} at each level. If none of its {value}s works, go back."
            fill = self.words.fill
            yield Advice("tied_loop", fill(message), fill(hint), event.file, event.line)
        if account.transposed and not account.runs[0].attempt.watched:
            yield Advice(
                "transposed",
                "Your trace reads as a search by rows, so it was judged on the transposed board.",
                "If you search by columns, the arguments are swapped: write `trace(column, row)`.",
            )


def _unproven(gap: Gap, chances: int = 0) -> RuleFinding:
    return RuleFinding(RuleVerdict.UNPROVEN, chances, 0, gap.message, gap.hint)
