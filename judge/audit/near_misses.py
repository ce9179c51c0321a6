"""The known ways to nearly follow a rule, as changes to a right solver."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from enum import Enum

from judge.audit.space import State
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
    return (domains & state.space.fields[variable]).bit_count()


def _open_degree(state: State, variable: int) -> int:
    return (state.space.around[variable] & state.open).bit_count()


def _full_degree(state: State, variable: int) -> int:
    return state.space.around[variable].bit_count()


def _ruled_out(state: State, domains: int, variable: int, value: int) -> int:
    return (domains & state.space.clashes[variable][value]).bit_count()


def _uses(state: State, value: int) -> int:
    return (
        state.legal & state.space.planes[value] & ~state.space.fields_of(state.open)
    ).bit_count()


def _ruled_out_for_all(state: State, domains: int, variable: int, value: int) -> int:
    """As if an assigned neighbour still had every colour that none of its own neighbours has."""
    space = state.space
    taken = state.legal & ~space.fields_of(state.open)
    assigned = space.members(space.around[variable] & ~state.open)
    spare = sum(not taken & space.clashes[other][value] for other in assigned)
    return _ruled_out(state, domains, variable, value) + spare


def _ruled_out_with_leftovers(state: State, domains: int, variable: int, value: int) -> int:
    """As if an assigned neighbour still had the colours that it had when it was assigned."""
    while state.parent:
        domains |= state.parent.legal & state.space.fields[state.variable]
        state = state.parent
    return _ruled_out(state, domains, variable, value)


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
        solver = replace(solver, variable_key=lambda s, d, v: (_size(s, d, v), -_open_degree(s, v)))
    elif Rule.MRV in rules:
        solver = replace(solver, variable_key=lambda s, d, v: (_size(s, d, v),))
    elif Rule.DEGREE in rules:
        solver = replace(solver, variable_key=lambda s, d, v: (-_open_degree(s, v),))
    if Rule.LCV in rules:
        solver = replace(solver, value_key=_ruled_out)
    if Rule.AC3 in rules:
        return replace(solver, inference=Inference.ARCS)
    if Rule.FORWARD_CHECKING in rules:
        return replace(solver, inference=Inference.FORWARD)
    return solver


@dataclass(frozen=True)
class NearMiss:
    name: str
    rule: Rule
    message: str = ""
    """What to tell a student whose whole trace it explains; empty if no trace can single it out."""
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
    maps_only: bool = False
    hidden_by_mrv: bool = False
    """MRV picks an emptied variable first, which makes up for this fault."""

    @property
    def gives_up(self) -> bool:
        """Its fault is to lose solutions."""
        return not self.retries or self.inference is Inference.NOT_UNDONE

    @property
    def colors(self) -> int:
        """Four colours leave choices to get wrong; three lead to the dead ends that it needs."""
        return 3 if self.stale or self.inference or not self.retries else 4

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


_STALE = (
    "You keep the rule until your search first goes back, and break it only afterwards. Something "
    "that you count is not restored when a try is undone."
)
_STOPS_EARLY = (
    "Your AC-3 prunes more than forward checking, but stops before the domains are arc consistent. "
    "Most often arcs are not queued again, or are queued backwards: when revising (X, Y) shrinks "
    "X, queue (Z, X) for each other neighbour Z."
)

# Where two explain a trace, the earlier one is told.
NEAR_MISSES = (
    NearMiss(
        "tests_complete_assignments_only",
        Rule.BACKTRACKING,
        "Your search turns back only from complete assignments: that is generate-and-test.",
        inference=Inference.NONE,
        tests=False,
    ),
    NearMiss(
        "tries_one_value_only",
        Rule.BACKTRACKING,
        "Your search never tries a second {value} for any {variable}: it is greedy.",
        retries=False,
    ),
    NearMiss(
        "pruning_not_undone",
        Rule.BACKTRACKING,
        "Wherever your search turns back too soon, it lacks {value}s that a branch which it has "
        "left had pruned: pruning is not undone, or is undone on a shallow copy.",
        inference=Inference.NOT_UNDONE,
    ),
    NearMiss(
        "fewest_values_first",
        Rule.FIXED_ORDER,
        "Your variable order is MRV's, but this task asks for the order given.",
        (lambda s, d, v: (_size(s, d, v),),),
    ),
    NearMiss(
        "sorted_by_name",
        Rule.FIXED_ORDER,
        "You take the {variable}s in alphabetical order, not in the order given.",
        (lambda s, d, v: tuple(map(ord, str(s.space.instance.variables[v]))),),
        maps_only=True,
    ),
    NearMiss(
        "domains_never_shrink",
        Rule.MRV,
        "Your variable order is what MRV gives if domains never shrink: always the first "
        "unassigned {variable}.",
        (lambda s, d, v: (v,),),
    ),
    NearMiss(
        "largest_domain_first",
        Rule.MRV,
        "You always choose a {variable} with the most {value}s left, not the fewest.",
        (lambda s, d, v: (-_size(s, d, v),),),
    ),
    NearMiss(
        "degree_above_mrv",
        Rule.MRV,
        "You choose by degree first and by {value}s left second. It should be the other way round.",
        (
            lambda s, d, v: (-_open_degree(s, v), _size(s, d, v)),
            lambda s, d, v: (-_full_degree(s, v), _size(s, d, v)),
        ),
        maps_only=True,
    ),
    NearMiss(
        "only_degree_decides",
        Rule.MRV,
        "Your variable order is what MRV gives if domains never shrink, or if the order is "
        "computed once before the search: degree alone decides.",
        (lambda s, d, v: (-_open_degree(s, v),), lambda s, d, v: (-_full_degree(s, v),)),
        maps_only=True,
    ),
    NearMiss(
        "most_coloured_neighbours",
        Rule.MRV,
        "You choose the region with the most coloured neighbours. MRV counts colours left, and "
        "two neighbours of one colour take away only one.",
        (
            lambda s, d, v: (_open_degree(s, v) - _full_degree(s, v), -_open_degree(s, v)),
            lambda s, d, v: (_open_degree(s, v) - _full_degree(s, v),),
        ),
        maps_only=True,
    ),
    NearMiss(
        "overlooks_emptied",
        Rule.MRV,
        "You keep MRV except where a {variable} has no {value} left. None is the fewest of all: "
        "MRV takes that {variable}, and so turns back at once. Look for a test that takes 0 for "
        "'not set'.",
        (lambda s, d, v: (_size(s, d, v) or s.space.width + 1,),),
        inference=Inference.NONE,
    ),
    NearMiss("stale_mrv_counts", Rule.MRV, _STALE, stale=True, maps_only=True),
    NearMiss("index_into_wrong_list", Rule.MRV, "", (lambda s, d, v: (_scattered(s, v),),)),
    NearMiss(
        "lowest_degree_first",
        Rule.DEGREE,
        "You always choose the region with the fewest neighbours, not the most.",
        (
            lambda s, d, v: (_size(s, d, v), _open_degree(s, v)),
            lambda s, d, v: (_size(s, d, v), _full_degree(s, v)),
            lambda s, d, v: (_open_degree(s, v),),
            lambda s, d, v: (_full_degree(s, v),),
        ),
    ),
    NearMiss(
        "degree_absent",
        Rule.DEGREE,
        "You always take the first of the tied regions in the order given: there is no degree "
        "heuristic in your choice.",
        (lambda s, d, v: (_size(s, d, v), v), lambda s, d, v: (v,)),
    ),
    NearMiss(
        "first_variable_at_random",
        Rule.DEGREE,
        "Only your first region ignores degree. At the start all regions tie, so degree decides.",
        (
            lambda s, d, v: (_size(s, d, v), -_open_degree(s, v)) if s.depth else (),
            lambda s, d, v: (_size(s, d, v), -_full_degree(s, v)) if s.depth else (),
        ),
    ),
    NearMiss("stale_degrees", Rule.DEGREE, _STALE, stale=True, maps_only=True),
    NearMiss(
        "all_values_tie",
        Rule.LCV,
        "You always try the {value}s in one fixed order. LCV does that if it scores domains "
        "that are never pruned, or counts assigned neighbours: then all {value}s tie.",
        value_key=lambda s, d, v, x: x,
    ),
    NearMiss(
        "most_constraining_first",
        Rule.LCV,
        "Your order is LCV's, reversed: the {value} that rules out most comes first.",
        value_key=lambda s, d, v, x: -_ruled_out(s, d, v, x),
    ),
    NearMiss(
        "counts_assigned_neighbours",
        Rule.LCV,
        "You count the colours that assigned neighbours could still take. LCV counts only the "
        "unassigned neighbours.",
        value_key=_ruled_out_for_all,
        maps_only=True,
    ),
    NearMiss(
        "counts_leftover_domains",
        Rule.LCV,
        "You count what is left in the domains of assigned neighbours. LCV counts only the "
        "unassigned neighbours.",
        value_key=_ruled_out_with_leftovers,
        maps_only=True,
    ),
    NearMiss(
        "rarest_colour_first",
        Rule.LCV,
        "You try first the colour that assigned regions use least. LCV looks at the unassigned "
        "neighbours instead.",
        value_key=lambda s, d, v, x: _uses(s, x),
        maps_only=True,
    ),
    NearMiss(
        "commonest_colour_first",
        Rule.LCV,
        "You try first the colour that assigned regions use most. LCV looks at the unassigned "
        "neighbours instead.",
        value_key=lambda s, d, v, x: -_uses(s, x),
        maps_only=True,
    ),
    NearMiss(
        "only_first_value_ordered",
        Rule.LCV,
        "Your first {value} is always the least constraining one, but the others are not in "
        "order. Sort them all.",
        sorts=False,
    ),
    NearMiss("stale_lcv_counts", Rule.LCV, _STALE, stale=True, maps_only=True),
    NearMiss(
        "failure_ignored",
        Rule.FORWARD_CHECKING,
        "Your search is exactly plain backtracking: an emptied domain never stops it. Forward "
        "checking is not called, or its failure is ignored.",
        inference=Inference.NONE,
        hidden_by_mrv=True,
    ),
    NearMiss(
        "same_as_forward_checking",
        Rule.AC3,
        "Your AC-3 prunes exactly what forward checking prunes. It is not called during the "
        "search, or it looks only at the neighbours of the {variable} just assigned, or it finds "
        "nothing to prune because that {variable}'s domain is never cut to its one {value}.",
        inference=Inference.FORWARD,
    ),
    NearMiss(
        "prunes_nothing",
        Rule.AC3,
        "Your search is exactly plain backtracking: AC-3 is not called during it, prunes "
        "nothing, or has its failure ignored.",
        inference=Inference.NONE,
    ),
    NearMiss("no_requeue", Rule.AC3, _STOPS_EARLY, inference=Inference.SWEEP),
    NearMiss("requeued_backwards", Rule.AC3, inference=Inference.BACKWARDS),
    # On a board this one is as good as three passes over all arcs, which is nearly always enough.
    NearMiss(
        "all_arcs_requeued_backwards", Rule.AC3, inference=Inference.ALL_BACKWARDS, maps_only=True
    ),
    NearMiss(
        "failure_is_truthy",
        Rule.AC3,
        "Your AC-3 prunes, but the search goes on although a {variable} has no legal {value}. "
        "Either its failure is ignored (a tuple such as `(False, removed)` counts as true), or it "
        "misses {value}s, as when it removes them from the list that it loops over.",
        inference=Inference.UNHEEDED,
    ),
)
