"""A trace as a tree: each try is a node, beneath the try that it extends.

With the trace A=1, B=1, B=2, A=2, both tries of B lie beneath A=1. Naming A again has left them.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cached_property

from judge.audit.model.packed import Pruning
from judge.audit.model.state import State
from judge.core.model import Solution, Try
from judge.core.runs import Event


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
class Node:
    """One try, or the empty path at the root."""

    before: State
    state: State
    number: int
    """Its place in the trace, from 0."""
    earlier: int = 0
    """The consistent tries made before it from the same state, packed as domains are."""
    tried: int = 0
    """The consistent tries made beneath it."""
    continued: bool = False
    """Some try was made beneath it, consistent or not."""
    left: bool = False
    """The search went back past it."""
    led_to_solution: bool = False
    """A solution was found beneath it."""
    parent: "Node | None" = None
    own: int = 0
    """The domains that the solver says it chose from, if it shows them."""
    hides_failures: bool = False
    """It traces after an inference that prunes more than the judge's, so tries may fail unseen."""

    def domains(self, pruning: Pruning) -> int:
        """The values that were left before this try."""
        return self.own if pruning is Pruning.OWN else self.before.domains(pruning)

    @property
    def picks_variable(self) -> bool:
        """It is the first try of its variable from this state."""
        return not self.earlier & self.state.model.fields[self.state.variable]

    @property
    def is_repeat(self) -> bool:
        return bool(self.earlier & self.state.model.bit(self.state.variable, self.state.value))

    def skipped(self) -> Iterator[State]:
        """The legal values that were never tried, of the variables that were."""
        state, model = self.state, self.state.model
        for variable in model.members(model.more_than(self.tried, 0)):
            done = state.tried_or_symmetric(self.tried, variable)
            for value in model.values(state.legal, variable):
                if not done >> value & 1:
                    yield state.child(variable, value)

    def is_ruled_out_by(self, pruning: Pruning) -> bool:
        """This much pruning had taken the value away, on a path that it does not refute."""
        before, step = self.before, self.state
        has_value = before.domains(pruning) & step.model.bit(step.variable, step.value)
        return not has_value and not before.refuted(pruning)

    def is_explained_by(self, pruning: Pruning) -> bool:
        """If the solver turned back here or skipped a value, this much pruning gives a reason."""
        if not self.left or (self.led_to_solution and not self.tried):
            return True
        if not self.tried:
            return self.is_dead_end(pruning)
        return all(state.refuted(pruning) for state in self.skipped())

    def is_dead_end(self, pruning: Pruning) -> bool:
        """Inference refutes this state, or refutes every value of some variable in it."""
        return self.state.refuted(pruning) or bool(self.failing_tries(pruning))

    def failing_tries(self, pruning: Pruning) -> list[State]:
        """Every try of some variable, if inference refutes them all."""
        state, model = self.state, self.state.model
        for v in model.members(state.unassigned):
            if state.every_value_fails(v, pruning):
                return [state.child(v, x) for x in model.values(state.domains(pruning), v)]
        return []


class SearchTree:
    def __init__(
        self,
        root: State,
        steps: Iterable[tuple[int, Try]],
        *,
        first_only: bool,
        answers: Sequence[Solution] = (),
        drops_failed: bool = False,
    ) -> None:
        """With `first_only`, the search is judged up to its first solution.

        The solver may have reached one of its `answers` by inference that the judge does not know.
        One that `drops_failed` values takes each out of its domain, and goes on from what is left.
        """
        self._answers, self._drops_failed = answers, drops_failed
        self.root = Node(root, root, -1)
        self.nodes: list[Node] = []
        self.reached: set[Solution] = set()
        """Solutions that the trace comes to, but for forced values and the last variable."""
        self.unfinished: set[Solution] = set()
        """Those of them in which it left a choice for the last variable untraced."""
        self.resumed: Node | None = None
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
            before = above.state.without(above.tried) if drops_failed else above.state
            node = Node(before, before.child(*step), number, above.tried, parent=above)
            if not self._done:
                above.continued = True
                if node.state.consistent:
                    above.tried |= root.model.bit(*step)
                self.nodes.append(node)
            path.append(node)
        self._note_solutions(path, 0)
        self.path = path
        """Where the trace ends."""
        self.choices = [node for node in self.nodes if node.state.consistent]
        """The tries that the rules judge."""

    def _leave(self, path: list[Node], level: int) -> None:
        self._note_solutions(path, level + 1)
        for node in path[level + 1 :]:
            node.left = not self._done
        del path[level + 1 :]

    def _note_solutions(self, path: list[Node], kept: int) -> None:
        """Before the search leaves all but the first `kept` nodes of its path, or ends."""
        if not path[-1].tried:
            self._note(path, self._solutions_at(path[-1].state))
        for length in range(len(path) - 1, kept, -1) if self._drops_failed else ():
            node = path[length - 1]
            if not self._done and (solutions := self._solutions_at(node.state.without(node.tried))):
                for failed in path[length:]:
                    failed.left = True
                self._note(path[:length], solutions)

    def _note(self, path: list[Node], solutions: list[Solution]) -> None:
        if not solutions:
            return
        if not self.reached.issuperset(solutions) and not self.resumed:
            self.resumed = next((node for node in path[1:] if node.is_repeat), None)
        self.reached.update(solutions)
        self.unfinished.update(solutions if len(solutions) > 1 else ())
        for node in path:
            node.led_to_solution = True
        self._done = self._first_only

    def _solutions_at(self, state: State) -> list[Solution]:
        if not state.consistent:
            return []
        if found := state.immediate_solutions():
            return found
        if state.refuted():
            return []
        # Looked up by the newest try, since there may be as many answers as there are dead ends.
        answers = self._answers_with[state.variable, state.value] if state.depth else self._answers
        return list(filter(state.has_only_solution, answers))

    @cached_property
    def _answers_with(self) -> defaultdict[Try, list[Solution]]:
        found = defaultdict(list)
        for answer in self._answers:
            for step in enumerate(answer):
                found[step].append(answer)
        return found

    def first_descent(self) -> Iterator[Node]:
        """The choices before the search first goes back."""
        for depth, node in enumerate(self.choices):
            if node.before.depth != depth:
                return
            yield node

    def conclude(self) -> None:
        """The solver returned: unless it stands at its one solution, it has left its path."""
        if not self._done:
            self.root.left = True
            for node in self.path:
                node.left = True

    def backtracks(self) -> int:
        """How many consistent paths it left with no solution found beneath them."""
        return sum(
            node.left and not node.led_to_solution and not node.is_repeat for node in self.choices
        )

    def abandoned(self) -> Iterator[Node]:
        """The consistent branches that it left, without those inside them."""
        inside = self.root.state.model.size
        for node in self.choices:
            if node.state.depth <= inside:
                inside = node.state.depth if node.left else node.state.model.size
                if node.left:
                    yield node
