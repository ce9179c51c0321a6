"""Shows a violation so that a person can check it by eye."""

from dataclasses import dataclass, replace

from judge.audit.findings import Counterexample, Table
from judge.audit.readings import Counting, Reading, chosen, costs
from judge.audit.runs import Run, Surrender
from judge.audit.search import Visit
from judge.audit.space import State, View
from judge.audit.words import Words, counted, try_name, value_name, variable_name
from judge.core.terms import Rule
from judge.problems.answers import Mistake
from judge.problems.instances import MapInstance

_TABLE_ROWS = 6
_VIEWS = {
    View.LEGAL: "A {variable}'s {value}s left are those that clash with nothing assigned so far.",
    View.SINGLES: "The {value}s left are those that remain once forced {value}s are propagated.",
    View.ARCS: "The {value}s left are those that remain once the domains are arc consistent.",
}


@dataclass(frozen=True)
class Shown:
    message: str
    example: Counterexample


def show_violation(run: Run, visit: Visit, reading: Reading) -> Shown:
    if reading.rule is Rule.BACKTRACKING:
        shown = _conflict(visit)
    elif reading.rule in (Rule.FORWARD_CHECKING, Rule.AC3):
        shown = _dead_path(visit, reading)
    else:
        # Where propagation has failed, or may have gone only part of the way, legal values decide.
        view = View.LEGAL if visit.before.refuted(reading.view) else reading.view
        shown = _worse_choice(visit, replace(reading, view=view, partly=False))
    event = run.attempt.events[visit.number]
    example = replace(shown.example, file=event.file, line=event.line)
    if run.attempt.timed:
        secret = Counterexample(None, table=example.table, file=event.file, line=event.line)
        return Shown(f"In a timed run: {shown.message}", replace(secret, reading=example.reading))
    return Shown(shown.message, example)


def show_surrender(run: Run, surrender: Surrender) -> Shown:
    instance, words, branch = run.instance, Words.of(run.instance), surrender.branch
    start = {
        Mistake.GAVE_UP: f"You returned None, but a {words.solution} exists.",
        Mistake.PARTIAL: f"You returned an unfinished {words.solution}, but a full one exists.",
    }.get(run.mistake or Mistake.MISSING, f"Your search missed a {words.solution}.")
    example = Counterexample(instance, solution=surrender.solution)
    if branch is None:
        return Shown(start, example)
    state, space = branch.state, branch.state.space
    example = replace(_state(state, View.LEGAL), solution=surrender.solution)
    if branch.number >= 0:
        event = run.attempt.events[branch.number]
        example = replace(example, file=event.file, line=event.line)
    if not state.open:
        return Shown(f"{start} Your search even reached it, but did not return it.", example)
    variable = next(space.members(space.more_than(branch.tried, 0) or state.open))
    place = (
        f"After {try_name(instance, state.variable, state.value)}"
        if state.depth
        else "At the start"
    )
    step = try_name(instance, variable, surrender.solution[variable])
    message = f"{start} {place}, your search never went on with {step}, which leads to one."
    return Shown(message, replace(example, marked=(variable,)))


def reproduction(run: Run, number: int | None, entry: str, entry_file: str) -> str:
    """Python that makes the same call on the student's machine, and numbers its tries."""
    events = run.attempt.events
    file = entry_file or (events[0].file if events else "")
    if run.attempt.timed or not file.endswith(".py"):
        return ""
    lines = ["import random, runpy"]
    if events and not run.attempt.watched:
        lines = [
            "import itertools, random, runpy, judge_trace",
            "numbers = itertools.count(1)",
            "judge_trace.trace = lambda *step, **_: print(next(numbers), *step[:2])",
        ]
    lines.append(f"random.seed({run.attempt.random_seed})")
    lines.append(f"solver = runpy.run_path({file!r})[{entry!r}]")
    if isinstance(run.instance, MapInstance):
        entries = (f"    {region!r}: {row}," for region, row in run.instance.adjacency().items())
        lines += ["neighbors = {", *entries, "}"]
        lines.append(f"print(solver(neighbors, {list(run.instance.colors)}))")
    else:
        lines.append(f"print(solver({run.instance.n}))")
    if number is not None and not run.attempt.watched:
        event, place = events[number], (run.attempt.places or range(len(events)))[number]
        lines.append(f"# Look for the line: {place + 1} {event.variable} {event.value}")
        lines.append("# If you loop over sets, run it with PYTHONHASHSEED=0, as the judge does.")
    return "\n".join(lines)


def _state(state: State, view: View) -> Counterexample:
    space, domains = state.space, state.domains(view)
    left = tuple(tuple(space.values(domains, variable)) for variable in range(space.size))
    reading = Words.of(space.instance).fill(_VIEWS[view])
    return Counterexample(space.instance, state.path(), domains=left, reading=reading)


def _before(visit: Visit, view: View) -> Counterexample:
    return replace(_state(visit.before, view), step=(visit.state.variable, visit.state.value))


