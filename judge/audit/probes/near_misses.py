"""The known ways to nearly follow a rule, as changes to a right solver.

Probes are chosen to catch them, and a student whose traces fit one is told its name. In the keys,
`s` is the state, `d` the solver's domains, `v` a variable and `x` a value.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from enum import Enum

from judge.audit.model.state import State
from judge.audit.rules.readings import ruled_out
from judge.core.terms import Rule

VariableKey = Callable[[State, int, int], tuple[float, ...]]
"""From the state, the solver's domains and a variable: the least is chosen."""
ValueKey = Callable[[State, int, int, int], float]
"""The same with a value: the least is tried first."""


class Inference(Enum):
    NONE = "none"
    FORWARD = "forward checking"
    NOT_UNDONE = "forward checking that is never undone"
    SWEEP = "one pass over all arcs"
    BACKWARDS = "a variable that lost a value is revised again, in place of its neighbours"
    ALL_BACKWARDS = "the same, but starting from every arc"
    UNHEEDED = "arc consistency whose failure is ignored"
    ARCS = "arc consistency"


def _size(state: State, domains: int, variable: int) -> int:
    return (domains & state.model.fields[variable]).bit_count()


def _unassigned_degree(state: State, variable: int) -> int:
    return (state.model.neighbors[variable] & state.unassigned).bit_count()


def _full_degree(state: State, variable: int) -> int:
    return state.model.neighbors[variable].bit_count()


def _uses(state: State, value: int) -> int:
    return (
        state.legal & state.model.with_value(value) & ~state.model.fields_of(state.unassigned)
    ).bit_count()


def _ruled_out_for_all(state: State, domains: int, variable: int, value: int) -> int:
    """As if an assigned neighbour still had every value that none of its own neighbours has."""
    model = state.model
    taken = state.legal & ~model.fields_of(state.unassigned)
    assigned = model.members(model.neighbors[variable] & ~state.unassigned)
    spare = sum(not taken & model.clashes[other][value] for other in assigned)
    return ruled_out(state, domains, variable, value) + spare


def _ruled_out_with_leftovers(state: State, domains: int, variable: int, value: int) -> int:
    """As if an assigned neighbour still had the values that it had when it was assigned."""
    while state.parent:
        domains |= state.parent.legal & state.model.fields[state.variable]
        state = state.parent
    return ruled_out(state, domains, variable, value)


def _scattered(state: State, variable: int) -> int:
    """As good as random, and the same on every run."""
    return (variable * 7919 + state.depth * 104_729 + state.used * 31) % 101


@dataclass(frozen=True)
class Solver:
    variable_key: VariableKey = lambda state, domains, v: ()
    value_key: ValueKey = lambda state, domains, v, x: 0
    inference: Inference = Inference.NONE
    retries: bool = True
    tests: bool = True
    stale: Rule | None = None
    """The rule whose counts are not restored when the search goes back."""


def right_solver(rules: Collection[Rule]) -> Solver:
    solver = Solver()
    if Rule.FIXED_ORDER in rules:
        solver = replace(solver, variable_key=lambda s, d, v: (v,))
    elif Rule.MRV in rules and Rule.DEGREE in rules:
        solver = replace(
            solver, variable_key=lambda s, d, v: (_size(s, d, v), -_unassigned_degree(s, v))
        )
    elif Rule.MRV in rules:
        solver = replace(solver, variable_key=lambda s, d, v: (_size(s, d, v),))
    elif Rule.DEGREE in rules:
        solver = replace(solver, variable_key=lambda s, d, v: (-_unassigned_degree(s, v),))
    if Rule.LCV in rules:
        solver = replace(solver, value_key=ruled_out)
    if Rule.AC3 in rules:
        return replace(solver, inference=Inference.ARCS)
    if Rule.FORWARD_CHECKING in rules:
        return replace(solver, inference=Inference.FORWARD)
    return solver


@dataclass(frozen=True)
class NearMiss:
    name: str
    rule: Rule
    variable_keys: tuple[VariableKey, ...] = ()
    """Its variants; the first is the one that is simulated."""
    value_key: ValueKey | None = None
    inference: Inference | None = None
    retries: bool = True
    tests: bool = True
    sorts: bool = True
    """If not, only its first value is in order. That is named where it shows, but not probed for:
    no planar map is known on which a strong solver often comes to the second of three values."""
    stale: bool = False
    """Its counts are not restored when the search goes back."""
    needs_sparse_graph: bool = False
    """It is no fault, or does not show, where every variable is a neighbour of every other."""
    recognisable: bool = True
    """A trace can single it out, so wording/diagnosis.toml has words for it."""
    hidden_by_mrv: bool = False
    """MRV picks an emptied variable first, which makes up for this fault."""

    @property
    def gives_up(self) -> bool:
        """Its fault is to lose solutions."""
        return not self.retries or self.inference is Inference.NOT_UNDONE

    @property
    def needs_dead_ends(self) -> bool:
        """Its fault shows only where a search fails, and not in a mere choice."""
        return bool(self.stale or self.inference or not self.retries)

    def solver(self, rules: Collection[Rule]) -> Solver:
        right = right_solver(rules)
        return Solver(
            self.variable_keys[0] if self.variable_keys else right.variable_key,
            self.value_key or right.value_key,
            self.inference or right.inference,
            self.retries,
            self.tests,
            self.rule if self.stale else None,
        )


