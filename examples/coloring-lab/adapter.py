"""Calls f(map, state, domain), and reads the state that it prints."""

import ast
import re
from functools import partial

import judge_adapter
import lab


def grade(name, neighbors, colors):
    state = dict.fromkeys(neighbors, 0)
    printed = judge_adapter.call(getattr(lab, name), neighbors, state, colors).stdout
    if "no solution" in printed.lower():
        return None
    try:
        shown = dict(ast.literal_eval(re.findall(r"\{[^{}]*\}", printed)[-1]))
    except (IndexError, SyntaxError, TypeError, ValueError):
        raise judge_adapter.BadOutput("Expected the state, or the words 'no solution'.") from None
    return {region: color for region, color in shown.items() if color != 0}


plain = partial(grade, "backtrack")
forward = partial(grade, "backtrack_fc")
heuristic = partial(grade, "backtrack_mrv")
