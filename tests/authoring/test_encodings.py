"""A problem's files, as authors save or download them."""

import pytest

from judge.authoring.consistency import check_handout
from judge.handout.handout import statement
from judge.problems.loading import problem_from_files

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
