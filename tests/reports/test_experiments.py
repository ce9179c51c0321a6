"""The table and the plot for a lab report, from a real grading."""

import base64
import csv
import re
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from judge.cli import cli
from judge.core.terms import CaseVerdict
from judge.grading.result import Result
from judge.reports.experiments import Axis, experiment_files
from judge.reports.html import render_report

PROBLEM = """\
title: Variants
kind: coloring
tasks:
  - name: plain
    points: 1
    cases: &cases
      - {name: "=oz <&>", map: australia, colors: 3}
      - {name: secret, map: australia, colors: 4, hidden: true}
  - {name: twice, points: 1, cases: *cases}
"""
SOLVER = """\
from judge_trace import trace

def plain(neighbors, colors, repeats=1):
    answer = {}
    for region in sorted(neighbors, key=lambda region: -len(neighbors[region])):
        answer[region] = next(c for c in colors if c not in map(answer.get, neighbors[region]))
        for _ in range(repeats):
            trace(region, answer[region])
    return answer

def twice(neighbors, colors):
    return plain(neighbors, colors, 2)
"""
SVG = "{http://www.w3.org/2000/svg}"


def check(folder, solver):
    (folder / "problem.yaml").write_text(PROBLEM)
    (folder / "solver.py").write_text(solver)
    options = ["--sandbox", "none", "--staff", "--json", folder / "result.json"]
    arguments = ["check", folder, folder / "solver.py", *options, "--experiments", folder / "out"]
    return CliRunner().invoke(cli, list(map(str, arguments)))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("variants")
    done = check(folder, SOLVER)
    assert done.exit_code == 0, done.output
    return folder


@pytest.fixture(scope="module")
def result(folder):
    return Result.from_json((folder / "result.json").read_text())


def test_the_table_has_each_task_on_each_visible_case(folder):
    with (folder / "out/experiments.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    told = [(row["task"], row["case"], row["tries"], row["reference_tries"]) for row in rows]
    assert told == [("plain", "'=oz <&>", "7", "7"), ("twice", "'=oz <&>", "14", "7")]
    for row in rows:
        assert 0 < float(row["cpu_seconds"]) < 2
        assert 0 < float(row["reference_cpu_seconds"]) < 2


def test_the_plot_places_tries_on_its_scale(folder):
    plot = ElementTree.parse(folder / "out/experiments.svg").getroot()
    texts = [text.text for text in plot.iter(f"{SVG}text")]
    assert "=oz <&>" in texts
    assert "secret" not in texts
    ten = [float(t.get("x")) for t in plot.iter(f"{SVG}text") if t.text == "10"][-1]
    _, seven, _, fourteen, _legend = (float(dot.get("cx")) for dot in plot.iter(f"{SVG}circle"))
    assert seven < ten < fourteen


def test_the_report_holds_the_same_files_even_for_staff(folder, result):
    links = re.findall(
        r'download="(.+?)" href="data:.+?;base64,(.+?)"', render_report(result, staff=True)
    )
    files = {path.name: path.read_bytes() for path in (folder / "out").iterdir()}
    assert {name: base64.b64decode(data) for name, data in links} == files


def test_a_stopped_run_is_marked_and_missing_figures_stay_empty(result):
    task = result.tasks[0]
    unknown = dict.fromkeys(("nodes", "reference_nodes", "reference_cpu_seconds"))
    case = replace(task.cases[0], verdict=CaseVerdict.TIME_LIMIT, cpu_seconds=3.0, **unknown)
    files = experiment_files(replace(result, tasks=(replace(task, cases=(case,)),)))
    assert files["experiments.csv"].endswith(b"time_limit,3,,,\r\n")
    assert b"at least this much" in files["experiments.svg"]


def test_code_that_ran_on_nothing_is_told_so(tmp_path):
    assert "No experiments were written" in check(tmp_path, "def plain(:\n").output
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("values", [[1], [10, 10], [0, None], [2e-5, 30], [1, 10**9]])
def test_an_axis_holds_its_values(values):
    axis = Axis.over(values)
    assert all(0 <= axis.place(value) <= 1 for value in values if value)
    assert 2 <= len(axis.ticks) <= 5
