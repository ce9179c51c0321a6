import re

import pytest

from judge.authoring.fairness import check_fairness
from judge.authoring.outcome import CaseCost, ProblemWarning
from judge.core.errors import Flaw
from tests.authoring.problems import problem

# Any two of A, B, C and D border each other. They come last, after eight islands.
TRAP = "".join(f"I{n}: []\n" for n in range(8)) + "A: [B, C, D]\nB: [C, D]\nC: [D]\nD: []\n"
RING = "".join(f"R{n}: [R{(n + 1) % 21}]\n" for n in range(21))


def findings(kind, task, cases):
    text = f"title: T\nkind: {kind}\ntasks:\n- {{name: t, points: 1, {task}, cases: [\n{cases}]}}"
    own = problem(text, {"trap.yaml": TRAP, "ring.yaml": RING})
    return list(check_fairness(own, 0, lambda _activity: None))


def flaws(*arguments):
    return [finding for finding in findings(*arguments) if isinstance(finding, Flaw)]


def test_a_case_that_the_reference_cannot_settle():
    [flaw] = flaws("queens", "goal: all, limits: {cpu_seconds: 0.05}", "{n: 1},\n{n: 14}")
    assert (type(flaw), flaw.line) == (Flaw, 6)
    assert "cannot settle case 'n14' of task 't'" in flaw.message


def test_a_case_that_only_some_right_solvers_finish():
    case = "{map: trap.yaml, colors: 3}"
    [flaw] = flaws("coloring", "requires: [mrv], limits: {cpu_seconds: 0.05}", case)[:1]
    assert "trap-3" in flaw.message
    assert not [
        flaw
        for flaw in flaws("coloring", "requires: [mrv, degree], limits: {cpu_seconds: 0.05}", case)
        if type(flaw) is Flaw
    ]


def test_luck_in_the_order_of_regions_is_unfair():
    case = "{map: ring.yaml, colors: 2}"
    [flaw] = flaws("coloring", "limits: {cpu_seconds: 0.02}", case)
    assert "Luck decides case 'ring-2'" in flaw.message
    assert not flaws("coloring", "requires: [fixed_order], limits: {cpu_seconds: 0.1}", case)


def test_the_suggested_limit_is_fair():
    [flaw] = flaws("queens", "goal: all, limits: {cpu_seconds: 0.1}", "{n: 7}")
    assert "is not 10 times under it" in flaw.message
    [limits] = re.findall(r"limits: \{.*\}", flaw.remedy)
    assert not flaws("queens", f"goal: all, {limits}", "{n: 7}")


def test_the_wasteful_loop_is_a_warning():
    task = "requires: [mrv], limits: {cpu_seconds: 0.2}"
    [doubt] = flaws("coloring", task, "{map: ring.yaml, colors: 2}, {map: ring.yaml, colors: 3}")
    assert type(doubt) is ProblemWarning
    assert "loops over all the tied" in doubt.message and "ring-2" in doubt.message


@pytest.mark.parametrize(("full", "sorts"), [(1.5, [Flaw]), (3, [ProblemWarning]), (4, [])])
def test_a_narrow_speed_band(full, sorts):
    found = flaws("queens", f"goal: all, speed: {{full: {full}, half: 9}}", "{n: 1}")
    assert [type(flaw) for flaw in found] == sorts


def test_the_figures_do_not_depend_on_the_clock():
    arguments = "coloring", "requires: [mrv]", "{random_map: {regions: 9}, colors: 3}"
    [cost] = findings(*arguments)
    assert [cost] == findings(*arguments)
    assert type(cost) is CaseCost and cost.fewest_nodes == 10
