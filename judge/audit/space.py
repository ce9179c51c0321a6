"""The judge's own account of a search state, worked out from the path alone.

All domains share one integer: a field of bits for each variable, and a guard bit above each field.
A set of variables is a mask of guard bits, so most questions take a few integer operations.
"""

from collections.abc import Iterator
from enum import Enum
from functools import lru_cache

from judge.audit.findings import Try
from judge.problems.instances import BoardInstance, Instance, Solution

_SOLVER_NODES = 20_000


class View(Enum):
    """Which values count as left."""

    LEGAL = "legal"
    SINGLES = "propagated through single values"
    ARCS = "arc consistent"


class Space:
    def __init__(self, instance: Instance) -> None:
        self.instance = instance
        self.size = len(instance.variables)
        self.width = len(instance.values)
        self.stride = self.width + 1
        self.is_board = isinstance(instance, BoardInstance)
        # On a map only a single value can rule anything out, so the two propagations are one.
        self.views = tuple(view for view in View if self.is_board or view is not View.SINGLES)
        variables = range(self.size)
        self.fields = [((1 << self.width) - 1) << v * self.stride for v in variables]
        self.guards = [1 << v * self.stride + self.width for v in variables]
        self.full = sum(self.fields)
        self.everyone = sum(self.guards)
        self._ones = self.everyone >> self.width
        self.planes = [self._ones << value for value in range(self.width)]
        if isinstance(instance, BoardInstance):
            rows = [[other for other in variables if other != v] for v in variables]
        else:
            rows = [list(row) for row in instance.neighbors]
        self.around = [sum(self.guards[other] for other in row) for row in rows]
        self.fields_around = [self.fields_of(around) for around in self.around]
        self.clashes = [
            [self._clashes(v, x, rows[v]) for x in range(self.width)] for v in variables
        ]
        self._unsupported: dict[int, int] = {0: 0}

    def _clashes(self, variable: int, value: int, neighbors: list[int]) -> int:
        if not self.is_board:
            return self.fields_around[variable] & self.planes[value]
        slopes = (-1, 0, 1)
        places = ((v, value + slope * (v - variable)) for v in neighbors for slope in slopes)
        return sum(self.bit(v, x) for v, x in places if 0 <= x < self.width)

    def bit(self, variable: int, value: int) -> int:
        return 1 << variable * self.stride + value

    def count(self, domains: int, variable: int) -> int:
        return (domains & self.fields[variable]).bit_count()

    def mask(self, domains: int, variable: int) -> int:
        return (domains & self.fields[variable]) >> variable * self.stride

    def values(self, domains: int, variable: int) -> list[int]:
        mask = self.mask(domains, variable)
        return [value for value in range(self.width) if mask >> value & 1]

    def members(self, variables: int) -> Iterator[int]:
        while variables:
            lowest = variables & -variables
            yield lowest.bit_length() // self.stride - 1
            variables ^= lowest

    def fields_of(self, variables: int) -> int:
        return variables - (variables >> self.width)

    def more_than(self, domains: int, count: int) -> int:
        """The variables that have more than `count` values."""
        for _ in range(count):
            domains &= (domains | self.everyone) - self._ones
        return (domains + self.full) & self.everyone

    def emptied(self, domains: int) -> int:
        return ~(domains + self.full) & self.everyone

    def unsupported(self, domains: int, variable: int) -> int:
        """The values of others that clash with every value of this variable."""
        own = domains & self.fields[variable]
        found = self._unsupported.get(own)
        if found is None:
            found = self.full
            for value in self.values(own, variable):
                found &= self.clashes[variable][value]
            self._unsupported[own] = found
        return found

    def narrow(self, domains: int, view: View = View.ARCS) -> int:
        """The variables with so few values that they can rule one out for another."""
        # A square is attacked from at most three squares of another column.
        reach = 3 if self.is_board and view is View.ARCS else 1
        return self.everyone & ~self.more_than(domains, reach)

    def propagate(self, domains: int, changed: int, view: View) -> int:
        """Until nothing changes, or a domain is empty."""
        while changed and not self.emptied(domains):
            before = domains
            for variable in self.members(changed & self.narrow(domains, view)):
                domains &= ~self.unsupported(domains, variable)
                if self.emptied(domains):
                    break
            changed = self.more_than(domains ^ before, 0)
        return domains

    def settled(self, domains: int) -> Solution | None:
        """The values, if every variable has exactly one."""
        if self.emptied(domains) or self.more_than(domains, 1):
            return None
        return tuple(self.mask(domains, v).bit_length() - 1 for v in range(self.size))

    def solutions(self, domains: int) -> Iterator[Solution]:
        """The solutions within propagated domains, as far as a bounded search finds them."""
        pending = [domains]
        for _ in range(_SOLVER_NODES):
            if not pending:
                return
            domains = pending.pop()
            if self.emptied(domains):
                continue
            if solution := self.settled(domains):
                yield solution
                continue
            undecided = self.more_than(domains, 1)
            _, _, variable = min(
                (self.count(domains, v), -(self.around[v] & undecided).bit_count(), v)
                for v in self.members(undecided)
            )
            for value in reversed(self.values(domains, variable)):
                narrowed = domains & ~self.fields[variable] | self.bit(variable, value)
                pending.append(self.propagate(narrowed, self.guards[variable], View.SINGLES))


