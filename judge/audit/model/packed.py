"""A constraint model with all its domains packed into one integer, for speed.

Each variable has a *field* of one bit for each value, and one more bit above it: its *flag*. With
three values, the domains A = {0, 2} and B = {1} are

    flag  B's field  flag  A's field
     0      0 1 0     0      1 0 1

An argument named `domains` is such an integer. A set of variables is an integer of their flags.
So "which variables have more than one value?" takes a few integer operations, and no loop.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from enum import Enum
from functools import cached_property, lru_cache
from itertools import product
from typing import NamedTuple

from judge.audit.model.tables import PackedTable
from judge.core.instance import Instance
from judge.core.model import Constraint, NotEqual, Solution, Table

_SOLVER_NODES = 20_000
# Finding the variables with at most n values takes n steps. Beyond this it saves nothing.
_MOST_WORTH_COUNTING = 4


class Pruning(Enum):
    """How far the domains are pruned before the values left are counted."""

    LEGAL = "legal"
    """Only by what is assigned, as forward checking prunes."""
    ROWS = "legal, and in a row of each wide constraint that agrees with what is assigned"
    ROWS_LEFT = "the same, where each try counts only the rows whose values are all left"
    SINGLES = "propagated through single values"
    ARCS = "arc consistent"
    ARCS_FROM_TRIES = "the same, but with no propagation before the first try"
    HIDDEN_SINGLES = "arc consistent, and no value has only one place in its unit"
    TWINS = "arc consistent, and without what naked twins rule out"
    HIDDEN_SINGLES_AND_TWINS = "both of those"
    OWN = "as the solver itself has shown them"


WIDE_CHECKS = (Pruning.ROWS, Pruning.ROWS_LEFT)
"""Forward checking that does not wait for the last variable of a wide constraint."""
UNPROPAGATED = (Pruning.LEGAL, *WIDE_CHECKS)
"""These force no value and end no path by themselves, so every choice is judged under them."""


class Features(NamedTuple):
    """What decides which readings of a rule differ from each other on a model."""

    prunings: tuple[Pruning, ...]
    """Those of LEGAL, SINGLES and ARCS that differ."""
    degrees_differ: bool
    has_tables: bool
    has_units: bool

    @classmethod
    def of(cls, models: Iterable["PackedModel"]) -> "Features":
        prunings, *others = zip(*{model.features for model in models}, strict=True)
        return cls(max(prunings, key=len), *map(any, others))


class Undecided(Exception):
    """The audit's own search ran out of nodes. That accuses nobody, and proves nothing."""


