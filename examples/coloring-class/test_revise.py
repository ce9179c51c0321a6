import pytest
from colorer import Colorer


def pair(first, second):
    colorer = Colorer({"A": ["B"], "B": ["A"]}, ["red", "green", "blue"])
    colorer.domains = {"A": first, "B": second}
    return colorer


def test_removes_a_color_without_support():
    colorer = pair(["red", "green"], ["red"])
    assert colorer.revise("A", "B") is True
    assert colorer.domains["A"] == ["green"]


def test_reports_no_change():
    colorer = pair(["red", "green"], ["red", "blue"])
    assert colorer.revise("A", "B") is False, "revise must return False if it removes nothing"


@pytest.mark.hidden
def test_may_empty_a_domain():
    colorer = pair(["blue"], ["blue"])
    colorer.revise("A", "B")
    assert colorer.domains == {"A": [], "B": ["blue"]}
