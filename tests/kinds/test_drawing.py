import cmath
import math
import subprocess
import sys
from dataclasses import replace
from itertools import combinations, pairwise
from random import Random

import networkx
import pytest

from judge.kinds.coloring.drawing.colors import paints
from judge.kinds.coloring.drawing.figure import map_figure
from judge.kinds.coloring.drawing.geometry import bounds
from judge.kinds.coloring.drawing.layout import LABEL_HEIGHT, layout
from judge.kinds.coloring.instance import PALETTE, MapInstance, palette
from judge.kinds.coloring.maps import load_map
from judge.kinds.queens.figure import board_figure
from judge.kinds.queens.instance import BoardInstance
from judge.kinds.scene import Scene
from tests.reports.results import AUSTRALIA, NT, SA, planar_map, wrong

WIDTH = 60
NAMED = [
    MapInstance.named(load_map(name), palette(4)) for name in ("australia", "shunde", "guangzhou")
]
PLANAR = [planar_map(5 + seed % 14, seed, keep=(1, 0.85, 0.7)[seed % 3]) for seed in range(30)]
LARGE = [planar_map(size, size, keep) for size, keep in ((20, 1), (30, 0.7), (60, 1))]


def from_graph(graph):
    return MapInstance.named({str(v): map(str, graph[v]) for v in graph}, palette(4))


AWKWARD = [
    from_graph(graph)
    for graph in (
        networkx.star_graph(7),
        networkx.random_labeled_tree(16, seed=1),
        networkx.windmill_graph(3, 4),
        networkx.cycle_graph(9),
        networkx.complete_bipartite_graph(2, 6),
        networkx.icosahedral_graph(),
        networkx.disjoint_union_all([networkx.wheel_graph(5), *map(networkx.path_graph, (1, 2))]),
        # Rings within rings.
        networkx.cartesian_product(networkx.path_graph(9), networkx.cycle_graph(3)),
    )
]
_random = Random(0)
MISPLACED = [
    replace(each, points=tuple((_random.random(), _random.random()) for _ in each.regions))
    for each in PLANAR[:8]
]


def random_graph(size, density, seed):
    random = Random(seed)
    pairs = [pair for pair in combinations(range(size), 2) if random.random() < density]
    rows = {str(v): [str(a + b - v) for a, b in pairs if v in (a, b)] for v in range(size)}
    return MapInstance.named(rows, palette(3))


OTHERS = [
    random_graph(size, p, size) for size in (1, 2, 3, 6, 9, 12, 16) for p in (0, 0.25, 0.5, 1)
]


def plan_of(instance):
    return layout(instance.neighbors, instance.points, (WIDTH,) * len(instance.regions))


def inside(point, outline):
    """By counting the sides that a ray to the right crosses."""
    crossed = (
        (a.imag > point.imag) != (b.imag > point.imag)
        and point.real < a.real + (point.imag - a.imag) * (b - a).real / (b - a).imag
        for a, b in pairwise([*outline, outline[0]])
    )
    return sum(crossed) % 2 == 1


def far_apart(one, other):
    (low, high), (other_low, other_high) = bounds(one), bounds(other)
    return any(max(gap.real, gap.imag) > 4 for gap in (low - other_high, other_low - high))


def test_every_planar_map_is_drawn_as_a_map():
    assert all(plan_of(instance).is_map for instance in (*NAMED, *PLANAR, *LARGE, *AWKWARD))


@pytest.mark.parametrize("instance", NAMED, ids=lambda each: each.regions[0])
def test_the_bundled_maps_lie_as_their_positions_say(instance):
    places = zip(instance.points, plan_of(instance).anchors, strict=True)
    for (a, drawn_a), (b, drawn_b) in combinations(places, 2):
        assert abs(cmath.phase((drawn_a - drawn_b) / (complex(*a) - complex(*b)))) < math.tau / 8


def test_australia_is_the_right_way_up():
    at = {region.name: region for region in map_figure(AUSTRALIA, Scene()).regions}
    assert at["NT"].y < at["SA"].y < at["V"].y < at["T"].y
    assert at["WA"].x < at["SA"].x < at["NSW"].x


