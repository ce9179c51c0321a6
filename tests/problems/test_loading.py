import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from judge.core.errors import ProblemError
from judge.core.terms import Language, Rule
from judge.problems.loading import (
    bundled_problems,
    load_problem,
    problem_from_files,
    read_problem_files,
    with_tasks,
)
from judge.problems.model import Bands, Limits

TOWN = """\
title: Colour the town
kind: coloring
tasks:
  - name: search
    entry: solve
    goal: one
    points: 40
    requires: [backtracking, mrv, degree, lcv, forward_checking]
    cases:
      - {name: oz, map: australia, colors: 3}
      - {name: town, map: town.col, colors: [red, green, blue], hidden: true}
    limits: {cpu_seconds: 2, memory_mb: 256}
    speed: {full: 4, half: 20}
"""


def files(text):
    return {"problem.yaml": text.encode(), "town.col": b"p edge 3 2\ne 1 2\ne 2 3\n"}


def flaws(text):
    return [str(flaw) for flaw in read_problem_files("town", files(text))[1]]


def test_loads_a_complete_problem():
    [task] = problem_from_files("town", files(TOWN)).tasks
    assert (task.entry, task.points, task.limits) == ("solve", 40, Limits(2, 256))
    assert task.speed[Language.PYTHON] == Bands(4, 20)
    assert [(case.name, case.hidden) for case in task.cases] == [("oz", False), ("town", True)]
    assert task.cases[1].instance(0).arguments() == [
        {"1": ["2"], "2": ["3", "1"], "3": ["2"]},
        ["red", "green", "blue"],
    ]


def test_spelling_and_line_endings_do_not_matter():
    typed = TOWN.replace("title", "Title").replace("coloring", "Colouring").replace("mrv", "MRV")
    typed = typed.replace("forward_checking", "Forward checking").replace("colors", "colours")
    typed = "\ufeff" + typed.replace("true", "Yes").replace("\n", "\r\n")
    assert problem_from_files("a", files(typed)).tasks == problem_from_files("a", files(TOWN)).tasks


@pytest.mark.parametrize(
    ("old", "new", "flaw"),
    [
        (
            "requires:",
            "requries:",
            "problem.yaml:8: 'requries' is not a key here. Did you mean 'req",
        ),
        (
            "points:",
            "pionts:",
            "problem.yaml:7: 'pionts' is not a key here. Did you mean 'points'?",
        ),
        ("mrv,", "mvr,", "problem.yaml:8: requires: 'mvr' is not known."),
        ("    points: 40\n", "", "problem.yaml:4: 'points' is missing."),
        ("40", "4,5", "problem.yaml:7: points cannot be '4,5'. Write a number, with a point"),
        ("40", "nan", "problem.yaml:7: points cannot be 'nan'."),
        ("mrv, degree", "mrv, fixed_order", "mrv and fixed_order contradict each other."),
        ("mrv, degree", "degree", "cannot be timed fairly unless the task requires mrv"),
        ("goal: one", "goal: distinct", "distinct is for queens only"),
        ("solve", "my solver", "'my solver' cannot name a function."),
        ("town.col", "city.col", "problem.yaml:11: There is no file 'city.col'."),
        ("town.col", "../town.col", "leads outside its folder"),
        ("name: town", "name: oz", "problem.yaml:11: Two cases are named 'oz'."),
        ("colors: 3", "colors: 0", "problem.yaml:10: colors cannot be '0'."),
        ("green, blue", "green, red", "Two colours are named 'red'."),
        ("map: australia, colors: 3", "n: 8", "'n' is not a key here. Use one of"),
        (
            "map: australia, colors: 3",
            "random_map: {regions: 9, solvable: no}, colors: 4",
            "planar",
        ),
        ("half: 20", "half: 2", "half is less than full."),
        (", half: 20", "", "problem.yaml:13: 'half' is missing."),
        ("cpu_seconds", "cpu_second", "Did you mean 'cpu_seconds'?"),
        ("goal: one", "weights: {ac3: 2}", "'ac3' has a weight, but earns no points"),
        ("goal: one", "points: 3", "problem.yaml:7: 'points' is already given on line 6."),
    ],
)
def test_one_slip_gives_one_flaw_with_its_line(old, new, flaw):
    [found] = flaws(TOWN.replace(old, new))
    assert flaw in found


def test_every_flaw_is_reported_in_one_pass():
    text = TOWN.replace("title", "titel").replace("lcv", "lvc").replace("town.col", "x.col")
    found = flaws(text.replace("degree", "fixed_order"))
    assert [flaw.split(":")[1] for flaw in found] == ["1", "8", "8", "11"]


def test_degree_and_timing_are_refused_for_one_placement_of_queens():
    task = "{name: a, points: 1, requires: [degree], speed: {full: 1, half: 2}, cases: [{n: 4}]}"
    degree, timing = flaws(f"title: Q\nkind: queens\ntasks:\n- {task}")
    assert "degree cannot be shown on queens" in degree
    assert "cannot be timed fairly" in timing


def places(data, path=()):
    yield path
    if isinstance(data, dict | list):
        for key in data if isinstance(data, dict) else range(len(data)):
            yield from places(data[key], (*path, key))


JUNK = st.sampled_from([None, "", "x", -1, 1e99, [], {}, [[]], [None], {"x": {"y": 1}}, [{"n": 1}]])


@settings(max_examples=150)
@given(
    st.lists(st.tuples(st.sampled_from(list(places(yaml.safe_load(TOWN)))[1:]), JUNK), max_size=2)
)
def test_any_damage_gives_a_problem_or_a_flaw(changes):
    data = yaml.safe_load(TOWN)
    for path, junk in sorted(changes, key=lambda change: -len(change[0])):
        holder = data
        for key in path[:-1]:
            holder = holder[key]
        holder[path[-1]] = junk
    problem, found = read_problem_files("town", files(yaml.safe_dump(data)))
    assert found or [len(task.cases) > 0 for task in problem.tasks] == [True]


def test_a_problem_holds_only_the_files_that_it_uses(tmp_path):
    for name, data in (files(TOWN) | {"grades.csv": b"student,score"}).items():
        (tmp_path / name).write_bytes(data)
    assert load_problem(tmp_path).files == files(TOWN)


def test_a_folder_of_starters_does_not_hide_a_bundled_problem(tmp_path, monkeypatch):
    (tmp_path / "queens").mkdir()
    monkeypatch.chdir(tmp_path)
    assert [task.entry for task in load_problem("queens").tasks] == ["first", "every", "distinct"]
    with pytest.raises(ProblemError, match="Did you mean 'queens'"):
        load_problem("queen")


@pytest.mark.parametrize("name", bundled_problems())
def test_choosing_every_task_as_it_is_changes_nothing(name):
    problem = load_problem(name)
    again = with_tasks(problem, {task.name: (task.points, task.requires) for task in problem.tasks})

    def essence(loaded):
        return [(t.weights, t.speed, [c.source for c in t.cases]) for t in loaded.tasks]

    assert essence(again) == essence(problem)
    assert [s.tasks for s in again.samples] == [s.tasks for s in problem.samples]


def test_a_task_that_loses_its_order_rule_loses_its_timing():
    [task] = with_tasks(load_problem("map-coloring"), {"heuristics": (10, [Rule.LCV])}).tasks
    assert (task.points, task.speed, list(task.weights)) == (10, {}, ["answers", "lcv"])
