"""Each small slip of `adjustable.py`, with each set of heuristics and tie-break, on each kind."""

from dataclasses import replace
from itertools import product
from typing import NamedTuple

from judge.core.terms import Goal, Rule
from tests.corpus.catalog import ROOT, Trial, trials

_ENTRIES = {"binary": "csp"} | {
    n: n for n in ("coloring", "queens", "sudoku", "futoshiki", "crossword")
}
"""By setup."""
_ORDERS = ((Rule.MRV,), (Rule.MRV, Rule.DEGREE))
_INFERENCES = (Rule.FORWARD_CHECKING, Rule.AC3)
_SLIPS = {
    "": None,
    "two_values_only": Rule.BACKTRACKING,
    "mrv_not_at_the_end": Rule.MRV,
    "degree_only_at_first": Rule.DEGREE,
    "lcv_first_only": Rule.LCV,
    "lcv_weighted_down": Rule.LCV,
    "lcv_weighted_up": Rule.LCV,
    "no_requeue": Rule.AC3,
}


class Variant(NamedTuple):
    trial: Trial
    source: str


def variants():
    setups = {trial.setup.name: trial.setup for trial in trials()}
    code = (ROOT / "adjustable.py").read_text(encoding="utf-8")
    for setup, order, inference, slip, ties in product(
        _ENTRIES, _ORDERS, _INFERENCES, _SLIPS, (1, -1)
    ):
        rules, broken = (Rule.BACKTRACKING, *order, Rule.LCV, inference), _SLIPS[slip]
        if (broken and broken not in rules) or (setup == "queens" and Rule.DEGREE in rules):
            continue
        # Arc consistency leaves MRV nothing to choose among the last four of a square or a board.
        if (
            broken is Rule.MRV
            and inference is Rule.AC3
            and setup in ("sudoku", "futoshiki", "queens")
        ):
            continue
        name = f"{slip or 'right'}, ties to the {'first' if ties == 1 else 'last'}"
        breaks = frozenset({broken} - {None})
        trial = Trial(
            "", name, _ENTRIES[setup], setups[setup], Goal.ONE, rules, breaks, frozenset()
        )
        if broken:  # One slip can hide or imitate another, and the other rules are not the point.
            trial = replace(trial, open=frozenset(rules) - breaks)
        settings = tuple(map(str, rules)), slip, ties
        yield Variant(trial, f"{code}\nRULES, SLIP, TIES = {settings}\n")