class PackedModel:
    def __init__(self, instance: Instance, *, assign_givens: bool = True) -> None:
        """Without `assign_givens`, a given is a variable like any other, with one value."""
        model = instance.model()
        self.instance = instance
        self.symmetry = model.symmetry
        self.givens = model.givens if assign_givens else {}
        self.units = model.units
        self.size = len(instance.variables)
        self.width = len(instance.values)
        self.stride = self.width + 1
        variables = range(self.size)
        self.fields = [((1 << self.width) - 1) << v * self.stride for v in variables]
        self.flags = [1 << v * self.stride + self.width for v in variables]
        self.all_fields = sum(self.fields)
        self.all_variables = sum(self.flags)
        self._lowest_bits = self.all_variables >> self.width
        self.initial = sum(
            sum(1 << value for value in values) << variable * self.stride
            for variable, values in enumerate(model.domains)
        )
        for variable, value in model.givens.items():
            self.initial &= ~self.fields[variable] | self.bit(variable, value)
        self.neighbors = [0] * self.size
        self.clashes = [[0] * self.width for _ in variables]
        """For a variable and its value, the values of others that a binary constraint forbids."""
        self.tables: list[list[PackedTable]] = [[] for _ in variables]
        """For each variable, its constraints that `clashes` does not hold."""
        self._most_clashes = 1
        """The most values of one variable that all clash with the same value of another."""
        self._unequal: defaultdict[tuple[int, int], int] = defaultdict(int)
        """For a variable and an offset, the value 0 of all who must not differ from it by that."""
        for constraint in dict.fromkeys(model.constraints):
            self._add(constraint)
        for (variable, offset), others in self._unequal.items():
            for value in range(max(0, -offset), min(self.width, self.width - offset)):
                self.clashes[variable][value] |= others << value + offset
        # Where only a single value can rule another out, the two propagations are the same.
        only_singles = self._most_clashes == 1
        prunings = (Pruning.LEGAL, *[Pruning.SINGLES] * (not only_singles), Pruning.ARCS)
        degrees = {neighbors.bit_count() for neighbors in self.neighbors}
        self.features = Features(prunings, len(degrees) > 1, any(self.tables), bool(self.units))
        self.strongest_pruning = Pruning.HIDDEN_SINGLES_AND_TWINS if self.units else Pruning.ARCS
        self._unsupported: dict[int, int] = {0: 0}

    @cached_property
    def groups(self) -> list[list[int]]:
        """For each variable, the other variables of each of its units, or else constraints."""
        scopes = self.units or [each.scope for each in self.instance.model().constraints]
        found: list[list[int]] = [[] for _ in range(self.size)]
        for scope in scopes:
            members = sum(self.flags[variable] for variable in scope)
            for variable in scope:
                found[variable].append(members & ~self.flags[variable])
        return found

    def _add(self, constraint: Constraint) -> None:
        first, second, *more = constraint.scope
        # Two constraints on one pair stay apart: merged, they would prune more than AC-3 does.
        if more or self.neighbors[first] & self.flags[second]:
            table = PackedTable(self._as_table(constraint), self.width)
            for variable in constraint.scope:
                self.tables[variable].append(table)
                self.neighbors[variable] |= table.flags & ~self.flags[variable]
            self._most_clashes = self.width + 1
            return
        self.neighbors[first] |= self.flags[second]
        self.neighbors[second] |= self.flags[first]
        first_bit, second_bit = 1 << first * self.stride, 1 << second * self.stride
        if isinstance(constraint, NotEqual):
            for offset in constraint.offsets:
                self._unequal[first, offset] |= second_bit
                self._unequal[second, -offset] |= first_bit
            self._most_clashes = max(self._most_clashes, len(constraint.offsets))
            return
        pairs = [(x, y) for x, y in self._combinations(constraint) if (x, y) not in constraint.rows]
        counts = (n for side in zip(*pairs, strict=True) for n in Counter(side).values())
        self._most_clashes = max(self._most_clashes, max(counts, default=0))
        of_first, of_second = self.clashes[first], self.clashes[second]
        for x, y in pairs:
            of_first[x] |= second_bit << y
            of_second[y] |= first_bit << x

    def _combinations(self, constraint: Constraint) -> Iterator[tuple[int, ...]]:
        return product(*(self.values(self.initial, variable) for variable in constraint.scope))

    def _as_table(self, constraint: Constraint) -> Table:
        if isinstance(constraint, Table):
            return constraint
        rows = filter(constraint.allows, self._combinations(constraint))
        return Table(constraint.scope, frozenset(rows))

    def bit(self, variable: int, value: int) -> int:
        return 1 << variable * self.stride + value

    def count(self, domains: int, variable: int) -> int:
        return (domains & self.fields[variable]).bit_count()

    def mask(self, domains: int, variable: int) -> int:
        """One variable's field, with value 0 as the lowest bit."""
        return (domains & self.fields[variable]) >> variable * self.stride

    def values(self, domains: int, variable: int) -> list[int]:
        mask = self.mask(domains, variable)
        return [value for value in range(mask.bit_length()) if mask >> value & 1]

    def with_value(self, value: int) -> int:
        """This value in every field."""
        return self._lowest_bits << value

    def members(self, variables: int) -> Iterator[int]:
        """The numbers of a set of variables."""
        stride = self.stride
        while variables:
            lowest = variables & -variables
            yield lowest.bit_length() // stride - 1
            variables ^= lowest

    def fields_of(self, variables: int) -> int:
        return variables - (variables >> self.width)

    def more_than(self, domains: int, count: int) -> int:
        """The variables that have more than `count` values."""
        for _ in range(count):
            # Clears the lowest value of every field at once.
            domains &= (domains | self.all_variables) - self._lowest_bits
        # A field that is not empty carries into its flag.
        return (domains + self.all_fields) & self.all_variables

    def emptied(self, domains: int) -> int:
        """The variables that have no value."""
        return ~(domains + self.all_fields) & self.all_variables

    def unsupported(self, domains: int, variable: int, pruning: Pruning = Pruning.ARCS) -> int:
        """The values of others that one of this variable's constraints no longer supports."""
        own = domains & self.fields[variable]
        found = self._unsupported.get(own)
        if found is None:
            found = self.all_fields
            for value in self.values(own, variable):
                found &= self.clashes[variable][value]
            self._unsupported[own] = found
        for table in self.tables[variable]:
            if (
                pruning is Pruning.ARCS
                or (self.more_than(domains, 1) & table.flags).bit_count() < 2
            ):
                found |= table.unsupported(domains) & ~self.fields[variable]
        return found

    def able_to_prune(self, domains: int, pruning: Pruning = Pruning.ARCS) -> int:
        """The variables with so few values that they may rule one out for another."""
        most = self._most_clashes if pruning is Pruning.ARCS else 1
        if most > _MOST_WORTH_COUNTING:
            return self.all_variables
        return self.all_variables & ~self.more_than(domains, most)

    def propagate(self, domains: int, changed: int, pruning: Pruning) -> int:
        """Prunes from the `changed` variables on, until nothing changes or a domain is empty."""
        while changed and not self.emptied(domains):
            before = domains
            for variable in self.members(changed & self.able_to_prune(domains, pruning)):
                domains &= ~self.unsupported(domains, variable, pruning)
                if self.emptied(domains):
                    break
            changed = self.more_than(domains ^ before, 0)
        return domains

    def only_solution(self, domains: int) -> Solution | None:
        """The values, if every variable has exactly one."""
        if self.emptied(domains) or self.more_than(domains, 1):
            return None
        return tuple(self.mask(domains, v).bit_length() - 1 for v in range(self.size))

    def some_solution(self, domains: int) -> Solution | None:
        """One within these domains, which need not be propagated. It may raise Undecided."""
        return next(self.solutions(self.propagate(domains, self.all_variables, Pruning.ARCS)), None)

    def solutions(self, domains: int) -> Iterator[Solution]:
        """The solutions within propagated domains. Raises Undecided if the search is too long."""
        pending = [domains]
        for _ in range(_SOLVER_NODES):
            if not pending:
                return
            domains = pending.pop()
            if self.emptied(domains):
                continue
            if solution := self.only_solution(domains):
                yield solution
                continue
            several = self.more_than(domains, 1)
            _, _, variable = min(
                (self.count(domains, v), -(self.neighbors[v] & several).bit_count(), v)
                for v in self.members(several)
            )
            for value in reversed(self.values(domains, variable)):
                narrowed = domains & ~self.fields[variable] | self.bit(variable, value)
                pending.append(self.propagate(narrowed, self.flags[variable], Pruning.SINGLES))
        raise Undecided


packed_model = lru_cache(maxsize=256)(PackedModel)
