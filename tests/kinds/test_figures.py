"""What each kind's figure says, in words and shapes."""

import re
from html import unescape

import pytest

from judge.core.locales import using_locale
from judge.core.terms import Rule
from judge.kinds import kind_of
from judge.kinds.assets import asset_name
from judge.kinds.coloring.instance import MapInstance, palette
from judge.kinds.queens.instance import BoardInstance
from judge.kinds.scene import Scene
from judge.reports.environment import environment


def drawn(instance, scene):
    kind = kind_of(instance)
    figure = kind.figure(instance, scene)
    drawing = environment().get_template(asset_name(kind, "figure.html")).module
    return str(drawing.svg(figure, scene, "", False) + drawing.legend(figure, scene))


def texts(html):
    return [text for each in re.findall(r">([^<]+)<", html) if (text := unescape(each).strip())]


def test_colours_left_are_shapes_that_no_region_could_be_taken_for():
    instance = MapInstance.named({"R": "GB", "G": "R", "B": "R"}, palette(5))
    html = drawn(instance, Scene(domains=[range(5)] * 3))
    assert [text for text in texts(html) if len(text) == 1] == ["R", "G", "B"]
    pips = set(re.findall(r'class="pip" d="M[-\d ]+([^"]+)" fill="([^"]+)"', html))
    assert len(pips) == len({shape for shape, _ in pips}) == 5


def test_a_colour_that_is_named_like_a_region_is_told_from_it():
    instance = MapInstance.named({"R": "G", "G": "R"}, "RG")
    assert texts(drawn(instance, Scene.of_answer((1, 0)))) == ["R", "= G", "G", "= R"]


def test_a_board_names_the_columns_that_it_frames():
    scene = Scene({0: 0}, [[0], [2, 3], [], [1]], (1, 2), (2, 3), Rule.MRV)
    said = texts(drawn(BoardInstance(4), scene))
    assert {"tried: column 1", "no row left: column 2", "better: column 3"} <= set(said)


@pytest.mark.parametrize(
    "instance",
    [BoardInstance(3), MapInstance.named({"甲": "乙", "乙": "甲", "丙": ""}, "红绿蓝")],
    ids=lambda each: each.kind,
)
def test_a_figure_follows_each_reader(instance):
    scene = Scene({}, [[0, 1], [], [1]], (0, 1), (1, 2), Rule.LCV)
    assert "loses a value through your try" in drawn(instance, scene)
    with using_locale("zh"):
        assert not re.search("[A-Za-z]", "".join(texts(drawn(instance, scene))))
