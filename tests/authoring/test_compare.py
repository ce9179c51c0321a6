import csv
from xml.etree import ElementTree

import pytest

from judge.authoring.compare import Experiment, Figure, Measure, Row, Trial, compare
from judge.authoring.effort import Effort, measure
from judge.core.terms import Goal
from judge.kinds.coloring.instance import MapInstance, palette
from judge.kinds.coloring.maps import load_map
from judge.kinds.queens.instance import BoardInstance
from reference import Strategy, queens, solutions
from tests.authoring.commands import judge
from tests.browser import browser, page  # noqa: F401


def nodes(instance, goal=Goal.ONE, runs=5, max_nodes=3000, seed=0):
    comparison = compare(Experiment("", instance, goal, runs, max_nodes, seed))
    return {
        row.method.name: [trial.effort.nodes for trial in row.trials] for row in comparison.rows
    }


def test_the_counts_are_the_textbooks():
    eight = nodes(BoardInstance(8), Goal.ALL, runs=1)
    assert eight["Plain backtracking"] == [2057]
    assert eight["Generate and test"] == [3000]
    assert eight["All, with AC-3"] < eight["Forward checking only"] < eight["Plain backtracking"]
    assert not any("degree" in name.lower() for name in eight)
    australia = MapInstance.named(load_map("australia"), palette(2))
    assert nodes(australia, runs=2)["Generate and test"] == [2**7, 2**7]


def test_the_spread_comes_from_the_seed():
    first, again, other = (nodes(BoardInstance(6), max_nodes=200, seed=seed) for seed in (1, 1, 2))
    assert first == again != other
    assert len(set(first["MRV only"])) > 1


def test_a_hopeless_method_is_not_run_again():
    assert nodes(BoardInstance(30), Goal.ALL, runs=50, max_nodes=2)["LCV only"] == [2, 2, 2]


def test_costly_nodes_stop_a_run_early():
    def search(csp, counts):
        return solutions(csp, Strategy.using(["mrv"]), counts)

    effort = measure(search, queens(40), Goal.ALL, max_steps=10_000, max_nodes=500)
    assert not effort.finished and effort.nodes < 20


@pytest.mark.parametrize(
    ("finished", "bounds"),
    [
        ((True, True, True), (False, False, False)),
        ((True, True, False), (False, False, True)),
        ((True, False, True), (False, True, True)),
        ((False, False, False), (True, True, True)),
    ],
)
def test_a_stopped_run_makes_a_figure_a_lower_bound(finished, bounds):
    trials = [Trial(Effort(n, 0, 0, done, 0), 0) for n, done in enumerate(finished, 1)]
    spread = Row(None, tuple(trials)).spread(Measure.NODES)
    assert [spread.least, spread.median, spread.most] == list(map(Figure, (1, 2, 3), bounds))


def test_the_command_writes_a_table_and_a_chart(tmp_path, page):  # noqa: F811
    name = "<i>&town"
    (tmp_path / f"{name}.col").write_text("p edge 4 5\ne 1 2\ne 2 3\ne 3 4\ne 4 1\ne 1 3\n")
    options = ["--colors", 3, "--goal", "all", "--runs", 2, "--max-nodes", 50]
    ran = judge("compare", f"{name}.col", *options, cwd=tmp_path)
    assert "every solution: 6 in all" in ran.stdout and ">50" in ran.stdout

    out = tmp_path / "comparison"
    rows = list(csv.DictReader((out / "compare.csv").read_text("utf-8-sig").splitlines()))
    blind, plain = ((row["method"], row["stopped"], row["nodes_median"]) for row in rows[:2])
    assert (blind, plain) == (("Generate and test", "2", "50"), ("Plain backtracking", "0", "22"))
    assert name in ElementTree.parse(out / "compare.svg").find("{*}title").text

    page.set_viewport_size({"width": 375, "height": 700})
    page.goto((out / "compare.html").as_uri())
    assert page.inner_text("h1") == f"{name}: 4 regions, 3 colours"
    assert page.locator("tbody tr").count() == len(rows) == 13
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    assert page.evaluate(INSIDE_THE_CHART)


INSIDE_THE_CHART = """() => {
    const svg = document.querySelector("svg"), frame = svg.viewBox.baseVal, all = svg.getBBox();
    return all.x >= 0 && all.y >= 0 && all.width <= frame.width && all.height <= frame.height;
}"""


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["shundee"], "Did you mean 'shunde'?"),
        (["0"], "from 1 to 100"),
        (["8", "--colors", "3"], "--colors is for a map"),
    ],
)
def test_a_wrong_call_is_explained(tmp_path, words, message):
    ran = judge("compare", *words, cwd=tmp_path)
    assert ran.returncode == 2 and message in ran.stderr
    assert not list(tmp_path.iterdir())