def _conflict(visit: Visit) -> Shown:
    state, instance = visit.state, visit.state.space.instance
    other = state.conflicts()[0]
    own = try_name(instance, state.variable, state.value)
    earlier = try_name(instance, other, dict(state.path())[other])
    message = f"You kept {own} and searched on, although it clashes with {earlier}."
    return Shown(message, replace(_before(visit, View.LEGAL), marked=(other,)))


def _dead_path(visit: Visit, reading: Reading) -> Shown:
    before, space = visit.before, visit.before.space
    instance, words = space.instance, Words.of(space.instance)
    step = try_name(instance, visit.state.variable, visit.state.value)
    last = try_name(instance, before.variable, before.value)
    rows, empty = _refutation(before)
    name = variable_name(instance, empty)
    message = f"After {last}, {name} had no {words.value} left, yet you went on to {step}."
    if rows:
        message = (
            f"After {last}, arc consistency leaves {name} with no {words.value}, "
            f"yet you went on to {step}."
        )
        table = Table((words.variable.title(), "Has only", "Which removes"), tuple(rows))
    else:
        clashes = (
            (value_name(instance, x), try_name(instance, *_taker(before, empty, x)))
            for x in range(space.width)
        )
        table = Table((f"{words.value.title()} for {name}", "Clashes with"), tuple(clashes))
    return Shown(message, replace(_before(visit, View.LEGAL), marked=(empty,), table=table))


def _taker(state: State, variable: int, value: int) -> tuple[int, int]:
    bit = state.space.bit(variable, value)
    return next((v, x) for v, x in state.path() if state.space.clashes[v][x] & bit)


def _refutation(state: State) -> tuple[list[tuple[str, ...]], int]:
    """The revisions that empty a domain, without those that play no part, and whose it is."""
    space, instance, domains = state.space, state.space.instance, state.legal
    revisions = []
    while not space.emptied(domains):
        for variable in space.members(state.open):
            removed = domains & space.unsupported(domains, variable)
            if removed and not space.emptied(domains):
                revisions.append((variable, space.values(domains, variable), removed))
                domains &= ~removed
    empty = next(space.members(space.emptied(domains)))
    needed = space.fields[empty]
    rows: list[tuple[str, ...]] = []
    for variable, values, removed in reversed(revisions):
        if removed := removed & needed:
            gone = [
                try_name(instance, other, value)
                for other in space.members(space.more_than(removed, 0))
                for value in space.values(removed, other)
            ]
            left = ", ".join(value_name(instance, value) for value in values)
            rows.insert(0, (variable_name(instance, variable), left, "; ".join(gone)))
            needed |= space.fields[variable]
    return rows, empty


def _worse_choice(visit: Visit, reading: Reading) -> Shown:
    rule, space = reading.rule, visit.state.space
    instance, words = space.instance, Words.of(space.instance)
    options = costs(visit, reading)
    own = chosen(visit, rule)
    ranked = sorted(options, key=options.__getitem__)
    best = ranked[0]
    listed = [each for each in ranked if each == own or each in ranked[: _TABLE_ROWS - 1]]
    name = {e: (value_name if rule is Rule.LCV else variable_name)(instance, e) for e in listed}
    figure = {each: abs(options[each]) + (rule is Rule.FIXED_ORDER) for each in listed}
    domains, variable = visit.before.domains(reading.view), visit.state.variable
    left = counted(space.count(domains, variable), words.value)
    example = replace(_before(visit, reading.view), marked=(best,))
    if rule is Rule.FIXED_ORDER:
        header = "Place in the order given"
        message = f"You chose {name[own]}, but {name[best]} comes earlier and was unassigned."
    elif rule is Rule.MRV:
        header = f"{words.value.title()}s left"
        message = f"You chose {name[own]}, with {left} left; {name[best]} had {figure[best]}."
    elif rule is Rule.DEGREE:
        header = reading.counting.value.capitalize()
        message = (
            f"{name[own]} and {name[best]} both had {left} left. You chose {name[own]}; counting "
            f"{reading.counting.value}, it has {figure[own]} and {name[best]} has {figure[best]}."
        )
    else:
        header = "Choices that it rules out"
        message = (
            f"For {variable_name(instance, variable)} you tried {name[own]}, which rules out "
            f"{counted(figure[own], 'choice')}; {name[best]}, not yet tried, rules out "
            f"{figure[best]}."
        )
        spared = domains & space.clashes[variable][own]
        counting = f" Each {words.value} is scored by the {reading.counting.value}."
        marked = tuple(space.members(space.more_than(spared, 0))) if not space.is_board else ()
        example = replace(example, marked=marked, reading=example.reading + counting)
    columns = [(words.value if rule is Rule.LCV else words.variable).title(), header]
    rows = [[name[each], str(figure[each])] for each in listed]
    if reading.counting is Counting.DIRECT and not space.is_board:
        columns.append("Taken from")
        for row, value in zip(rows, listed, strict=True):
            losers = space.members(space.more_than(domains & space.clashes[variable][value], 0))
            row.append(", ".join(variable_name(instance, loser) for loser in losers) or "nobody")
    better = tuple(i for i, each in enumerate(listed) if options[each] == options[best])
    table = Table(tuple(columns), tuple(map(tuple, rows)), listed.index(own), better)
    return Shown(message, replace(example, table=table))
