"""A fault in going back, or in looking ahead, is named only when the name is true."""

import pytest

from tests.audit.solvers import EVERY_RULE, MAPS, changed

FORWARD = """
from judge_trace import trace

def solve(neighbors, colors):
    def prune(domains, region, color, given):
        alive = True
        for other in neighbors[region]:
            if other not in given:
                domains[other].discard(color)
                alive &= bool(domains[other])
        return alive

    def search(given, domains):
        free = [r for r in neighbors if r not in given]
        if not free:
            return given
        region = free[0]
        for color in sorted(domains[region]):
            trace(region, color)
            left = {r: set(domains[r]) for r in domains}
            if prune(left, region, color, given):
                if answer := search({**given, region: color}, left):
                    return answer

    return search({}, {region: set(colors) for region in neighbors})
"""
IN_ORDER = "requires: [backtracking, forward_checking], cases: [{map: australia, colors: 3}]"
BY_MRV = "requires: [backtracking, mrv], cases: [{map: australia, colors: 3}]"
NEVER_STOPS = changed(FORWARD, "return alive", "return True")


def named(task):
    broken = {rule: found for rule, found in task.rules.items() if found.verdict == "violated"}
    return {rule: getattr(found.diagnosis, "name", None) for rule, found in broken.items()}


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("return alive", "return True", {"forward_checking": "failure_ignored"}),
        ("alive &=", "alive =", {"forward_checking": None}),
        ("set(domains[r])", "domains[r]", {"backtracking": "pruning_not_undone"}),
        (
            "sorted(domains[region])",
            "sorted(domains[region])[:2]",
            {"backtracking": "tries_two_values_only"},
        ),
    ],
)
def test_forward_checking(graded, old, new, expected):
    assert named(graded("coloring", IN_ORDER, changed(FORWARD, old, new)).tasks[0]) == expected


def test_a_search_that_loses_solutions_is_not_told_to_move_its_trace_line(graded):
    source = changed(FORWARD, "sorted(domains[region])", "sorted(domains[region])[:2]")
    finding = graded("coloring", IN_ORDER, source).tasks[0].rules["forward_checking"]
    assert (finding.verdict, finding.hint.code) == ("unproven", "audit.gives_up_hint")


@pytest.mark.parametrize(
    ("count", "expected"),
    [
        ("len(domains[r])", {}),
        # To stop looking at the first forced region is a shortcut, and no fault.
        ("max(len(domains[r]), 1)", {}),
        ("len(domains[r]) or 9", {"mrv": "overlooks_emptied"}),
    ],
)
def test_mrv_must_see_an_emptied_region(graded, count, expected):
    source = changed(NEVER_STOPS, "free[0]", f"min(free, key=lambda r: {count})")
    [task] = graded("coloring", BY_MRV, source).tasks
    assert named(task) == expected
    assert task.rules["mrv"].message.endswith("had 0." if expected else "every step we checked.")


def test_an_ignored_failure_of_propagation_does_not_cost_mrv(graded):
    unheeded = """
    def propagate(domains, queue):
        arcs = [(other, queue[0]) for other in neighbors[queue[0]]]
        while arcs and all(domains.values()):
            tail, head = arcs.pop()
            if len(domains[head]) == 1 and domains[head][0] in domains[tail]:
                domains[tail] = [c for c in domains[tail] if c != domains[head][0]]
                arcs += [(other, tail) for other in neighbors[tail] if other != head]
        return domains

    def search("""
    source = changed(MAPS, "\n    def search(", unheeded)
    legal = "if color not in map(given.get, neighbors[region]) and ("
    [task] = graded("coloring", EVERY_RULE, changed(source, "if pruned and (", legal)).tasks
    assert named(task) == {"forward_checking": None, "ac3": "failure_is_truthy"}


def test_propagation_that_stops_early(graded):
    source = changed(MAPS, "queue.append(other)", "queue += [other] * (region == start)")
    source = changed(
        source, "        while queue:", "        [start] = queue\n        while queue:"
    )
    assert named(graded("coloring", EVERY_RULE, source).tasks[0]) == {"ac3": "no_requeue"}


def test_counts_that_are_not_restored(graded):
    source = changed(MAPS, "    def search(", "    seen = set()\n\n    def search(")
    source = changed(source, "trace(region, color)", "trace(region, color); seen.add(region)")
    source = changed(source, "sum(other in free for", "sum(other not in seen for")
    assert named(graded("coloring", EVERY_RULE, source).tasks[0]) == {"degree": "stale_degrees"}


def test_an_untraced_last_region_does_not_hide_lost_solutions(graded):
    source = changed(FORWARD, "free[0]", "min(free, key=lambda r: len(domains[r]))")
    source = changed(source, "if not free:", "if len(free) == 1:")
    source = changed(
        source, "return given", "return found.append({**given, free[0]: min(domains[free[0]])})"
    )
    source = changed(source, "    return search({}", "    found = []\n    search({}")
    [task] = graded("coloring", f"goal: all, {BY_MRV}", f"{source}    return found").tasks
    assert task.rules["backtracking"].verdict == "violated"
