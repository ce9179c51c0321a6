import json
from pathlib import Path

import jsonschema
import pytest
import yaml

from judge.authoring.scaffold import editor_schema, template
from judge.kinds import KINDS
from judge.problems.loading import bundled_problems, load_problem
from tests.authoring.commands import judge
from tests.authoring.problems import TOWN

PUBLISHED = Path(__file__).parents[2] / "docs" / "problem.schema.json"


def complaints(text):
    schema = json.loads(PUBLISHED.read_bytes())
    jsonschema.Draft202012Validator.check_schema(schema)
    errors = jsonschema.Draft202012Validator(schema).iter_errors(yaml.safe_load(text))
    return [jsonschema.exceptions.best_match([error]).json_path for error in errors]


def test_the_published_schema_is_current():
    assert PUBLISHED.read_text("utf-8") == editor_schema(), "Copy the one that `judge new` writes."


def test_the_schema_accepts_every_problem_that_we_ship():
    shipped = [load_problem(name).files for name in bundled_problems()] + [
        *map(template, KINDS.values())
    ]
    for text in [TOWN, *(files["problem.yaml"] for files in shipped)]:
        assert complaints(text) == []


@pytest.mark.parametrize(
    ("right", "wrong", "place"),
    [
        ("requires:", "require:", "$.tasks[0]"),
        ("mrv", "mvr", "$.tasks[0].requires[1]"),
        ("colors: 3", "colors: 0", "$.tasks[0].cases[0].colors"),
        ("kind: coloring", "", "$"),
    ],
)
def test_the_schema_refuses_a_slip(right, wrong, place):
    assert complaints(TOWN.replace(right, wrong)) == [place]


@pytest.mark.parametrize("words", [["--from", "queens"], ["Queens", "--from", "queens"]])
def test_a_copy_is_the_same_problem_with_a_schema(tmp_path, words):
    assert judge("new", *words, tmp_path / "mine").returncode == 0
    original, copy = load_problem("queens"), load_problem(tmp_path / "mine")
    first, _, rest = copy.files["problem.yaml"].partition(b"\n")
    assert {**copy.files, "problem.yaml": rest} == original.files
    assert (tmp_path / "mine" / first.decode().partition("=")[2]).read_text() == editor_schema()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["queen", "new"], "Did you mean 'queens'?"),
        (["new"], "Give a kind and a folder"),
        (["coloring", "new", "--from", "queens"], "is a queens problem"),
        (["coloring", "."], "town.yaml: This file exists already."),
    ],
)
def test_a_wrong_call_writes_nothing(tmp_path, words, message):
    (tmp_path / "town.yaml").write_text("mine")
    ran = judge("new", *words, cwd=tmp_path)
    assert ran.returncode == 2 and message in ran.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
