import pytest

from judge.files.documents import read_yaml


def read(text):
    return read_yaml("problem.yaml", text.encode(), fold_keys=True).data


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("points：１０", "points: 10"),
        ("requires：【mrv，degree、lcv】", "requires: [mrv, degree, lcv]"),
        ("requires: [mrv，lcv]  # 注意：两条", "requires: [mrv, lcv]"),
        ("cases：\n\u3000- ｛map：town.yaml，colors：3｝", "cases: [{map: town.yaml, colors: 3}]"),
        ("- {name: 顺德，map: shunde}", "- {name: 顺德, map: shunde}"),
        ("-\u3000entry：“solve”\n  points:\u30005", "- {entry: solve, points: 5}"),
    ],
)
def test_signs_that_give_structure_are_read_as_plain_ones(typed, plain):
    assert read(typed) == read(plain)


@pytest.mark.parametrize(
    "text", ["实验一：地图着色，回溯", "【必做】地图着色", "【必做】", "“回溯”", "第１题（选做）"]
)
@pytest.mark.parametrize("form", ["title: {}", "title：{}", "title: '{}'", "title: |-\n  {}"])
def test_prose_stays_as_typed(form, text):
    assert read(form.format(text)) == {"title": text}


def test_prose_in_braces_stays_as_typed():
    found = read("{description: 正确，但很慢：没有剪枝, path: a.py}")
    assert found == {"description": "正确，但很慢：没有剪枝", "path": "a.py"}


def test_a_translated_title_stays_as_typed():
    assert read("title_in：\n  zh：【必做】") == {"title_in": {"zh": "【必做】"}}