space_of = lru_cache(maxsize=256)(Space)


class State:
    """A path. Children and propagated domains are worked out once, on demand."""

    __slots__ = (
        "_arcs", "_children", "_singles", "consistent", "depth", "legal", "open", "parent",
        "space", "used", "value", "variable",
    )  # fmt: skip

    def __init__(self, space: Space, parent: "State | None" = None, step: Try = (-1, -1)) -> None:
        self.space = space
        self.parent = parent
        self.variable, self.value = variable, value = step
        self._children: dict[Try, State] = {}
        self._singles: int | None = None
        self._arcs: int | None = None
        self.depth: int = 0
        self.legal: int = space.full
        self.open: int = space.everyone
        """The unassigned variables."""
        self.used: int = 0
        """The values on the path, as a mask."""
        self.consistent: bool = True
        if parent:
            bit = 1 << variable * space.stride + value
            self.depth = parent.depth + 1
            self.legal = (
                parent.legal & ~(space.clashes[variable][value] | space.fields[variable]) | bit
            )
            self.open = parent.open & ~space.guards[variable]
            self.used = parent.used | 1 << value
            self.consistent = parent.consistent and bool(parent.legal & bit)

    def child(self, variable: int, value: int) -> "State":
        found = self._children.get((variable, value))
        if found is None:
            found = self._children[variable, value] = State(self.space, self, (variable, value))
        return found

    def domains(self, view: View) -> int:
        if view is View.LEGAL:
            return self.legal
        if view is View.ARCS:
            if self._arcs is None:
                self._arcs = self._propagated(view)
            return self._arcs
        if self._singles is None:
            self._singles = self._propagated(view)
        return self._singles

    def _propagated(self, view: View) -> int:
        space = self.space
        if self.parent is None:
            return space.propagate(space.full, space.everyone, view)
        before = self.parent.domains(view)
        others = space.fields[self.variable] ^ space.bit(self.variable, self.value)
        if not before & others:
            return before
        return space.propagate(before & ~others, space.guards[self.variable], view)

    def refuted(self, view: View = View.ARCS) -> bool:
        return bool(self.space.emptied(self.domains(view)))

    def blocks(self, variable: int, view: View) -> bool:
        """Inference refutes every value of this variable."""
        values = self.space.values(self.domains(view), variable)
        return all(self.child(variable, value).refuted(view) for value in values)

    def solved(self) -> list[Solution]:
        """Its solutions, if they take no search: all is settled, or one variable is left."""
        if self.consistent and self.open.bit_count() == 1:
            return list(self.solutions())
        domains = self.domains(View.ARCS) if self.open else self.legal
        settled = self.consistent and self.space.settled(domains)
        return [settled] if settled else []

    def solution(self) -> Solution | None:
        """Some solution that extends this path."""
        return next(self.solutions(), None)

    def solutions(self) -> Iterator[Solution]:
        return self.space.solutions(self.domains(View.ARCS)) if self.consistent else iter(())

    def path(self) -> tuple[Try, ...]:
        return (*self.parent.path(), (self.variable, self.value)) if self.parent else ()

    def conflicts(self) -> list[int]:
        """The variables on the path that its last step clashes with."""
        clashes = self.space.clashes[self.variable][self.value]
        return [v for v, x in self.path() if clashes & self.space.bit(v, x)]

    def with_twins(self, tried: int, variable: int) -> int:
        """The mask of this variable's tried values, and of those that symmetry makes the same."""
        space = self.space
        mask = space.mask(tried, variable)
        if not space.is_board:
            fresh = (1 << space.width) - 1 & ~self.used
            return mask | fresh if mask & fresh else mask
        if self.used & ~(space.width % 2 << space.width // 2):
            return mask
        return mask | sum(1 << space.width - 1 - row for row in space.values(tried, variable))
