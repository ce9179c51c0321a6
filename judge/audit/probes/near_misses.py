"""The known ways to nearly follow a rule, as changes to a right solver.

Probes are chosen to catch them, and a student whose traces fit one is told its name. In the keys,
`s` is the state, `d` the solver's domains, `v` a variable and `x` a value.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from enum import Enum

from judge.audit.model.state import State
from judge.audit.probes.measures import (
    blockers,
    full_degree,
    ruled_out_for_all,
    ruled_out_with_leftovers,
    scattered,
    size,
    size_at_start,
    sizes_of_losers,
    unassigned_degree,
    uses,
)
from judge.audit.rules.readings import ruled_out
from judge.core.terms import Rule

VariableKey = Callable[[State, int, int], tuple[float, ...]]
"""From the state, the solver's domains and a variable: the least is chosen."""
ValueKey = Callable[[State, int, int, int], float]
"""The same with a value: the least is tried first."""
LAST_FEW = 4
"""The variables for which a solver may think that the order no longer matters."""


class Inference(Enum):
    NONE = "none"
    FORWARD = "forward checking"
    NOT_UNDONE = "forward checking that is never undone"
    SWEEP = "one pass over all arcs"
    BACKWARDS = "a variable that lost a value is revised again, in place of its neighbours"
    ALL_BACKWARDS = "the same, but starting from every arc"
    UNHEEDED = "arc consistency whose failure is ignored"
    ARCS = "arc consistency"


@dataclass(frozen=True)
class Solver:
    variable_key: VariableKey = lambda state, domains, v: ()
    fewest_first: bool = False
    """Its key starts with the number of values, so most variables need not be looked at."""
    value_key: ValueKey = lambda state, domains, v, x: 0
    inference: Inference = Inference.NONE
    most_values: int | None = None
    tests: bool = True
    sorts: bool = True
    stale: Rule | None = None
    """The rule whose counts are not restored when the search goes back."""


def right_solver(rules: Collection[Rule]) -> Solver:
    solver = Solver()
    if Rule.FIXED_ORDER in rules:
        solver = replace(solver, variable_key=lambda s, d, v: (v,))
    elif Rule.MRV in rules and Rule.DEGREE in rules:
        solver = replace(
            solver, variable_key=lambda s, d, v: (size(s, d, v), -unassigned_degree(s, v))
        )
    elif Rule.MRV in rules:
        solver = replace(solver, variable_key=lambda s, d, v: (size(s, d, v),))
    elif Rule.DEGREE in rules:
        solver = replace(solver, variable_key=lambda s, d, v: (-unassigned_degree(s, v),))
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
    most_values: int | None = None
    """It tries no more than so many values for a variable."""
    tests: bool = True
    sorts: bool = True
    """If not, only its first value is in order."""
    stale: bool = False
    """Its counts are not restored when the search goes back."""
    needs_sparse_graph: bool = False
    """It is no fault, or does not show, where every variable is a neighbour of every other."""
    rare: bool = False
    """Only probes that are made for it catch it often: see `Instance.offers_rare_chances`."""
    simulated: bool = True
    """If not, it is only named: the probes for its rule's other near misses catch it too."""
    recognisable: bool = True
    """A trace can single it out, so wording/diagnosis.toml has words for it."""
    hidden_by_mrv: bool = False
    """MRV picks an emptied variable first, which makes up for this fault."""

    @property
    def gives_up(self) -> bool:
        """Its fault is to lose solutions."""
        return bool(self.most_values) or self.inference is Inference.NOT_UNDONE

    @property
    def needs_dead_ends(self) -> bool:
        """Its fault shows only where a search fails, and not in a mere choice."""
        return bool(self.stale or self.inference or self.needs_later_values)

    @property
    def needs_later_values(self) -> bool:
        """Its fault shows only once the first value of a variable has failed."""
        return bool(self.most_values) or not self.sorts

    def solver(self, rules: Collection[Rule]) -> Solver:
        right = right_solver(rules)
        return Solver(
            self.variable_keys[0] if self.variable_keys else right.variable_key,
            Rule.MRV in rules and not self.variable_keys,
            self.value_key or right.value_key,
            self.inference or right.inference,
            self.most_values,
            self.tests,
            self.sorts,
            self.rule if self.stale else None,
        )


