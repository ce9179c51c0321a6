"""Reasons why a set of traces, though it shows no violation, proves nothing."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from judge.audit.accounts import Account, best_account
from judge.audit.evidence import Attempt
from judge.audit.findings import Try
from judge.audit.search import Visit
from judge.audit.space import View
from judge.audit.tries import Gap, misnamed, read_tries
from judge.audit.words import Words, counted
from judge.core.terms import Rule
from judge.problems.answers import Mistake
from judge.sandbox.protocol import Status

_ENOUGH_RETREATS = 5
_RUN_FIRST = "Mend the failing cases first: the rules are judged on the same code."


def unreadable(probes: Sequence[Attempt]) -> Gap | None:
    """Why there is nothing to replay."""
    for attempt in probes:
        if read_tries(attempt) is None:
            return misnamed(attempt)
    if any(attempt.events for attempt in probes):
        return None
    if all(attempt.status.failed for attempt in probes):
        return Gap("Your solver did not finish any of the judge's probes.", _RUN_FIRST)
    words = Words.of(probes[0].instance)
    return Gap(
        "Your solver never calls `trace`, and the judge could not follow its search without it.",
        f"Add `{words.trace_line}` where the search tries a {words.value}. In Python, put "
        "`from judge_trace import trace` at the top.",
    )


def gives_up(account: Account) -> Gap | None:
    if not any(run.surrender for run in account.probes):
        return None
    message = "Your search gives up where a {solution} exists, so it proves no rule."
    return Gap(Words.of(account.probes[0].instance).fill(message), "Mend the backtracking first.")


def lacks_depth(account: Account) -> Gap | None:
    """Why the conflicts on its paths may be made up by the replay.

    With nothing but names to go by, a loop that turns to another tied variable seems to go deeper.
    A search that really skips a test does so before its first dead end too, or answers wrongly.
    """
    runs, conflicts = account.probes, set(account.violations(Rule.BACKTRACKING))
    if not conflicts or any(run.mistake for run in runs):
        return None
    events = [event for run in runs for event in run.attempt.events]
    if any(event.depth is not None for event in events) or len({e.stack for e in events}) > 1:
        return None
    for run in runs:
        if any(visit in conflicts for visit in takewhile(_before_dead_end, run.search.visits)):
            return None
    words = Words.of(runs[0].instance)
    return Gap(
        words.fill("After a dead end, your trace does not show at which level the search goes on."),
        words.fill(
            "If a loop tries another {variable} at the same level, pass that level to `trace`: "
            "`depth=len(assignment)` in Python."
        ),
    )


def _before_dead_end(visit: Visit) -> bool:
    return not visit.before.refuted() and not visit.before.blocks(visit.state.variable, View.ARCS)


def unconvincing(account: Account) -> Gap | None:
    """Why a coherent trace does not show a whole search at work."""
    runs = account.probes
    words = Words.of(runs[0].instance)
    if gap := gives_up(account):
        return gap
    for run in runs:
        if run.attempt.marking and run.mistake is Mistake.CONFLICT:
            message = f"Your answer on a probe was wrong: {run.attempt.marking.message}"
            return Gap(message, run.attempt.marking.hint)
    if crashed := [run for run in runs if run.attempt.status is Status.RUNTIME_ERROR]:
        smallest = crashed[0].instance
        call = ", ".join(map(repr, smallest.arguments()))
        message = f"Your solver crashed on {len(crashed)} of the judge's {len(runs)} probes."
        return Gap(message, f"Call it with these arguments, and mend the error: `{call}`")
    retreats = sum(run.search.retreats() for run in runs)
    if retreats < _ENOUGH_RETREATS:
        return Gap(
            f"Your trace goes back from a dead end {counted(retreats, 'time')} on "
            f"{counted(len(runs), 'probe')}. A straight line to an answer does not show a search.",
            words.fill("Call `{trace_line}` inside the search, for the tries that fail too."),
        )
    if not any(run.search.reached for run in runs):
        message = words.fill("Your trace never comes to a {solution} on any probe.")
        return Gap(message, _RUN_FIRST)
    return None


def without_side_lines(
    traces: Sequence[tuple[Attempt, list[Try]]], account: Account
) -> tuple[Account, Gap] | None:
    """The account without the trace lines that never begin a search, if that one is coherent.

    Such a line is likely to stand inside propagation, or where values are scored or undone.
    """
    sites = {(e.file, e.line) for attempt, _ in traces for e in attempt.events}
    main = {(a.events[0].file, a.events[0].line) for a, _ in traces if a.events}
    if sites == main or any(attempt.watched for attempt, _ in traces):
        return None
    kept = []
    for attempt, tries in traces:
        numbers = [i for i, e in enumerate(attempt.events) if (e.file, e.line) in main]
        events = [attempt.events[i] for i in numbers]
        kept.append((replace(attempt, events=events), [tries[i] for i in numbers]))
    other = best_account(kept, account.runs[0].goal, account.rules, account.seed)
    if other.incoherent:
        return None
    file, line = min(sites - main)
    return other, Gap(
        f"The `trace` call on line {line} of {file} reports values that are not choices of the "
        "search. It seems to stand inside the propagation.",
        "Remove that call. Trace only where the search tries a value: what propagation sets or "
        "removes must not be traced.",
    )
