"""Works out the moves of a search from the locals that hold what it chose.

A solver may keep only candidates or bit masks, or let propagation fill in values beside the chosen
one. But it still holds the chosen variable in a local, and the value in another local or in a
table. The two together are what a trace line would have said.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from .moves import PATIENCE, Assignment, MoveLog, Visit

UNKNOWN = -1
"""A local holds something that names no variable or no value. None is a local that is not set."""
FAILED = -2
"""In place of a value: the try has left its variable with none."""
FIRST_MOVE_BY = 14
"""Rounds of a loop: enough for most values of the first variable to fail."""
_FIRST_ROUNDS = 2


def follow_calls(
    visits: Sequence[Visit],
    variables: Sequence[int | None],
    values: Iterable[int | None],
    givens: Mapping[int, int],
) -> MoveLog | None:
    """Each recursive call is a try of the variable and the value that its caller holds."""
    log = MoveLog(choices_only=True)
    lengths = [0]  # Of the path, at each depth of the recursion.
    for visit, variable, value in zip(visits, variables, values):  # noqa: B905
        if not 0 < visit.depth <= len(lengths):
            return None
        del lengths[visit.depth :]
        log.go_back(lengths[-1])
        if value is None or variable is None:
            # The call only passes a given or the end of a row, or else makes a move unseen.
            log.guessed |= bool(log.moves) and variable != UNKNOWN and variable not in givens
        elif value != FAILED:
            if UNKNOWN in (variable, value) or givens.get(variable, value) != value:
                return None
            if log.line_of(variable, value) not in (None, visit.line):
                log.guessed = True  # A second call goes on without the value that has failed.
            elif not log.move(variable, value, visit.line):
                return None
        lengths.append(len(log.path))
    log.steps = len(log.moves)
    return log if log.moves or len(visits) < PATIENCE + len(givens) else None


def follow_rounds(
    visits: Sequence[Visit],
    variables: Sequence[int | None],
    assignments: Iterable[Assignment | None],
    ahead: bool,
) -> MoveLog | None:
    """Each round of a loop leaves a state, and a local that holds a chosen variable.

    That is the variable which led to the state, or if `ahead` the one to be tried from it.
    """
    log = MoveLog(choices_only=True)
    chosen: dict[int, int | None] = {}  # By the length of the path from which it is tried.
    states: dict[int, Assignment] = {}  # The same.
    rounds = zip(visits, variables, assignments)  # noqa: B905
    for number, (visit, held, assignment) in enumerate(rounds):
        if (visit.starts and number) or (number >= FIRST_MOVE_BY and not log.moves):
            return None
        if assignment is None:
            continue
        log.go_back_to(assignment)
        depth = len(log.path)
        variable = chosen.get(depth) if ahead else held
        is_new = variable in assignment and variable not in log.path
        # The first move is a choice, or any local that names a settled variable would make one.
        is_new &= bool(log.moves) or variable not in states.get(0, ())
        if is_new and variable is not None and not log.line_of(variable, assignment[variable]):
            log.move(variable, assignment[variable], visit.line)
            depth += 1
        elif depth in states and not assignment.items() <= states[depth].items():
            # Something else has moved. Before the first move, that may be propagation.
            if log.moves or number > _FIRST_ROUNDS:
                return log if visit.leaves else None
        elif depth in states:
            assignment = states[depth]
        chosen[depth], states[depth] = held, assignment
        log.steps = len(log.moves)
    return log if log.moves or len(visits) <= _FIRST_ROUNDS + 1 else None
