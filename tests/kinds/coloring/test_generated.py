from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judge.core.errors import ProblemError
from judge.core.terms import Rule
from judge.kinds import KINDS
from judge.kinds.coloring.instance import MapInstance, palette
from judge.kinds.coloring.random_maps import RandomMap
from judge.kinds.expected import as_csp, every_solution, solve
from reference import Counts, Strategy, first_solution


def cross(a, b, c, d):
    def side(p, q, r):
        return (q[0] - p[0]) * (r[1] - p[1]) - (q[1] - p[1]) * (r[0] - p[0])

    return side(a, b, c) * side(a, b, d) < 0 and side(c, d, a) * side(c, d, b) < 0


@settings(max_examples=40)
@given(st.integers(8, 24), st.integers(2, 3), st.booleans(), st.integers())
def test_a_random_map_is_planar_connected_and_as_solvable_as_asked(size, colors, solvable, seed):
    source = RandomMap(size, palette(colors), solvable)
    drawn = source.draw(str(seed))
    assert drawn == source.draw(str(seed)) != source.draw("another")
    assert (first_solution(as_csp(drawn), Strategy.using({"mrv", "ac3"})) is not None) == solvable
    assert (solve(drawn) is not None) == solvable
    reached = [0]
    for region in reached:
        reached += set(drawn.neighbors[region]) - set(reached)
    assert len(reached) == size
    points = drawn.points
    lines = [(points[a], points[b]) for a in range(size) for b in drawn.neighbors[a] if a < b]
    assert not any(cross(*first, *second) for first, second in combinations(lines, 2))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("order", [Rule.MRV, Rule.FIXED_ORDER])
def test_tie_breaks_hardly_change_the_work_on_timed_maps(order, seed):
    requires = (order, Rule.FORWARD_CHECKING)
    instances = KINDS["coloring"].timed_instances(requires, seed)
    assert sorted(solve(instance) is None for instance in instances) == [False, True]
    assert len({sum(map(len, instance.neighbors)) for instance in instances}) == 1
    totals = []
    for tie_break in range(6):
        counts = Counts()
        for instance in instances:
            first_solution(as_csp(instance), Strategy.using(requires, tie_break), counts)
        totals.append(counts.nodes)
    assert max(totals) < 2 * min(totals)


def test_too_many_solutions_is_the_authors_fault():
    islands = MapInstance.named({str(region): [] for region in range(12)}, palette(4))
    with pytest.raises(ProblemError, match="more than 20,000 solutions"):
        every_solution(islands)
