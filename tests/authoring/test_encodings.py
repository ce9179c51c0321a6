"""A problem's files, as authors save or download them."""

import pytest

from judge.authoring.consistency import check_handout
from judge.handout.handout import statement
from judge.kinds.coloring.maps import parse_map
from judge.problems.loading import problem_from_files
from tests.support import judge

PROBLEM = """\
title: {title}
kind: coloring
tasks:
  - name: solve
    points: 5
    cases: [{{map: {map}, colors: 3}}]
"""


@pytest.mark.parametrize(("encoding", "warnings"), [("utf-16", 0), ("gbk", 1)])
def test_a_statement_is_read_in_its_encoding(encoding, warnings):
    text = "# 地图着色\n\n请编写函数 `solve`。\n"
    files = {
        "problem.yaml": PROBLEM.format(title="Map", map="australia").encode(),
        "statement.md": text.replace("\n", "\r").encode(encoding),
    }
    problem = problem_from_files("map", files)
    assert statement(problem) == text
    assert [each.message.code for each in check_handout(problem)] == ["text.guessed"] * warnings


@pytest.mark.parametrize("encoding", ["gbk", "utf-16", "utf-8-sig"])
@pytest.mark.parametrize(
    ("name", "text"),
    [("m.yaml", "北京: [天津]\n天津: []\n"), ("m.json", '{"北京": ["天津"], "天津": []}')],
)
def test_a_problem_and_its_map_are_read_in_their_encoding(name, text, encoding):
    files = {"problem.yaml": PROBLEM.format(title="地图着色问题", map=name), name: text}
    problem = problem_from_files("map", {n: each.encode(encoding) for n, each in files.items()})
    assert problem.title == "地图着色问题"
    assert parse_map(name, problem.files[name]) == {"北京": ["天津"], "天津": ["北京"]}
    assert [each.file for each in problem.warnings] == (list(files) if encoding == "gbk" else [])


def test_a_neighbour_may_have_its_accent_as_a_separate_character():
    adjacency = parse_map("m.yaml", "Qu\u00e9bec: []\nOntario: [Que\u0301bec]".encode())
    assert adjacency["Ontario"] == ["Qu\u00e9bec"]


def test_self_loops_in_a_dimacs_file_are_left_out_and_the_author_is_told(tmp_path):
    graph = "c été\np edge 3 4\ne 1 2\ne 2 2\ne 2 2\ne 2 3\n".encode("utf-16")
    assert parse_map("g.col", graph) == {"1": ["2"], "2": ["3", "1"], "3": ["2"]}
    (tmp_path / "g.col").write_bytes(graph)
    (tmp_path / "problem.yaml").write_text(PROBLEM.format(title="Map", map="g.col"))
    ran = judge("verify", tmp_path, "--sandbox", "none")
    assert ran.returncode == 0, ran.stdout
    assert "g.col:4" in ran.stdout
    assert "Vertex 2 borders itself. That edge is left out" in " ".join(ran.stdout.split())
