"""A trace line that leaves out the first variable makes every later choice look wrong."""

from collections.abc import Sequence
from dataclasses import replace

from judge.audit.evidence import MissingEvidence
from judge.audit.rules.interpretation import PathInterpretation, Trace, best_interpretation
from judge.core.terms import Goal


def first_try_is_missing(
    traces: Sequence[Trace], paths: PathInterpretation
) -> MissingEvidence | None:
    """Each answer has one variable that was never traced, and with it first no rule is broken."""
    mended: list[Trace] = []
    for each, tries in traces:
        if each.timed or not each.complete or not each.answer or len(each.answer.solutions) != 1:
            continue
        named = {variable for variable, _ in tries}.union(each.model.givens)
        absent = [v for v in range(each.model.size) if v not in named]
        if len(absent) != 1 or not tries:
            return None
        first = each.events[0]._replace(depth=None, stack=0)
        whole = replace(each, events=[first, *each.events], places=(), domains=())
        mended.append((whole, [(absent[0], each.answer.solutions[0][absent[0]]), *tries]))
    if not mended or best_interpretation(mended, Goal.ONE, paths.rules, paths.seed).has_defects:
        return None
    say = mended[0][0].instance.words.say
    return MissingEvidence(say("audit.first_try_missing"), say("audit.place_the_line"))
