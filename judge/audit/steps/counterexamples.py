"""Shows one state in which a step task's function was wrong: a sentence, a picture and a table."""

from collections.abc import Iterable
from dataclasses import replace

from judge.audit.findings import Counterexample, Table
from judge.audit.rules.readings import Reading
from judge.audit.steps.rules import (
    Inferred,
    Returned,
    misordered,
    not_removed,
    value_costs,
    variable_costs,
)
from judge.audit.steps.states import StepState
from judge.core.messages import NO_MESSAGE, Message
from judge.core.model import Solution
from judge.core.terms import Rule

_TABLE_ROWS = 6

Explanation = tuple[Message, Counterexample]


def show_violation(given: StepState, reading: Reading, returned: Returned) -> Explanation:
    if isinstance(returned, Inferred):
        assert returned.domains is not None
        if given.model.emptied(returned.domains):
            return _unreported(given, returned.domains)
        return _not_removed(given, reading, returned.domains)
    if isinstance(returned, tuple):
        return _worse_order(given, reading, returned)
    return _worse_variable(given, reading, returned)


def show_assigned(given: StepState, variable: int) -> Explanation:
    name = given.instance.variable_name(variable)
    return Message("steps.assigned", name=name), replace(_example(given), marked=(variable,))


def show_lost_solution(given: StepState, inferred: Inferred, solution: Solution) -> Explanation:
    model, instance, say = given.model, given.instance, given.instance.words.say
    example = replace(_after_try(given), solution=solution)
    if inferred.domains is None:
        return say("steps.no_dead_end", last=_last_try(given)), example
    lost = [v for v, x in enumerate(solution) if not inferred.domains & model.bit(v, x)]
    step = instance.try_name(lost[0], solution[lost[0]])
    needed = sum(model.bit(variable, solution[variable]) for variable in lost)
    table = _domain_table(given, inferred.domains, lost, say("steps.needed_column"), needed)
    message = say("steps.lost_value", last=_last_try(given), step=step)
    return message, replace(example, marked=tuple(lost[:_TABLE_ROWS]), table=table)


def _example(given: StepState) -> Counterexample:
    domains = tuple(tuple(given.values(variable)) for variable in range(given.model.size))
    reading = given.instance.words.say("steps.left_as_given")
    return Counterexample(given.instance, given.state.path(), domains=domains, reading=reading)


def _after_try(given: StepState) -> Counterexample:
    *path, step = given.state.path()
    return replace(_example(given), path=tuple(path), step=step)


def _last_try(given: StepState) -> Message:
    return given.instance.try_name(given.state.variable, given.state.value)


def _worse_variable(given: StepState, reading: Reading, own: int) -> Explanation:
    instance, say, rule = given.instance, given.instance.words.say, reading.rule
    costs = variable_costs(given, reading, own)
    ranked = sorted(costs, key=costs.__getitem__)
    best = ranked[0]
    listed = [each for each in ranked if each == own or each in ranked[: _TABLE_ROWS - 1]]
    figures = {each: abs(costs[each]) + (rule is Rule.FIXED_ORDER) for each in listed}
    counting = Message(f"counterexample.counting_{reading.counting.name.lower()}")
    message = say(
        f"counterexample.worse_{rule}",
        own=instance.variable_name(own),
        best=instance.variable_name(best),
        own_figure=figures[own],
        best_figure=figures[best],
        count=given.count(own),
        counting=counting,
    )
    table = Table(
        (
            say("counterexample.variable_column"),
            say(f"counterexample.column_{rule}", counting=counting),
        ),
        tuple((instance.variable_name(v), Message.verbatim(str(figures[v]))) for v in listed),
        listed.index(own),
        tuple(row for row, variable in enumerate(listed) if costs[variable] == costs[best]),
    )
    return message, replace(_example(given), chosen=own, marked=(best,), table=table)


def _worse_order(given: StepState, reading: Reading, order: tuple[int, ...]) -> Explanation:
    model, instance, say = given.model, given.instance, given.instance.words.say
    variable, costs = given.subject, value_costs(given, reading)
    own, best = misordered(order, costs) or order[:2]
    message = say(
        "steps.worse_order",
        name=instance.variable_name(variable),
        own=instance.value_name(own),
        best=instance.value_name(best),
        count=costs[own],
        best_figure=costs[best],
    )

    def losers(value: int) -> list[int]:
        lost = given.remaining & given.as_given.ruled_out_by(variable, value)
        return list(model.members(model.more_than(lost, 0) & given.state.unassigned))

    header = [say("steps.order_column"), say("counterexample.column_lcv")]
    rows = [[instance.value_name(x), Message.verbatim(str(costs[x]))] for x in order]
    # Where every variable is a neighbour, naming them would tell nothing.
    marked = () if instance.all_are_neighbors else tuple(losers(own))
    if not instance.all_are_neighbors:
        header.append(Message("counterexample.taken_from_column"))
        for row, value in zip(rows, order, strict=True):
            names = _listed(map(instance.variable_name, losers(value)))
            row.append(names or Message("counterexample.nobody"))
    table = Table(tuple(header), tuple(map(tuple, rows)), order.index(own), (order.index(best),))
    return message, replace(_example(given), step=(variable, own), marked=marked, table=table)


def _unreported(given: StepState, domains: int) -> Explanation:
    empty = next(given.model.members(given.model.emptied(domains)))
    name = given.instance.variable_name(empty)
    message = given.instance.words.say("steps.unreported", last=_last_try(given), name=name)
    table = _domain_table(given, domains, [empty])
    return message, replace(_after_try(given), marked=(empty,), table=table)


def _not_removed(given: StepState, reading: Reading, domains: int) -> Explanation:
    """It names values that can be seen to be wrong from the returned domains alone."""
    model, instance, say = given.model, given.instance, given.instance.words.say
    wrong, head = not_removed(given, reading, domains) & ~given.state.legal, None
    if not wrong:
        unsupported = ((domains & model.unsupported(domains, v), v) for v in range(model.size))
        wrong, head = next(pair for pair in unsupported if pair[0])
    holders = list(model.members(model.more_than(wrong, 0)))
    kept = holders[0], model.values(wrong, holders[0])[0]
    last, step = _last_try(given), instance.try_name(*kept)
    if head is None:
        others = [instance.try_name(*each) for each in given.state.first_opponents(*kept)]
        message = Message("steps.kept_clash", last=last, step=step, others=others)
    else:
        message = say(
            "steps.kept_unsupported", last=last, step=step, name=instance.variable_name(head)
        )
    listed = holders if head is None else [head, *holders]
    table = _domain_table(given, domains, listed, Message("steps.must_go_column"), wrong)
    return message, replace(_after_try(given), marked=tuple(holders[:_TABLE_ROWS]), table=table)


def _domain_table(
    given: StepState, domains: int, variables: list[int], title: Message = NO_MESSAGE, last: int = 0
) -> Table:
    """What these variables had before and after the call. With a `title`, what is in `last` too."""
    model, instance = given.model, given.instance
    columns = {
        Message("steps.given_column"): given.remaining,
        Message("steps.returned_column"): domains,
    } | ({title: last} if title else {})

    def cell(shown: int, variable: int) -> Message:
        names = _listed(map(instance.value_name, model.values(shown, variable)))
        return names or Message("steps.nothing")

    rows = (
        (instance.variable_name(variable), *(cell(shown, variable) for shown in columns.values()))
        for variable in variables[:_TABLE_ROWS]
    )
    return Table((instance.words.say("counterexample.variable_column"), *columns), tuple(rows))


def _listed(names: Iterable[Message]) -> Message:
    return Message("counterexample.list", names=list(names))
