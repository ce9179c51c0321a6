import subprocess
import sys

import pytest

from judge.audit.model.packed import Pruning
from tests.audit.oracle import Oracle
from tests.audit.solvers import EVERY_RULE, MAPS, QUEENS, changed, line_of

KEY = "(len(domains[r]), -degree(r))"
COST = "c in domains[other] for other in neighbors[region] if other in free"
COST_FOR_ALL = "c not in map(given.get, neighbors[other]) for other in neighbors[region]"


def violated(task):
    return {rule: found for rule, found in task.rules.items() if found.verdict != "used"}


def test_the_unchanged_solver_keeps_every_rule(graded):
    assert violated(graded("coloring", EVERY_RULE, MAPS).tasks[0]) == {}


def test_the_last_region_needs_no_trace(graded):
    source = changed(MAPS, "if not free:", "if len(free) == 1:")
    source = changed(source, "return given", "return {**given, free[0]: domains[free[0]][-1]}")
    assert violated(graded("coloring", EVERY_RULE, source).tasks[0]) == {}


def test_a_tied_loop_that_traces_after_inference_keeps_every_rule(graded):
    tied_loop = """
    def search(given, domains):
        free = [r for r in neighbors if len(domains[r]) > 1]
        if not free:
            return {r: domains[r][0] for r in neighbors}
        free.sort(key=lambda r: (len(domains[r]), -len(neighbors[r])))
        for region in (r for r in free if len(domains[r]) == len(domains[free[0]])):
            cost = lambda c: sum(c in domains[other] for other in neighbors[region])
            for color in sorted(domains[region], key=cost):
                if pruned := propagate({**domains, region: [color]}, [region]):
                    trace(region, color)
                    if answer := search(given, pruned):
                        return answer

    return search({}"""
    [task] = graded(
        "coloring", EVERY_RULE, changed(MAPS, "\n    return search({}", tied_loop)
    ).tasks
    assert violated(task) == {}
    assert "tied_loop" in [advice.name for advice in task.advice]


@pytest.mark.parametrize(
    ("old", "new", "rule", "diagnosis"),
    [
        (KEY, "(-len(domains[r]), -degree(r))", "mrv", "largest_domain_first"),
        (KEY, "(-degree(r), len(domains[r]))", "mrv", "degree_above_mrv"),
        (KEY, "(len(domains[r]), degree(r))", "degree", "lowest_degree_first"),
        (KEY, "len(domains[r])", "degree", "degree_absent"),
        ("key=cost", "key=cost, reverse=True", "lcv", "most_constraining_first"),
        ("key=cost", "key=colors.index", "lcv", "all_values_tie"),
        ("key=cost", "key=len", "lcv", "all_values_tie"),
        (COST, COST_FOR_ALL, "lcv", "counts_assigned_neighbours"),
        ("queue.append(other)", "pass", "ac3", "same_as_forward_checking"),
        # No known near miss explains these.
        (KEY, "(len(domains[r]), degree(r) % 3)", "degree", None),
        ("key=cost", "key=lambda c: (cost(c) + len(given)) % 2", "lcv", None),
    ],
)
def test_one_fault_costs_one_rule_and_is_named_only_if_known(graded, old, new, rule, diagnosis):
    found = violated(graded("coloring", EVERY_RULE, changed(MAPS, old, new)).tasks[0])
    assert list(found) == [rule]
    assert found[rule].verdict == "violated"
    assert getattr(found[rule].diagnosis, "name", None) == diagnosis


def test_a_counterexample_can_be_checked_by_eye_and_reproduced(graded, tmp_path):
    source = changed(MAPS, KEY, "(-len(domains[r]), -degree(r))")
    finding = graded("coloring", EVERY_RULE, source).tasks[0].rules["mrv"]
    example = finding.counterexample
    left = Oracle(example.instance).domains(dict(example.path), Pruning.ARCS)
    assert [set(values) for values in example.domains] == list(left.values())
    chosen, better = example.step[0], example.marked[0]
    assert len(left[better]) < len(left[chosen])
    assert len(example.path) == 1
    names = example.instance.regions
    assert finding.message == (
        f"You chose {names[chosen]}, with {len(left[chosen])} colours left; "
        f"{names[better]} had {len(left[better])}."
    )
    assert (example.file, example.line) == ("s.py", line_of(source, "trace(region"))

    assert reproduced(example, source, tmp_path).split()[1] == names[chosen]


def reproduced(example, source, folder):
    """The line that the reproduction promises, once it has been seen."""
    (folder / "s.py").write_text(source)
    (folder / "judge_trace.py").write_text("def trace(*step, depth=None): pass")
    command = [sys.executable, "-c", example.reproduce]
    printed = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
    promised = example.reproduce.partition("# Look for the line: ")[2].splitlines()[0]
    assert promised in printed.stdout.splitlines()
    return promised


def test_a_random_solver_is_reproduced(graded, tmp_path):
    source = "import random" + changed(MAPS, "-degree(r)", "random.random()")
    source = changed(source, "key=cost", "key=lambda c: random.random()")
    for finding in violated(graded("coloring", EVERY_RULE, source).tasks[0]).values():
        assert reproduced(finding.counterexample, source, tmp_path)


def test_tries_beyond_the_board_count_in_the_reproduction(graded, tmp_path):
    source = changed(QUEENS, "    column = len(rows)", "    column = len(rows)\n    trace(n, 0)")
    task = "requires: [forward_checking], cases: [{n: 4}]"
    [finding] = violated(graded("queens", task, source).tasks[0]).values()
    assert reproduced(finding.counterexample, source, tmp_path)