def test_the_layout_libraries_are_loaded_only_for_a_drawing():
    code = (
        "import sys, judge.cli, judge.grading.grader, judge.reports.html;"
        "print({'networkx', 'numpy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_a_graph_that_is_not_planar_is_never_a_map():
    assert not plan_of(random_graph(5, 1, 0)).is_map
    three_houses = {a: list("xyz") for a in "abc"} | {x: list("abc") for x in "xyz"}
    assert not plan_of(MapInstance.named(three_houses, palette(2))).is_map


def test_regions_touch_exactly_when_they_border():
    maps = (*NAMED, *PLANAR, *LARGE, *AWKWARD, *MISPLACED, *OTHERS)
    maps = [each for each in maps if plan_of(each).is_map]
    assert len(maps) > 60
    for instance in maps:
        plan = plan_of(instance)
        for (u, one), (v, other) in combinations(enumerate(plan.outlines), 2):
            if v not in instance.neighbors[u] and far_apart(one, other):
                continue
            shared = set(one) & set(other)
            if v in instance.neighbors[u]:
                assert max(abs(p - q) for p in shared for q in shared) >= 4
            else:
                assert min(abs(p - q) for p in one for q in other) >= 4
            assert not any(inside(corner, other) for corner in set(one) - shared)
        assert all(map(inside, plan.anchors, plan.outlines))


def test_no_line_of_a_graph_runs_under_a_box_that_it_does_not_join():
    graphs = [plan for plan in map(plan_of, (*PLANAR, *OTHERS)) if not plan.is_map]
    assert len(graphs) > 5
    for plan in graphs:
        for pair, line in plan.borders.items():
            along = [a + (b - a) * i / 8 for a, b in pairwise(line) for i in range(8)]
            for anchor in (p for vertex, p in enumerate(plan.anchors) if vertex not in pair):
                gaps = (point - anchor for point in along)
                assert all(abs(g.real) > WIDTH / 2 or abs(g.imag) > LABEL_HEIGHT / 2 for g in gaps)


def test_labels_never_collide():
    for instance in (*NAMED, *PLANAR, *OTHERS):
        for a, b in combinations(plan_of(instance).anchors, 2):
            assert abs((a - b).real) >= WIDTH or abs((a - b).imag) >= LABEL_HEIGHT


@pytest.mark.parametrize("points", [((0, 0),) * 7, tuple((i / 7, 0.5) for i in range(7))])
def test_useless_coordinates_are_not_trusted(points):
    plan = layout(AUSTRALIA.neighbors, points, (WIDTH,) * 7)
    assert plan.is_map
    assert plan.size.real < 600


def test_a_layout_is_the_same_every_time():
    first = plan_of(NAMED[2])
    layout.cache_clear()
    assert plan_of(NAMED[2]) == first


def test_the_conflict_is_marked_on_the_border_of_the_two_regions():
    figure = map_figure(AUSTRALIA, Scene.of_answer(wrong().shown, (NT, SA)))
    ((_, x, y),) = figure.conflicts
    nearest = sorted(figure.regions, key=lambda region: abs(complex(region.x - x, region.y - y)))
    assert {"NT", "SA"} <= {region.name for region in nearest[:3]}


def test_a_large_map_shows_the_neighbourhood_at_fault():
    instance = planar_map(200)
    a, b = 0, instance.neighbors[0][0]
    figure = map_figure(instance, Scene({a: 0, b: 0}, marked=(a, b)))
    names = {region.name for region in figure.regions}
    assert len(names) == 12
    assert {instance.regions[v] for v in (a, *instance.neighbors[a])} <= names
    assert len(figure.conflicts) == 1
    assert map_figure(instance, Scene({a: 0})) is None


def test_a_board_marks_the_attack_that_was_named():
    figure = board_figure(BoardInstance(4), Scene.of_answer((0, 1, 2, 3), marked=(1, 3)))
    assert figure.conflicts == [((1, 1), (3, 3))]


def test_a_large_board_shows_the_squares_at_fault():
    figure = board_figure(BoardInstance(200), Scene({150: 70, 155: 75, 3: 3}, marked=(150, 155)))
    ((a, b),) = figure.conflicts
    assert [(figure.columns[x], figure.rows[y]) for x, y in (a, b)] == [(150, 70), (155, 75)]
    assert len(figure.columns) == len(figure.rows) == 12


@pytest.mark.parametrize(
    ("name", "channel"),
    [("red", 0), (" RED", 0), ("红色", 0), ("G", 1), ("绿", 1), ("light blue", 2), ("#0000ff", 2)],
)
def test_a_colour_looks_like_its_name(name, channel):
    *_, paint = paints(["first", "second", "third", name])
    channels = bytes.fromhex(paint.fill[1:])
    assert channels.index(max(channels)) == channel


@pytest.mark.parametrize(
    "names", [PALETTE, palette(60), ("1", "2", "red"), ("grey", "gray", "green"), ("", " ", "<")]
)
def test_no_two_colours_share_a_fill_or_a_label(names):
    painted = paints(names)
    assert len({p.fill for p in painted}) == len({p.label for p in painted}) == len(names)
