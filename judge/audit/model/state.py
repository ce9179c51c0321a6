"""A partial assignment, with the values that it leaves to each variable."""

from copy import copy
from itertools import islice

from judge.audit.model.packed import WIDE_CHECKS, PackedModel, Pruning, Undecided
from judge.audit.model.units import WITH_UNITS, propagate_with_units
from judge.core.model import Solution, Try


class State:
    """The end of a path of tries. Its children and propagated domains are worked out on demand."""

    __slots__ = (
        "_arcs", "_children", "_others", "_wider", "consistent", "depth", "legal", "model",
        "parent", "unassigned", "used", "value", "variable",
    )  # fmt: skip

    def __init__(
        self, model: PackedModel, parent: "State | None" = None, step: Try = (-1, -1)
    ) -> None:
        """Without a parent, this is the start of the search: only the givens are assigned."""
        self.model = model
        self.parent = parent
        self.variable, self.value = step
        self._children: dict[Try, State] = {}
        self._others: dict[Pruning, int] = {}
        self._arcs: int | None = None
        self._wider: State | None = None
        self.depth: int = parent.depth + 1 if parent else 0
        self.legal: int = parent.legal if parent else model.initial
        """The values that break no constraint whose other variables are all assigned."""
        self.unassigned: int = parent.unassigned if parent else model.all_variables
        self.used: int = parent.used if parent else 0
        """The values on the path, as a mask."""
        self.consistent: bool = parent.consistent if parent else True
        if parent:
            self._assign(*step)
        else:
            for given in model.givens.items():
                self._assign(*given)

    def _assign(self, variable: int, value: int) -> None:
        model = self.model
        bit = 1 << variable * model.stride + value
        self.consistent = self.consistent and bool(self.legal & bit)
        self.legal = self.legal & ~(model.clashes[variable][value] | model.fields[variable]) | bit
        self.unassigned &= ~model.flags[variable]
        self.used |= 1 << value
        for table in model.tables[variable]:
            last = table.flags & self.unassigned
            if last.bit_count() == 1:
                self.legal &= ~(table.unsupported(self.legal) & model.fields_of(last))

    def child(self, variable: int, value: int) -> "State":
        found = self._children.get((variable, value))
        if found is None:
            found = self._children[variable, value] = State(self.model, self, (variable, value))
        return found

    def without(self, failed: int) -> "State":
        """The same path, for a solver that has dropped these values because they failed."""
        if not failed:
            return self
        narrower = copy(self)
        narrower._children, narrower._others, narrower._arcs = {}, {}, None
        narrower._wider, narrower.legal = self, self.legal & ~failed
        return narrower

    def domains(self, pruning: Pruning) -> int:
        if pruning is Pruning.LEGAL:
            return self.legal
        if pruning is Pruning.ARCS:
            if self._arcs is None:
                self._arcs = self._propagated(pruning)
            return self._arcs
        if pruning not in self._others:
            narrow = self._checked_forward if pruning in WIDE_CHECKS else self._propagated
            self._others[pruning] = narrow(pruning)
        return self._others[pruning]

    def _checked_forward(self, pruning: Pruning) -> int:
        if self._wider:
            return self._wider.domains(pruning) & self.legal
        if self.parent is None:
            return self.legal
        model = self.model
        waiting = model.fields_of(self.unassigned)
        left = domains = self.parent.domains(pruning) & self.legal
        if pruning is Pruning.ROWS:
            left = self.legal & ~waiting | model.initial & waiting
        for table in model.tables[self.variable]:
            domains &= ~(table.unsupported(left) & waiting)
        return domains

    def _propagated(self, pruning: Pruning) -> int:
        model = self.model
        from_tries = pruning is Pruning.ARCS_FROM_TRIES
        if self._wider:
            before = self._wider.domains(pruning)
            domains = before & self.legal
            changed = model.more_than(before ^ domains, 0)
        elif self.parent is None:
            before = domains = self.legal
            changed = 0 if from_tries else model.all_variables
        else:
            before = self.parent.domains(pruning)
            domains = before & ~(model.fields[self.variable] ^ model.bit(self.variable, self.value))
            changed = model.flags[self.variable]
            if domains == before and not from_tries:
                return before
        if pruning is Pruning.SINGLES:
            return model.propagate(domains, changed, pruning)
        domains = model.propagate(domains, changed, Pruning.ARCS)
        return propagate_with_units(model, domains, pruning) if pruning in WITH_UNITS else domains

    def ruled_out_by(self, variable: int, value: int) -> int:
        """The values of other variables that this try would make illegal."""
        model = self.model
        clashes = model.clashes[variable][value]
        if not model.tables[variable]:
            return clashes
        return clashes | self.legal & ~self.child(variable, value).legal & ~model.fields[variable]

    def refuted(self, pruning: Pruning = Pruning.ARCS) -> bool:
        """This much pruning empties some domain."""
        return bool(self.model.emptied(self.domains(pruning)))

    def every_value_fails(self, variable: int, pruning: Pruning) -> bool:
        """Each try of this variable would be refuted."""
        values = self.model.values(self.domains(pruning), variable)
        return all(self.child(variable, value).refuted(pruning) for value in values)

    def immediate_solutions(self) -> list[Solution]:
        """Its solutions, if they take no search: propagation ends it, or one variable is left."""
        if not self.consistent:
            return []
        if self.unassigned.bit_count() == 1:
            return list(self.model.solutions(self.domains(Pruning.ARCS)))
        model = self.model
        solution = model.only_solution(
            self.domains(Pruning.ARCS) if self.unassigned else self.legal
        )
        if model.units and not solution and not self.refuted():
            solution = model.only_solution(self.domains(model.strongest_pruning))
        return [solution] if solution else []

    def solution(self) -> Solution | None:
        """Some solution that extends this path. Raises Undecided if that is too hard to tell."""
        if not self.consistent:
            return None
        return next(self.model.solutions(self.domains(Pruning.ARCS)), None)

    def has_only_solution(self, solution: Solution) -> bool:
        """Then a strong enough inference comes to it from here, with no further try."""
        model = self.model
        if self.refuted() or any(not self.legal & model.bit(*step) for step in enumerate(solution)):
            return False
        try:
            return list(islice(model.solutions(self.domains(Pruning.ARCS)), 2)) == [solution]
        except Undecided:
            return False

    def ancestors(self) -> list["State"]:
        """From the start of the search to this state, both included."""
        return [*self.parent.ancestors(), self] if self.parent else [self]

    def path(self) -> tuple[Try, ...]:
        return tuple((state.variable, state.value) for state in self.ancestors()[1:])

    def opponents(self, variable: int, value: int) -> list[Try]:
        """The givens and the tries on the path that make this value illegal, earliest first.

        None do if the value was never in the variable's domain.
        """
        model, bit = self.model, self.model.bit(variable, value)
        assigned = [(v, x) for v, x in (*model.givens.items(), *self.path()) if v != variable]
        found = [(v, x) for v, x in assigned if model.clashes[v][x] & bit]
        if found or not model.initial & bit:
            return found
        bits = bit + sum(model.bit(*each) for each in assigned)
        complete = (t for t in model.tables[variable] if all(bits & field for field in t.fields))
        scope = next((table.scope for table in complete if table.unsupported(bits)), ())
        return [(v, x) for v, x in assigned if v in scope]

    def first_opponents(self, variable: int, value: int) -> list[Try]:
        """Those of the `opponents` that are enough to make this value illegal."""
        found, bit = self.opponents(variable, value), self.model.bit(variable, value)
        return found[:1] if found and self.model.clashes[found[0][0]][found[0][1]] & bit else found

    def tried_or_symmetric(self, tried: int, variable: int) -> int:
        """The mask of this variable's tried values, and of those that symmetry makes the same."""
        model = self.model
        return model.symmetry.equivalent_values(model.mask(tried, variable), self.used, model.width)
