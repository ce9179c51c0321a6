"""A trace as a tree: which try was made beneath which."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum

from judge.audit.findings import Try
from judge.audit.space import State, View
from judge.problems.instances import Solution
from judge.sandbox.protocol import Event


class Nesting(Enum):
    """What tells that a try replaces earlier ones. Naming a variable again always does."""

    GIVEN = "the depth argument, where there is one"
    STACK = "the depth of the call stack"
    NAMES = "nothing else"


def levels(tries: Sequence[Try], events: Sequence[Event], nesting: Nesting) -> list[int]:
    """For each try, how many earlier tries stay on the path beneath it."""
    found = []
    path: list[tuple[int, int | None]] = []
    on_path: set[int] = set()
    for (variable, _), event in zip(tries, events, strict=True):
        depth = event.stack if nesting is Nesting.STACK else event.depth
        while variable in on_path:
            on_path.remove(path.pop()[0])
        if depth is not None and nesting is not Nesting.NAMES:
            while path and (top := path[-1][1]) is not None and top >= depth:
                on_path.remove(path.pop()[0])
        found.append(len(path))
        path.append((variable, depth))
        on_path.add(variable)
    return found


@dataclass(slots=True, eq=False)
class Visit:
    """One try, or the empty path at the root."""

    before: State
    state: State
    number: int
    """Its place in the trace, from 0."""
    earlier: int = 0
    """The consistent tries made before it from the same state, as domain bits."""
    tried: int = 0
    """The consistent tries made beneath it."""
    continued: bool = False
    """Some try was made beneath it, consistent or not."""
    left: bool = False
    """The search went back past it."""
    fruitful: bool = False
    """A solution was found beneath it."""

    @property
    def picks_variable(self) -> bool:
        """It is the first try of its variable from this state."""
        return not self.earlier & self.state.space.fields[self.state.variable]

    @property
    def is_repeat(self) -> bool:
        return bool(self.earlier & self.state.space.bit(self.state.variable, self.state.value))

    def skipped(self) -> Iterator[State]:
        """The legal values that were never tried, of the variables that were."""
        state, space = self.state, self.state.space
        for variable in space.members(space.more_than(self.tried, 0)):
            done = state.with_twins(self.tried, variable)
            for value in space.values(state.legal, variable):
                if not done >> value & 1:
                    yield state.child(variable, value)

    def prunes_within(self, view: View) -> bool:
        """Wherever it turned back or skipped a value, looking this far ahead gives it a reason."""
        if not self.left or self.state.solved():
            return True
        if not self.tried:
            return self.is_dead_end(view)
        return all(state.refuted(view) for state in self.skipped())

    def is_dead_end(self, view: View) -> bool:
        """Inference refutes this state, or refutes every value of some variable in it."""
        return self.state.refuted(view) or bool(self.blocked(view))

    def blocked(self, view: View) -> list[State]:
        """Every try of some variable, if inference refutes them all."""
        state, space = self.state, self.state.space
        for v in space.members(state.open):
            if state.blocks(v, view):
                return [state.child(v, x) for x in space.values(state.domains(view), v)]
        return []


class Search:
    def __init__(self, root: State, steps: Iterable[tuple[int, Try]], *, first_only: bool) -> None:
        """With `first_only`, the search is judged up to its first solution."""
        self.root = Visit(root, root, -1)
        self.visits: list[Visit] = []
        self.reached: set[Solution] = set()
        """Solutions that the trace comes to, up to settled variables and the last one."""
        self.unfinished: set[Solution] = set()
        """Those of them in which it left a choice for the last variable untraced."""
        self.resumed: Visit | None = None
        """A try that was made again, and only then led to one of its solutions."""
        self._first_only = first_only
        self._done = False
        path = [self.root]
        for number, (level, step) in enumerate(steps):
            if level + 1 < len(path):
                state = path[level + 1].state
                # The same try traced twice, such as before the test and after it, is one try.
                if level + 2 == len(path) and (state.variable, state.value) == step:
                    continue
                self._leave(path, level)
            above = path[-1]
            visit = Visit(above.state, above.state.child(*step), number, above.tried)
            if not self._done:
                above.continued = True
                if visit.state.consistent:
                    above.tried |= root.space.bit(*step)
                self.visits.append(visit)
            path.append(visit)
        self._note_solution(path)
        self.path = path
        """Where the trace ends."""
        self.choices = [visit for visit in self.visits if visit.state.consistent]
        """The tries that the rules judge."""

    def _leave(self, path: list[Visit], level: int) -> None:
        self._note_solution(path)
        for visit in path[level + 1 :]:
            visit.left = not self._done
        del path[level + 1 :]

    def _note_solution(self, path: list[Visit]) -> None:
        last = path[-1]
        if not last.tried and (solutions := last.state.solved()):
            if not self.reached.issuperset(solutions) and not self.resumed:
                self.resumed = next((visit for visit in path[1:] if visit.is_repeat), None)
            self.reached.update(solutions)
            self.unfinished.update(solutions if len(solutions) > 1 else ())
            for visit in path:
                visit.fruitful = True
            self._done = self._first_only

    def conclude(self) -> None:
        """The solver returned: unless it stands at its one solution, it has left its path."""
        if not self._done:
            self.root.left = True
            for visit in self.path:
                visit.left = True

    def retreats(self) -> int:
        """How many consistent paths it left with no solution found beneath them."""
        return sum(
            visit.left and not visit.fruitful and not visit.is_repeat for visit in self.choices
        )

    def abandoned(self) -> Iterator[Visit]:
        """The consistent branches that it left, without those inside them."""
        inside = self.root.state.space.size
        for visit in self.choices:
            if visit.state.depth <= inside:
                inside = visit.state.depth if visit.left else visit.state.space.size
                if visit.left:
                    yield visit
