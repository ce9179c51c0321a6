"""Reasons why a task's traces prove too little.

`verdicts.py` asks for them. After `unreadable_trace` or `depth_is_needed`, no try is trusted, even
one that seems to break a rule. After `no_whole_search`, a rule can be `violated` but not `used`.
`skips_only_when_timed` withholds only the speed points. None means that the reason does not apply.
"""

from collections.abc import Sequence
from itertools import takewhile

from judge.audit.evidence import MissingEvidence, Observation
from judge.audit.model.packed import Pruning
from judge.audit.rules.interpretation import PathInterpretation
from judge.audit.trace.names import read_tries, wrong_name
from judge.audit.trace.searches import TracedSearch
from judge.audit.trace.tree import Node
from judge.core.answers import Mistake
from judge.core.messages import Message
from judge.core.runs import Status
from judge.core.terms import Rule

_ENOUGH_BACKTRACKS = 5
_ENOUGH_LARGE_SEARCHES = 2
_ENOUGH_SKIPPED = 5


def unreadable_trace(probes: Sequence[Observation]) -> MissingEvidence | None:
    """There is no trace, or it names things that the instance does not have."""
    if any(observation.traced_elsewhere for observation in probes):
        return MissingEvidence(Message("audit.other_process"), Message("audit.other_process_hint"))
    for observation in probes:
        if hint := observation.instance.trace_hint(observation.events):
            event = observation.events[0]
            call = f"trace({event.variable!r}, {event.value!r})"
            message = Message("audit.misnamed", line=event.line, file=event.file, call=call)
            return MissingEvidence(message, hint)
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
    if not paths.given_up:
        return None
    message = paths.probes[0].instance.words.say("audit.gives_up")
    return MissingEvidence(message, Message("audit.gives_up_hint"))


def depth_is_needed(paths: PathInterpretation) -> MissingEvidence | None:
    """The violations on its paths may be made up by reading the trace without depths.

    A solver that turns to another variable after a dead end seems to go deeper, unless its call
    stack says otherwise. One that really skips a test does so before its first dead end too, or
    answers wrongly.
    """
    searches = paths.probes
    events = [event for search in searches for event in search.observation.events]
    if any(search.mistake for search in searches) or any(e.depth is not None for e in events):
        return None
    conflicts = set(paths.violations(Rule.BACKTRACKING))
    if conflicts:
        nodes = (n for each in searches for n in takewhile(_before_dead_end, each.tree.nodes))
        doubtful = conflicts.isdisjoint(nodes)
    else:
        # Values that it seems never to come back to are the sign of a path that is misread.
        inferences = {Rule.FORWARD_CHECKING, Rule.AC3}.intersection(paths.rules)
        doubtful = any(map(paths.violations, inferences)) and not paths.is_explained_by_arcs
    if not doubtful or _stack_shows_the_path(paths):
        return None
    hint = searches[0].instance.words.say("audit.depth_needed_hint")
    return MissingEvidence(Message("audit.depth_needed"), hint)


def _before_dead_end(node: Node) -> bool:
    before = node.before
    return not before.refuted() and not before.every_value_fails(node.state.variable, Pruning.ARCS)


def _stack_shows_the_path(paths: PathInterpretation) -> bool:
    """As in a plain recursion, the tries from one state are all made at one depth of the stack."""
    stacks: dict[Node | None, int] = {}
    for search in paths.probes:
        for node in search.tree.nodes:
            stack = search.observation.events[node.number].stack
            if stacks.setdefault(node.parent, stack) != stack:
                return False
    return len(set(stacks.values())) > 1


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
    if searches[0].instance.all_are_neighbors and not _backtracks_on_large_probes(searches):
        return MissingEvidence(
            Message("audit.straight_when_large"), words.say("audit.few_backtracks_hint")
        )
    return None


def _backtracks_on_large_probes(searches: Sequence[TracedSearch]) -> bool:
    """On boards, a formula or a table gives an answer for any size, and no heuristic does."""
    sizes = sorted({search.model.size for search in searches})
    large = [search for search in searches if search.model.size >= sizes[len(sizes) // 2]]
    # A run that never came to an answer was not led to one.
    searched = sum(bool(each.tree.backtracks()) or not each.observation.answer for each in large)
    return searched >= min(_ENOUGH_LARGE_SEARCHES, len(large))


def skips_only_when_timed(paths: PathInterpretation) -> bool:
    """It leaves out branches that it can know to be empty only from some other, silent search."""
    timed = [each for each in paths.searches if each.observation.timed and each.tree.nodes]
    nodes = [node for node, search in paths.judged.items() if search.observation.timed]
    if _unexplained([*nodes, *(search.tree.root for search in timed)]) < _ENOUGH_SKIPPED:
        return False
    # Backjumping and stronger inference skip branches too, but on the smaller probes as well.
    size = min(search.model.size for search in timed)
    small = [search for search in paths.probes if search.model.size < size] or paths.probes
    return not any(_unexplained([each.tree.root, *each.tree.choices]) for each in small)


def _unexplained(nodes: Sequence[Node]) -> int:
    """How many values were never tried, though no known pruning refutes them."""
    return sum(
        not state.refuted(state.model.strongest_pruning)
        for node in nodes
        if node.left
        for state in node.skipped()
    )