# Where two explain a trace, the earlier one is told.
NEAR_MISSES = (
    NearMiss(
        "tests_complete_assignments_only", Rule.BACKTRACKING, inference=Inference.NONE, tests=False
    ),
    NearMiss("tries_one_value_only", Rule.BACKTRACKING, retries=False),
    NearMiss("pruning_not_undone", Rule.BACKTRACKING, inference=Inference.NOT_UNDONE),
    NearMiss("fewest_values_first", Rule.FIXED_ORDER, (lambda s, d, v: (_size(s, d, v),),)),
    NearMiss(
        "sorted_by_name",
        Rule.FIXED_ORDER,
        (lambda s, d, v: tuple(map(ord, str(s.model.instance.variables[v]))),),
        needs_sparse_graph=True,
    ),
    NearMiss("domains_never_shrink", Rule.MRV, (lambda s, d, v: (v,),)),
    NearMiss("largest_domain_first", Rule.MRV, (lambda s, d, v: (-_size(s, d, v),),)),
    NearMiss(
        "degree_above_mrv",
        Rule.MRV,
        (
            lambda s, d, v: (-_unassigned_degree(s, v), _size(s, d, v)),
            lambda s, d, v: (-_full_degree(s, v), _size(s, d, v)),
        ),
        needs_sparse_graph=True,
    ),
    NearMiss(
        "only_degree_decides",
        Rule.MRV,
        (lambda s, d, v: (-_unassigned_degree(s, v),), lambda s, d, v: (-_full_degree(s, v),)),
        needs_sparse_graph=True,
    ),
    NearMiss(
        "most_coloured_neighbours",
        Rule.MRV,
        (
            lambda s, d, v: (
                _unassigned_degree(s, v) - _full_degree(s, v),
                -_unassigned_degree(s, v),
            ),
            lambda s, d, v: (_unassigned_degree(s, v) - _full_degree(s, v),),
        ),
        needs_sparse_graph=True,
    ),
    NearMiss(
        "overlooks_emptied",
        Rule.MRV,
        (lambda s, d, v: (_size(s, d, v) or s.model.width + 1,),),
        inference=Inference.NONE,
    ),
    NearMiss("stale_mrv_counts", Rule.MRV, stale=True, needs_sparse_graph=True),
    NearMiss(
        "index_into_wrong_list",
        Rule.MRV,
        (lambda s, d, v: (_scattered(s, v),),),
        recognisable=False,
    ),
    NearMiss(
        "lowest_degree_first",
        Rule.DEGREE,
        (
            lambda s, d, v: (_size(s, d, v), _unassigned_degree(s, v)),
            lambda s, d, v: (_size(s, d, v), _full_degree(s, v)),
            lambda s, d, v: (_unassigned_degree(s, v),),
            lambda s, d, v: (_full_degree(s, v),),
        ),
    ),
    NearMiss(
        "degree_absent", Rule.DEGREE, (lambda s, d, v: (_size(s, d, v), v), lambda s, d, v: (v,))
    ),
    NearMiss(
        "first_variable_at_random",
        Rule.DEGREE,
        (
            lambda s, d, v: (_size(s, d, v), -_unassigned_degree(s, v)) if s.depth else (),
            lambda s, d, v: (_size(s, d, v), -_full_degree(s, v)) if s.depth else (),
        ),
    ),
    NearMiss("stale_degrees", Rule.DEGREE, stale=True, needs_sparse_graph=True),
    NearMiss("all_values_tie", Rule.LCV, value_key=lambda s, d, v, x: x),
    NearMiss(
        "most_constraining_first", Rule.LCV, value_key=lambda s, d, v, x: -ruled_out(s, d, v, x)
    ),
    NearMiss(
        "counts_assigned_neighbours",
        Rule.LCV,
        value_key=_ruled_out_for_all,
        needs_sparse_graph=True,
    ),
    NearMiss(
        "counts_leftover_domains",
        Rule.LCV,
        value_key=_ruled_out_with_leftovers,
        needs_sparse_graph=True,
    ),
    NearMiss(
        "rarest_colour_first",
        Rule.LCV,
        value_key=lambda s, d, v, x: _uses(s, x),
        needs_sparse_graph=True,
    ),
    NearMiss(
        "commonest_colour_first",
        Rule.LCV,
        value_key=lambda s, d, v, x: -_uses(s, x),
        needs_sparse_graph=True,
    ),
    NearMiss("only_first_value_ordered", Rule.LCV, sorts=False),
    NearMiss("stale_lcv_counts", Rule.LCV, stale=True, needs_sparse_graph=True),
    NearMiss(
        "failure_ignored", Rule.FORWARD_CHECKING, inference=Inference.NONE, hidden_by_mrv=True
    ),
    NearMiss("same_as_forward_checking", Rule.AC3, inference=Inference.FORWARD),
    NearMiss("prunes_nothing", Rule.AC3, inference=Inference.NONE),
    NearMiss("no_requeue", Rule.AC3, inference=Inference.SWEEP),
    NearMiss("requeued_backwards", Rule.AC3, inference=Inference.BACKWARDS, recognisable=False),
    # On a board this one is as good as three passes over all arcs, which is nearly always enough.
    NearMiss(
        "all_arcs_requeued_backwards",
        Rule.AC3,
        inference=Inference.ALL_BACKWARDS,
        needs_sparse_graph=True,
        recognisable=False,
    ),
    NearMiss("failure_is_truthy", Rule.AC3, inference=Inference.UNHEEDED),
)