# Where two explain a trace, the earlier one is told.
NEAR_MISSES = (
    NearMiss(
        "tests_complete_assignments_only", Rule.BACKTRACKING, inference=Inference.NONE, tests=False
    ),
    NearMiss("tries_one_value_only", Rule.BACKTRACKING, most_values=1),
    NearMiss("pruning_not_undone", Rule.BACKTRACKING, inference=Inference.NOT_UNDONE),
    NearMiss("tries_two_values_only", Rule.BACKTRACKING, most_values=2, rare=True),
    NearMiss("fewest_values_first", Rule.FIXED_ORDER, (lambda s, d, v: (size(s, d, v),),)),
    NearMiss(
        "sorted_by_name",
        Rule.FIXED_ORDER,
        (lambda s, d, v: tuple(map(ord, str(s.model.instance.variables[v]))),),
        needs_sparse_graph=True,
    ),
    NearMiss("domains_never_shrink", Rule.MRV, (lambda s, d, v: (v,),)),
    NearMiss("sorted_once", Rule.MRV, (lambda s, d, v: (size_at_start(s, v),),), simulated=False),
    NearMiss("largest_domain_first", Rule.MRV, (lambda s, d, v: (-size(s, d, v),),)),
    NearMiss(
        "degree_above_mrv",
        Rule.MRV,
        (
            lambda s, d, v: (-unassigned_degree(s, v), size(s, d, v)),
            lambda s, d, v: (-full_degree(s, v), size(s, d, v)),
        ),
        needs_sparse_graph=True,
    ),
    NearMiss(
        "only_degree_decides",
        Rule.MRV,
        (lambda s, d, v: (-unassigned_degree(s, v),), lambda s, d, v: (-full_degree(s, v),)),
        needs_sparse_graph=True,
    ),
    NearMiss(
        "most_coloured_neighbours",
        Rule.MRV,
        (
            lambda s, d, v: (
                unassigned_degree(s, v) - full_degree(s, v),
                -unassigned_degree(s, v),
            ),
            lambda s, d, v: (unassigned_degree(s, v) - full_degree(s, v),),
        ),
        needs_sparse_graph=True,
    ),
    NearMiss(
        "overlooks_emptied",
        Rule.MRV,
        (lambda s, d, v: (size(s, d, v) or s.model.width + 1,),),
        inference=Inference.NONE,
    ),
    NearMiss(
        "mrv_dropped_at_the_end",
        Rule.MRV,
        (lambda s, d, v: (size(s, d, v) if s.unassigned.bit_count() > LAST_FEW else v,),),
        rare=True,
    ),
    NearMiss("stale_mrv_counts", Rule.MRV, stale=True, needs_sparse_graph=True),
    NearMiss(
        "index_into_wrong_list",
        Rule.MRV,
        (lambda s, d, v: (scattered(s, v),),),
        recognisable=False,
    ),
    NearMiss(
        "lowest_degree_first",
        Rule.DEGREE,
        (
            lambda s, d, v: (size(s, d, v), unassigned_degree(s, v)),
            lambda s, d, v: (size(s, d, v), full_degree(s, v)),
            lambda s, d, v: (unassigned_degree(s, v),),
            lambda s, d, v: (full_degree(s, v),),
        ),
    ),
    NearMiss(
        "degree_absent", Rule.DEGREE, (lambda s, d, v: (size(s, d, v), v), lambda s, d, v: (v,))
    ),
    NearMiss(
        "first_variable_at_random",
        Rule.DEGREE,
        (
            lambda s, d, v: (size(s, d, v), -unassigned_degree(s, v)) if s.depth else (),
            lambda s, d, v: (size(s, d, v), -full_degree(s, v)) if s.depth else (),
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
        value_key=ruled_out_for_all,
        needs_sparse_graph=True,
    ),
    NearMiss(
        "counts_leftover_domains",
        Rule.LCV,
        value_key=ruled_out_with_leftovers,
        needs_sparse_graph=True,
    ),
    NearMiss(
        "rarest_colour_first",
        Rule.LCV,
        value_key=lambda s, d, v, x: uses(s, x),
        needs_sparse_graph=True,
    ),
    NearMiss(
        "commonest_colour_first",
        Rule.LCV,
        value_key=lambda s, d, v, x: -uses(s, x),
        needs_sparse_graph=True,
    ),
    NearMiss("only_first_value_ordered", Rule.LCV, sorts=False, rare=True),
    NearMiss(
        "counts_settled_neighbours",
        Rule.LCV,
        value_key=lambda s, d, v, x: sizes_of_losers(s, d, v, x).count(1),
        rare=True,
    ),
    NearMiss(
        "counts_every_blocker",
        Rule.LCV,
        value_key=lambda s, d, v, x: -blockers(s, v, x),
        needs_sparse_graph=True,
        rare=True,
    ),
    NearMiss(
        "large_domains_weigh_more",
        Rule.LCV,
        value_key=lambda s, d, v, x: sum(sizes_of_losers(s, d, v, x)),
        rare=True,
    ),
    NearMiss(
        "small_domains_weigh_more",
        Rule.LCV,
        value_key=lambda s, d, v, x: round(sum(1 / n for n in sizes_of_losers(s, d, v, x)), 9),
        rare=True,
    ),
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
