import os
from itertools import combinations, product
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judge.kinds.coloring.instance import MapInstance, palette
from judge.kinds.coloring.maps import load_map
from judge.kinds.expected import solve
from reference import (
    Counts,
    OutOfNodes,
    Strategy,
    all_solutions,
    coloring,
    distinct_placements,
    first_solution,
    generate_and_test,
    queens,
    solutions,
)

HEURISTICS = ("mrv", "degree", "lcv", "forward_checking", "ac3")
COMBINATIONS = [chosen for size in range(6) for chosen in combinations(HEURISTICS, size)]
STRONG = Strategy.using({"mrv", "degree", "forward_checking"})


@st.composite
def graphs(draw):
    size = draw(st.integers(1, 6))
    edges = [pair for pair in combinations(range(size), 2) if draw(st.booleans())]
    return {v: [a + b - v for a, b in edges if v in (a, b)] for v in range(size)}


@pytest.mark.parametrize(
    ("name", "borders", "counts"),
    [("australia", 9, [0, 18, 768]), ("shunde", 17, [0, 0, 3024]), ("guangzhou", 21, [0, 0, 3456])],
)
def test_counts_the_colourings_of_the_bundled_maps(name, borders, counts):
    neighbors = load_map(name)
    assert sum(map(len, neighbors.values())) == 2 * borders
    assert [len(all_solutions(coloring(neighbors, range(k)), STRONG)) for k in (2, 3, 4)] == counts


@pytest.mark.parametrize(
    ("n", "placements", "classes"),
    list(
        zip(
            range(1, 11),
            [1, 0, 0, 2, 10, 4, 40, 92, 352, 724],
            [1, 0, 0, 1, 2, 1, 6, 12, 46, 92],
            strict=True,
        )
    ),
)
def test_counts_the_placements_of_queens(n, placements, classes):
    found = [list(rows.values()) for rows in solutions(queens(n), STRONG)]
    assert (len(found), len(distinct_placements(found))) == (placements, classes)


def test_pruning_shrinks_the_search():
    def nodes(*heuristics):
        counts = Counts()
        all_solutions(queens(8), Strategy.using(heuristics), counts)
        return counts.nodes

    assert 2057 == nodes() > nodes("forward_checking") > nodes("ac3")


def test_generate_and_test_visits_every_complete_assignment():
    counts = Counts()
    assert list(generate_and_test(queens(5), counts)) == all_solutions(queens(5))
    assert counts.nodes == 5**5 < counts.checks


@settings(max_examples=30)
@given(graphs(), st.integers(1, 3), st.none() | st.integers(0, 99))
def test_every_strategy_agrees_with_brute_force_on_maps(neighbors, colors, seed):
    expected = [
        values
        for values in product(range(colors), repeat=len(neighbors))
        if all(values[a] != values[b] for a in neighbors for b in neighbors[a])
    ]
    for chosen in COMBINATIONS:
        found = solutions(coloring(neighbors, range(colors)), Strategy.using(chosen, seed))
        assert sorted(tuple(solution.values()) for solution in found) == expected


@pytest.mark.parametrize("n", range(1, 7))
def test_every_strategy_agrees_with_brute_force_on_queens(n):
    expected = [
        rows
        for rows in product(range(n), repeat=n)
        if all(len({row + slope * c for c, row in enumerate(rows)}) == n for slope in (-1, 0, 1))
    ]
    for chosen in COMBINATIONS:
        found = solutions(queens(n), Strategy.using(chosen, seed=n))
        assert sorted(tuple(solution.values()) for solution in found) == expected


def test_tie_breaks_follow_the_seed():
    def placement(seed):
        return tuple(first_solution(queens(8), Strategy.using({"mrv"}, seed)).values())

    assert placement(1) == placement(1)
    assert len({placement(seed) for seed in range(8)}) > 4


def test_a_node_budget_stops_the_search():
    with pytest.raises(OutOfNodes):
        all_solutions(queens(8), counts=Counts(max_nodes=2056))


def dimacs(name):
    """The benchmark graphs are not ours to ship."""
    folder = os.environ.get("JUDGE_TEST_DIMACS")
    if not folder:
        pytest.skip("set JUDGE_TEST_DIMACS to a folder of the DIMACS colouring graphs")
    return load_map(Path(folder, f"{name}.col"))


@pytest.mark.parametrize(
    ("name", "vertices", "edges", "chromatic"),
    [
        ("myciel3", 11, 20, 4),
        ("myciel4", 23, 71, 5),
        ("myciel5", 47, 236, 6),
        ("queen5_5", 25, 160, 5),
        ("anna", 138, 493, 11),
        ("huck", 74, 301, 11),
        ("jean", 80, 254, 10),
    ],
)
def test_colours_the_dimacs_graphs(name, vertices, edges, chromatic):
    neighbors, colors = dimacs(name), palette(chromatic)
    assert (len(neighbors), sum(map(len, neighbors.values()))) == (vertices, 2 * edges)
    found = first_solution(coloring(neighbors, colors), STRONG)
    assert all(found[region] != found[other] for region in neighbors for other in neighbors[region])
    assert set(found.values()) <= set(colors)


@pytest.mark.parametrize("steps", [2, 3])
def test_refutes_the_mycielski_graphs_with_a_colour_too_few(steps):
    size, edges = 2, [(0, 1)]
    for _ in range(steps):
        shadows = [(a + size, b) for pair in edges for a, b in (pair, pair[::-1])]
        edges += shadows + [(size + v, 2 * size) for v in range(size)]
        size = 2 * size + 1
    neighbors = {v: [a + b - v for a, b in edges if v in (a, b)] for v in range(size)}
    assert (size, len(edges)) == {2: (11, 20), 3: (23, 71)}[steps]
    assert first_solution(coloring(neighbors, range(steps + 1)), STRONG) is None


@pytest.mark.parametrize(("name", "colors"), [("myciel3", 3), ("myciel4", 4), ("anna", 10)])
def test_refutes_dimacs_graphs(name, colors):
    assert solve(MapInstance.named(dimacs(name), palette(colors))) is None
