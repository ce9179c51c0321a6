import json
import re
import stat
import sys
import tomllib
import zipfile
from pathlib import Path

import jsonschema
import pytest

from judge.authoring.gradescope.contents import contents
from judge.authoring.scaffold import template
from judge.kinds import KINDS
from tests.authoring.commands import judge
from tests.authoring.container import unpacked
from tests.authoring.problems import write
from tests.wheels import wheel

FORMAT = {"enum": ["text", "html", "simple_format", "md", "ansi"]}
VISIBILITY = {"enum": ["hidden", "after_due_date", "after_published", "visible"]}
NUMBER, TEXT = {"type": "number"}, {"type": "string"}
# From "Autograder Specifications" in Gradescope's documentation.
PUBLISHED_FORMAT = {
    "required": ["score", "tests"],
    "additionalProperties": False,
    "properties": {
        "score": NUMBER,
        "output": TEXT,
        "output_format": FORMAT,
        "visibility": VISIBILITY,
        "stdout_visibility": VISIBILITY,
        "tests": {
            "type": "array",
            "items": {
                "additionalProperties": False,
                "properties": {
                    "score": NUMBER,
                    "max_score": NUMBER,
                    "status": {"enum": ["passed", "failed"]},
                    "name": TEXT,
                    "name_format": FORMAT,
                    "number": TEXT,
                    "output": TEXT,
                    "output_format": FORMAT,
                    "tags": {"type": "array", "items": TEXT},
                    "visibility": VISIBILITY,
                },
            },
        },
    },
}
PROBLEM = """
    title: Town
    kind: coloring
    languages: [python]
    packages: [tiny]
    tasks:
      - name: search
        entry: solve
        points: 12
        requires: [backtracking, mrv]
        cases:
          - {name: oz, map: australia, colors: 3}
          - {name: far, map: far.yaml, colors: 2, hidden: true}
"""
SEED = 987654321
VERSION = "{}.{}".format(*sys.version_info)
PYTHON = f"{sys.base_prefix}/bin/python{VERSION}"
# As on Ubuntu 22.04, the image's own Python is a release candidate. With no network here, pip
# installs a mock of uv, which finds the Python that runs these tests.
UBUNTU = {
    f"python{VERSION}": f"""#!{PYTHON}
import collections, ctypes, ensurepip, sys
Version = collections.namedtuple("Version", "major minor micro releaselevel serial")
sys.version_info = Version(*sys.version_info[:2], 0, "candidate", 1)
del sys.argv[0]
exec(sys.argv.pop(1))
""".encode(),
    "python3": b"#!/bin/sh\nmkdir -p tools/bin && cp /ubuntu/uv tools/bin\n",
    "uv": f'#!/bin/sh\necho uv "$@" >&2\n[ "$2" != find ] || echo {PYTHON}\n'.encode(),
}
SAMPLES = template(KINDS["coloring"])
SPY = b"""
import os, tiny

def solve(neighbors, colors):
    print("the package says", tiny.ANSWER)
    print("root" if os.getuid() == 0 else "not root", list(neighbors))
    for path, mode in [
        ("/autograder/source/settings.json", "r"),
        ("/autograder/source/problem/far.yaml", "r"),
        ("/autograder/source/lib/reference/search.py", "r"),
        ("/autograder/results/results.json", "w"),
        (tiny.__file__, "w"),
    ]:
        try:
            open(path, mode)
            print("opened", path)
        except OSError:
            print("refused")
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write(tmp_path_factory.mktemp("town"), PROBLEM, {"far.yaml": "Faraway: []"})


@pytest.fixture(scope="module")
def autograder(folder):
    judge("export", "gradescope", folder, "--seed", SEED, "--out", folder / "autograder.zip")
    with unpacked(folder / "autograder.zip") as autograder:
        autograder.put("ubuntu", UBUNTU)
        autograder.put("wheels", wheel("tiny", "1.0", "ANSWER = 42"))
        code, output = autograder.shell("PATH=/ubuntu:$PATH bash /autograder/source/setup.sh")
        assert f"uv python install --no-bin {VERSION}" in output
        assert code == 0, output
        assert "The reference scores 12 of 12." in output
        autograder.shell("rm -r /wheels")  # Grading must not need the index.
        yield autograder


def submit(autograder, files):
    autograder.shell("rm -rf /autograder/submission/*")
    autograder.put("autograder/submission", files)
    code, log = autograder.shell("cd /autograder && ./run_autograder")
    assert code == 0, log
    results = json.loads(autograder.shell("cat /autograder/results/results.json")[1])
    jsonschema.validate(results, PUBLISHED_FORMAT)
    return results, log


def agrees_with_check(autograder, folder):
    source = SAMPLES["samples/right.py"].replace(b"len(left[region]), ", b"")
    results, _ = submit(autograder, {"work/mine.py": source})
    (folder / "mine.py").write_bytes(source)
    options = ["--seed", SEED, "--sandbox", "none", "--json", "-"]
    plain = write(folder / "plain", PROBLEM.replace("[tiny]", "[]"), {"far.yaml": "Faraway: []"})
    checked = json.loads(judge("check", plain, folder / "mine.py", *options).stdout)
    [task] = checked["tasks"]
    assert results["score"] == checked["score"] == 10
    assert [(t["name"], t["score"], t["max_score"], t["status"]) for t in results["tests"]] == [
        ("search: Answers", 8, 8, "passed"),
        ("search: Backtracking", 2, 2, "passed"),
        ("search: MRV", 0, 2, "failed"),
    ]
    assert task["rules"]["mrv"]["message"] in results["tests"][2]["output"]
    assert "<- yours" in results["tests"][2]["output"]
    assert results["output"].startswith("Fix this first: ")


def keeps_its_secrets(autograder):
    results, log = submit(autograder, {"spy.py": SPY})
    shown = json.dumps(results)
    assert results["score"] == 0
    assert "not root" in shown and shown.count("refused") == 5 and "opened" not in shown
    assert "the package says 42" in shown
    assert "far (hidden): wrong answer" in shown
    for secret in ("Faraway", str(SEED)):
        assert secret in log and secret not in shown
    assert autograder.shell("cat /autograder/source/settings.json", user="12345")[0] != 0


def explains_an_upload_that_is_no_program(autograder):
    results, _ = submit(autograder, {"report.pdf": b"%PDF"})
    assert results["score"] == 0 and "holds no source file" in results["output"]


def gives_no_grade_for_its_own_fault(autograder):
    autograder.put("autograder/submission", {"mine.py": SAMPLES["samples/right.py"]})
    autograder.shell("cd /autograder/source && rm -r cache && touch cache")
    code, log = autograder.shell("/autograder/run_autograder")
    assert code == 3 and "The judge failed" in log
    assert autograder.shell("ls /autograder/results") == (0, "")


@pytest.mark.slow
def test_the_zip_grades_in_gradescopes_layout(autograder, folder):
    """One test, so that parallel workers do not each build a container."""
    agrees_with_check(autograder, folder)
    keeps_its_secrets(autograder)
    explains_an_upload_that_is_no_program(autograder)
    gives_no_grade_for_its_own_fault(autograder)


def test_the_seed_is_secret_and_outlives_a_new_export(tmp_path):
    def export(*options):
        return re.search(
            r"\d+", judge("export", "gradescope", "queens", *options, cwd=tmp_path).stdout
        )[0]

    first, again, other = export(), export(), export("--out", "other.zip")
    assert first == again != other
    with zipfile.ZipFile(tmp_path / "queens-gradescope.zip") as archive:
        assert json.loads(archive.read("settings.json"))["seed"] == int(first)
        for script in ("setup.sh", "run_autograder"):
            assert archive.getinfo(script).external_attr >> 16 & stat.S_IXUSR
        assert (
            archive.read("compilers.txt") == b"go golang-go\ng++ g++\njavac default-jdk-headless\n"
        )
    assert export("--seed", 0) == "0"


def test_another_file_is_not_overwritten(tmp_path):
    (tmp_path / "work.zip").write_text("mine")
    ran = judge("export", "gradescope", "queens", "--out", tmp_path / "work.zip")
    assert ran.returncode == 2 and "is not an autograder" in ran.stderr
    assert (tmp_path / "work.zip").read_text() == "mine"


def test_the_zip_has_what_grading_imports_and_nothing_of_the_site():
    """The test in a container shows that it is enough: that one has only these libraries."""
    needed = contents()
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    declared = {re.match(r"[\w-]+", line)[0].lower() for line in project["dependencies"]}
    required = {line.partition("==")[0].replace("_", "-") for line in needed.requirements}
    assert (
        {"pydantic", "pyyaml", "chardet"} <= required <= declared | {"markupsafe", "pydantic-core"}
    )
    assert not required & {"django", "rq", "psycopg"}
    assert {"judge/core/wording/common.toml", "reference/__init__.py"} <= needed.files.keys()
    assert not [name for name in needed.files if name.startswith(("judge/course", "judge/cli"))]


def test_a_zip_that_cannot_be_written_is_explained(tmp_path):
    ran = judge("export", "gradescope", "queens", "--out", tmp_path / "absent/work.zip")
    assert ran.returncode == 2 and "Cannot write" in ran.stderr
