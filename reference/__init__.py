"""The model solution: textbook backtracking search for constraint problems.

Standard library only. Private to the judge: names may change between releases.
"""

from reference.baseline import generate_and_test
from reference.csp import CSP, Constraint, assuming, coloring, differ, from_constraints, queens
from reference.inference import forward_checking, maintain_arc_consistency, no_inference
from reference.ordering import degree, first_unassigned, given_order, lcv, mrv, mrv_then_degree
from reference.search import Strategy, all_solutions, first_solution, solutions
from reference.state import Counts, OutOfNodes
from reference.symmetry import canonical, distinct_placements, images

__all__ = [
    "CSP",
    "Constraint",
    "Counts",
    "OutOfNodes",
    "Strategy",
    "all_solutions",
    "assuming",
    "canonical",
    "coloring",
    "degree",
    "differ",
    "distinct_placements",
    "first_solution",
    "first_unassigned",
    "forward_checking",
    "from_constraints",
    "generate_and_test",
    "given_order",
    "images",
    "lcv",
    "maintain_arc_consistency",
    "mrv",
    "mrv_then_degree",
    "no_inference",
    "queens",
    "solutions",
]
