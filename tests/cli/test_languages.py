"""Every command, and every page of a class, in the reader's language."""

import csv
import json
import os
import subprocess
import sys

import pytest
from rich.cells import cell_len

from judge.audit.probes.near_misses import NEAR_MISSES
from judge.authoring.gradescope.results import gradescope_results
from judge.core.locales import using_locale
from judge.core.text import near_miss_label
from judge.grading.result import Result
from tests.authoring.commands import judge
from tests.classroom.classes import ANSWERS_ONLY, CRASHES, PROBLEM, RIGHT, as_folder
from tests.copies.disguises import corpus
from tests.pseudo_locale import page_text, pseudo_locale, stray_words

# The users' own names and code, and the names of files and options.
OWN = """
Queens queens first four secret solve problem yaml class out ada ben eve none notes txt ValueError
board def raise str index html csv zip svg json reports overrides unsettled compare comparison
points solver statement judge trace new result
"""


@pytest.fixture
def folder(tmp_path):
    files = {
        "problem/problem.yaml": ANSWERS_ONLY,
        "class/ada.py": RIGHT,
        "class/ben.py": CRASHES,
        "class/eve/notes.txt": "",
    }
    return as_folder(tmp_path, files)


def grade(folder, *options, out="out"):
    ran = judge("grade", "problem", "class", "--out", out, "--sandbox=none", *options, cwd=folder)
    assert ran.returncode == 0, ran.stderr
    return ran


@pytest.mark.parametrize(
    "command",
    [
        "check problem class/ben.py --sandbox none --json result.json",
        "start problem new",
        "new queens new",
        "compare 5 --runs 2 --max-nodes 20",
    ],
)
def test_a_command_prints_no_stray_english(folder, command):
    with pseudo_locale() as locale:
        ran = judge(*command.split(), "--locale", locale, cwd=folder)
    assert ran.returncode in (0, 1), ran.stderr
    written = " ".join(path.relative_to(folder).as_posix() for path in folder.rglob("*"))
    assert ran.stdout and not stray_words(ran.stdout + ran.stderr, OWN + written)
    for page in folder.glob("comparison/*.html"):
        assert not stray_words(page_text(page.read_text("utf-8")), OWN)


def test_verify_follows_the_language_of_the_problem_with_no_stray_english(folder):
    as_folder(folder, {"problem/problem.yaml": f"{PROBLEM}locale: zh\n"})
    with pseudo_locale():
        ran = judge("verify", "problem", "--sandbox", "none", cwd=folder)
    assert ran.returncode == 0 and "first" in ran.stdout
    assert not stray_words(ran.stdout, OWN)


def test_a_class_run_and_its_pages_have_no_stray_english(folder):
    copied = corpus()["queens_append"] + CRASHES
    as_folder(folder, {"class/ada.py": copied, "class/ben.py": copied})
    with pseudo_locale() as locale:
        ran = grade(folder, "--jobs", 1, "--locale", locale)
    assert not stray_words(ran.stdout + ran.stderr, OWN)
    for page in ("index.html", "staff/ben.html", "staff/eve.html", "staff/copies/1.html"):
        text = page_text((folder / "out" / page).read_text("utf-8"))
        assert not stray_words(text, f"{OWN} Python {copied}"), page


def test_workers_write_in_the_language_of_the_run_and_the_results_stay_the_same(folder):
    grade(folder, "--jobs", 1)
    english = json.loads((folder / "out/ben.json").read_bytes())
    before = list(csv.reader((folder / "out/grades.csv").read_text("utf-8").splitlines()))
    grade(folder, "--jobs", 2, "--locale", "zh")
    after = list(csv.reader((folder / "out/grades.csv").read_text("utf-8").splitlines()))
    assert "第 2 行" in (folder / "out/ben.html").read_text("utf-8")
    assert json.loads((folder / "out/ben.json").read_bytes()) == english
    assert after[0] == before[0] and [row[:-1] for row in after] == [row[:-1] for row in before]


def test_wide_characters_line_up_and_the_csv_stays_in_english(folder):
    ran = judge("compare", 5, "--runs", 1, "--locale", "zh", cwd=folder)
    rows = [line for line in ran.stdout.splitlines() if line.rstrip().endswith("ms")]
    assert len(rows) > 5 and len({cell_len(row.rstrip()) for row in rows}) == 1
    assert "Plain backtracking" in (folder / "comparison/compare.csv").read_text("utf-8")


@pytest.mark.parametrize("encoding", ["gbk", "ascii"])
def test_a_console_that_lacks_a_character_shows_the_rest(folder, encoding):
    as_folder(folder, {"smile.py": "def solve(n):\n    raise ValueError('\N{GRINNING FACE}')\n"})
    words = ["check", "problem", "smile.py", "--sandbox", "none", "--locale", "zh"]
    ran = subprocess.run(
        [sys.executable, "-m", "judge", *words],
        cwd=folder,
        env=os.environ | {"PYTHONIOENCODING": encoding},
        capture_output=True,
    )
    assert (ran.returncode, ran.stderr) == (1, b"")
    assert "第".encode(encoding, "backslashreplace") in ran.stdout and b"U0001f600" in ran.stdout


def test_help_follows_the_language_for_one_call_only():
    assert "镜像" in judge("image", "build", "--locale", "zh", "--help").stdout
    assert judge("image", "build", "--help").stdout.isascii()


def test_the_faults_of_a_problem_are_told_with_no_stray_english(folder):
    broken = PROBLEM.replace("points: 10", "pointz: 10").replace("n: 4", "n: four")
    as_folder(folder, {"problem/problem.yaml": broken})
    with pseudo_locale() as locale:
        ran = judge("start", "problem", "--locale", locale, cwd=folder)
    assert ran.returncode == 2 and not stray_words(ran.stderr, f"{OWN} pointz")


def test_gradescope_is_given_no_stray_english(folder):
    judge("check", "problem", "class/ben.py", "--sandbox=none", "--json=result.json", cwd=folder)
    result = Result.from_json((folder / "result.json").read_bytes())
    with pseudo_locale() as locale, using_locale(locale):
        results = gradescope_results(result)
    texts = [results["output"], *(test["name"] + test["output"] for test in results["tests"])]
    assert not stray_words(" ".join(texts), f"{OWN} Traceback")


def test_every_near_miss_has_a_label_that_fits_every_kind():
    for miss in NEAR_MISSES:
        label = near_miss_label(miss.name)
        assert label.code.startswith("near_miss.") and "colour" not in label
