"""Reasons why a task's traces, though they show no violation, prove nothing."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from judge.audit.evidence import MissingEvidence, Observation
from judge.audit.model.packed import Pruning
from judge.audit.rules.interpretation import PathInterpretation, Trace, best_interpretation
from judge.audit.trace.names import read_tries, wrong_name
from judge.audit.trace.tree import Node
from judge.core.answers import Mistake
from judge.core.messages import Message
from judge.core.runs import Status
from judge.core.terms import Rule

_ENOUGH_BACKTRACKS = 5


def unreadable_trace(probes: Sequence[Observation]) -> MissingEvidence | None:
    """There is no trace, or it names things that the instance does not have."""
    for observation in probes:
        if read_tries(observation) is None:
            return wrong_name(observation)
    if any(observation.events for observation in probes):
        return None
    if all(observation.status.failed for observation in probes):
        return MissingEvidence(Message("audit.none_finished"), Message("audit.mend_cases_first"))
    words = probes[0].instance.words
    return MissingEvidence(Message("audit.no_trace"), words.say("audit.no_trace_hint"))


def gives_up(paths: PathInterpretation) -> MissingEvidence | None:
    if not any(search.gave_up for search in paths.probes):
        return None
    message = paths.probes[0].instance.words.say("audit.gives_up")
    return MissingEvidence(message, Message("audit.gives_up_hint"))


def depth_is_needed(paths: PathInterpretation) -> MissingEvidence | None:
    """The conflicts on its paths may be made up by reading the trace without depths.

    With nothing but names to go by, a loop that turns to another tied variable seems to go deeper.
    A search that really skips a test does so before its first dead end too, or answers wrongly.
    """
    searches, conflicts = paths.probes, set(paths.violations(Rule.BACKTRACKING))
    if not conflicts or any(search.mistake for search in searches):
        return None
    events = [event for search in searches for event in search.observation.events]
    if any(event.depth is not None for event in events) or len({e.stack for e in events}) > 1:
        return None
    for search in searches:
        if any(node in conflicts for node in takewhile(_before_dead_end, search.tree.nodes)):
            return None
    hint = searches[0].instance.words.say("audit.depth_needed_hint")
    return MissingEvidence(Message("audit.depth_needed"), hint)


def _before_dead_end(node: Node) -> bool:
    before = node.before
    return not before.refuted() and not before.every_value_fails(node.state.variable, Pruning.ARCS)


def no_whole_search(paths: PathInterpretation) -> MissingEvidence | None:
    """The traces fit the answers, but do not show a search that both backtracks and succeeds."""
    searches = paths.probes
    words = searches[0].instance.words
    if missing := gives_up(paths):
        return missing
    for search in searches:
        if (answer := search.observation.answer) and answer.mistake is Mistake.CONFLICT:
            return MissingEvidence(Message("audit.wrong_on_probe", why=answer.message), answer.hint)
    if crashed := [s for s in searches if s.observation.status is Status.RUNTIME_ERROR]:
        arguments = ", ".join(map(repr, crashed[0].instance.arguments()))
        return MissingEvidence(
            Message("audit.crashed", crashed=len(crashed), probes=len(searches)),
            Message("audit.crashed_hint", arguments=arguments),
        )
    backtracks = sum(search.tree.backtracks() for search in searches)
    if backtracks < _ENOUGH_BACKTRACKS:
        message = Message("audit.few_backtracks", count=backtracks, probes=len(searches))
        return MissingEvidence(message, words.say("audit.few_backtracks_hint"))
    if not any(search.tree.reached for search in searches):
        return MissingEvidence(words.say("audit.never_solved"), Message("audit.mend_cases_first"))
    return None


def without_extra_lines(
    traces: Sequence[Trace], paths: PathInterpretation
) -> tuple[PathInterpretation, MissingEvidence] | None:
    """The traces without the trace lines that never begin a search, if then they fit the answers.

    Such a line is likely to stand inside propagation, or where values are scored or undone.
    """
    lines = {(e.file, e.line) for each, _ in traces for e in each.events}
    main = {(each.events[0].file, each.events[0].line) for each, _ in traces if each.events}
    if lines == main or any(each.watched for each, _ in traces):
        return None
    kept = []
    for observation, tries in traces:
        numbers = [i for i, e in enumerate(observation.events) if (e.file, e.line) in main]
        events = [observation.events[i] for i in numbers]
        kept.append((replace(observation, events=events), [tries[i] for i in numbers]))
    other = best_interpretation(kept, paths.searches[0].goal, paths.rules, paths.seed)
    if other.mismatched:
        return None
    file, line = min(lines - main)
    message = Message("audit.extra_line", file=file, line=line)
    return other, MissingEvidence(message, Message("audit.extra_line_hint"))
