"""Shows a violation so that a person can check it by eye: a sentence, a state and a table."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import reduce
from operator import and_

from judge.audit.findings import Counterexample, Table
from judge.audit.model.packed import PackedModel, Pruning
from judge.audit.model.state import State
from judge.audit.rules.readings import Counting, Per, Reading, chosen, costs
from judge.audit.trace.own_domains import LostValue
from judge.audit.trace.searches import GaveUp, TracedSearch
from judge.audit.trace.tree import Node
from judge.core.answers import Mistake
from judge.core.instance import Instance
from judge.core.messages import Message, sentences
from judge.core.model import Try
from judge.core.terms import Rule

_TABLE_ROWS = 6

Explanation = tuple[Message, Counterexample]


def show_violation(search: TracedSearch, node: Node, reading: Reading) -> Explanation:
    if reading.rule is Rule.BACKTRACKING:
        message, example = _conflict(node)
    elif reading.rule in (Rule.FORWARD_CHECKING, Rule.AC3):
        message, example = _dead_path(node)
    else:
        reading = replace(reading, in_between=False)
        # Where propagation has failed, or would have left no choice, legal values decide.
        if not costs(node, reading):
            reading = replace(reading, pruning=Pruning.LEGAL)
        message, example = _worse_choice(node, reading)
    event = search.observation.events[node.number]
    if search.observation.timed:
        message = Message("counterexample.in_timed_run", what=message)
        example = Counterexample(None, table=example.table, reading=example.reading)
    return message, replace(example, file=event.file, line=event.line)


def show_giving_up(search: TracedSearch, gave_up: GaveUp) -> Explanation:
    instance, say, branch = search.instance, search.instance.words.say, gave_up.branch
    answer, mistake = search.observation.answer, search.mistake or Mistake.MISSING
    if answer and mistake is Mistake.GAVE_UP:
        start = answer.message
    elif not search.gave_up:
        start = say("counterexample.stops_at_two")
    else:
        start = say(f"counterexample.answer_{mistake}")
    if branch is None:
        return start, Counterexample(instance, solution=gave_up.solution)
    state, model = branch.state, branch.state.model
    example = replace(state_example(state, Pruning.LEGAL, state.legal), solution=gave_up.solution)
    # Where it gave up at the start, its first try shows which loop to look at.
    if events := search.observation.events:
        event = events[max(branch.number, 0)]
        example = replace(example, file=event.file, line=event.line)
    if not state.unassigned:
        returned = "empty" if start.code == "answers.empty" else mistake
        return Message(f"counterexample.found_{returned}", **start.values), example
    variable = next(model.members(model.more_than(branch.tried, 0) or state.unassigned))
    step = instance.try_name(variable, gave_up.solution[variable])
    if state.depth:
        last = instance.try_name(state.variable, state.value)
        where = say("counterexample.never_went_on", last=last, step=step)
    else:
        where = say("counterexample.never_started", step=step)
    return sentences(start, where), replace(example, marked=(variable,))


def show_lost_value(search: TracedSearch, lost: LostValue) -> Message:
    instance, node = search.instance, lost.node
    return instance.words.say(
        "counterexample.lost_value",
        step=instance.try_name(node.state.variable, node.state.value),
        name=instance.variable_name(lost.value[0]),
        lost=instance.value_name(lost.value[1]),
    )


def state_example(state: State, pruning: Pruning, domains: int) -> Counterexample:
    model = state.model
    left = tuple(tuple(model.values(domains, variable)) for variable in range(model.size))
    reading = model.instance.words.say(f"counterexample.left_{pruning.name.lower()}")
    return Counterexample(model.instance, state.path(), domains=left, reading=reading)


def _before(node: Node, pruning: Pruning) -> Counterexample:
    return replace(
        state_example(node.before, pruning, node.domains(pruning)),
        step=(node.state.variable, node.state.value),
    )


def _conflict(node: Node) -> Explanation:
    state, instance = node.state, node.state.model.instance
    step = instance.try_name(state.variable, state.value)
    opponents = state.first_opponents(state.variable, state.value)
    if opponents:
        message = Message("counterexample.conflict", step=step, others=_names(instance, opponents))
    else:
        message = instance.words.say("counterexample.outside_domain", step=step)
    marked = tuple(variable for variable, _ in opponents)
    return message, replace(_before(node, Pruning.LEGAL), marked=marked)


def _dead_path(node: Node) -> Explanation:
    """The solver went on from a state in which a variable had no value left."""
    before, model = node.before, node.before.model
    instance, say = model.instance, model.instance.words.say
    step = instance.try_name(node.state.variable, node.state.value)
    last = instance.try_name(before.variable, before.value)
    rows, empty = _refutation(before)
    name = instance.variable_name(empty)
    if rows:
        message = say("counterexample.emptied_by_arcs", last=last, name=name, step=step)
        header = (
            say("counterexample.variable_column"),
            Message("counterexample.has_only_column"),
            Message("counterexample.removes_column"),
        )
        table = Table(header, tuple(rows))
    else:
        message = say("counterexample.emptied", last=last, name=name, step=step)
        clashes = (
            (instance.value_name(x), _listed(_names(instance, before.first_opponents(empty, x))))
            for x in model.values(model.initial, empty)
        )
        columns = (
            say("counterexample.value_of_column", name=name),
            Message("counterexample.clashes_column"),
        )
        table = Table(columns, tuple(clashes))
    return message, replace(_before(node, Pruning.LEGAL), marked=(empty,), table=table)


def _refutation(state: State) -> tuple[list[tuple[Message, ...]], int]:
    """The revisions that empty a domain, without those that play no part, and whose it is."""
    model, instance, domains = state.model, state.model.instance, state.legal
    revisions = []
    while not model.emptied(domains):
        for variable in model.members(state.unassigned):
            for sources, removed in _revisions(model, domains, variable):
                if (removed := removed & domains) and not model.emptied(domains):
                    revisions.append(({v: model.values(domains, v) for v in sources}, removed))
                    domains &= ~removed
    empty = next(model.members(model.emptied(domains) & state.unassigned or model.emptied(domains)))
    needed = model.fields[empty]
    rows: list[tuple[Message, ...]] = []
    for causes, removed in reversed(revisions):
        if removed := removed & needed:
            losers = model.members(model.more_than(removed, 0))
            gone = [(other, value) for other in losers for value in model.values(removed, other)]
            rows.insert(0, (*_causes(instance, causes), _listed(_names(instance, gone))))
            needed |= sum(model.fields[variable] for variable in causes)
    return rows, empty


def _revisions(model: PackedModel, domains: int, variable: int) -> Iterator[tuple[list[int], int]]:
    """Values that lack support, each time with the variables whose domains are the reason."""
    clashes = (model.clashes[variable][x] for x in model.values(domains, variable))
    yield [variable], reduce(and_, clashes, model.all_fields)
    for table in model.tables[variable]:
        others = [each for each in table.scope if each != variable]
        yield others, table.unsupported(domains) & model.fields[variable]


def _causes(instance: Instance, left: dict[int, list[int]]) -> tuple[Message, Message]:
    """The names of these variables, and their values."""
    names = [instance.variable_name(variable) for variable in left]
    lists = [_listed(map(instance.value_name, values)) for values in left.values()]
    if len(left) == 1:
        return names[0], lists[0]
    return _listed(names), _listed(
        Message("counterexample.values_of", name=name, values=values)
        for name, values in zip(names, lists, strict=True)
    )


def _worse_choice(node: Node, reading: Reading) -> Explanation:
    """The solver took a variable or a value although the rule ranks another before it."""
    rule, before, model = reading.rule, node.before, node.state.model
    instance, say = model.instance, model.instance.words.say
    options, own = costs(node, reading), chosen(node, rule)
    ranked = sorted(options, key=options.__getitem__)
    best = ranked[0]
    listed = [each for each in ranked if each == own or each in ranked[: _TABLE_ROWS - 1]]
    name_of = instance.value_name if rule is Rule.LCV else instance.variable_name
    figure = {each: abs(options[each]) + (rule is Rule.FIXED_ORDER) for each in listed}
    domains, variable = node.domains(reading.pruning), node.state.variable
    counting = Message(f"counterexample.counting_{reading.counting.name.lower()}")
    if reading.per is not Per.NEIGHBOR:
        counting = Message(f"counterexample.per_{reading.per.name.lower()}", counting=counting)
    message = say(
        f"counterexample.worse_{rule}",
        name=instance.variable_name(variable),
        own=name_of(own),
        best=name_of(best),
        own_figure=figure[own],
        best_figure=figure[best],
        count=figure[own] if rule is Rule.LCV else model.count(domains, variable),
        counting=counting,
    )
    example = replace(_before(node, reading.pruning), marked=(best,))
    columns = [
        say(
            "counterexample.value_column" if rule is Rule.LCV else "counterexample.variable_column"
        ),
        say(f"counterexample.column_{rule}", counting=counting),
    ]
    rows = [[name_of(each), Message.verbatim(str(figure[each]))] for each in listed]

    def losers(value: int) -> tuple[int, ...]:
        """Where every variable is a neighbour, naming them would tell nothing."""
        lost = 0 if instance.all_are_neighbors else domains & before.ruled_out_by(variable, value)
        return tuple(model.members(model.more_than(lost, 0)))

    if rule is Rule.LCV:
        scored = say("counterexample.scored_by", counting=counting)
        example = replace(example, marked=losers(own), reading=sentences(example.reading, scored))
    if reading.counting is Counting.DIRECT and not instance.all_are_neighbors:
        columns.append(Message("counterexample.taken_from_column"))
        for row, value in zip(rows, listed, strict=True):
            names = _listed(map(instance.variable_name, losers(value)))
            row.append(names or Message("counterexample.nobody"))
    better = tuple(i for i, each in enumerate(listed) if options[each] == options[best])
    table = Table(tuple(columns), tuple(map(tuple, rows)), listed.index(own), better)
    return message, replace(example, table=table)


def _names(instance: Instance, tries: Iterable[Try]) -> list[Message]:
    return [instance.try_name(*each) for each in tries]


def _listed(names: Iterable[Message]) -> Message:
    return Message("counterexample.list", names=list(names))
