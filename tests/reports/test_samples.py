"""The reports on real gradings, one of each kind: their length, their languages, their access."""

import io
import json
import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect
from rich.console import Console

from judge import grade, load_problem, open_sandbox
from judge.core.locales import locales, using_locale
from judge.intake.submission import submission_from_files
from judge.reports.html import render_report
from judge.reports.summary import fixes
from judge.reports.terminal import print_result
from tests.browser import accessibility_faults, open_folds, scrolls_sideways
from tests.pseudo_locale import page_text, pseudo_locale, stray_words
from tests.samples import ROOT, stored_result
from tests.support import judge

LAB_REPORT = "problems/map-coloring/samples/lab_report.py"
ONE_FAULT = "problems/queens/samples/one_diagonal.py"
CRASH = "problems/map-coloring/samples/crash.py"
STEPS_AND_PYTEST = "examples/coloring-class/samples/eager_revise.py"
FAULTY = [
    LAB_REPORT,
    ONE_FAULT,
    CRASH,
    STEPS_AND_PYTEST,
    "problems/sudoku/samples/nearly.py",
    "problems/csp/samples/one_direction.py",
    "problems/futoshiki/samples/counts_once.py",
]
FULL_MARKS = "problems/map-coloring/samples/no_trace.py"
SYNTAX_ERROR = "a syntax error"


def graded(sample):
    if sample != SYNTAX_ERROR:
        return stored_result(sample)
    with open_sandbox("none") as sandbox:
        submission = submission_from_files({"solver.py": b"def first(n)\n    return []\n"})
        return grade(load_problem("queens"), submission, sandbox)


def show(page, result, locale, width):
    page.set_viewport_size({"width": width, "height": 800})
    with using_locale(locale):
        page.set_content(render_report(result))


def length_in_words(text):
    """With the code and the pictures' labels. A Chinese word has about 1.5 characters."""
    hanzi = "[\u4e00-\u9fff]"
    words = [word for word in re.sub(hanzi, " ", text).split() if re.search("[A-Za-z]", word)]
    return len(words) + len(re.findall(hanzi, text)) / 1.5


@pytest.mark.parametrize("locale", locales())
@pytest.mark.parametrize(
    ("sample", "pixels", "words"), [(LAB_REPORT, 3000, 600), (ONE_FAULT, 1800, 300)]
)
def test_a_report_is_short(page, sample, pixels, words, locale):
    show(page, graded(sample), locale, 1200)
    assert page.evaluate("document.documentElement.scrollHeight") < pixels
    assert length_in_words(page.inner_text("body")) < words


@pytest.mark.parametrize("sample", [*FAULTY, SYNTAX_ERROR])
def test_the_first_screen_has_it_all_and_a_phone_fits_the_rest(page, sample):
    result = graded(sample)
    parts = [".score", ".first h2", ".first .message", ".first .remedy", ".first .cited"]
    parts += [] if sample in (CRASH, SYNTAX_ERROR) else [".first .picture svg"]
    for locale in locales():
        show(page, result, locale, 1200)
        for part in parts:
            expect(page.locator(part).first).to_be_in_viewport(ratio=0.99)
        page.set_viewport_size({"width": 375, "height": 800})
        open_folds(page)
        assert not scrolls_sideways(page)


@pytest.mark.parametrize(("locale", "width"), [("en", 1200), ("zh", 375)])
def test_axe_finds_nothing_serious(page, locale, width):
    show(page, graded(ONE_FAULT if locale == "zh" else STEPS_AND_PYTEST), locale, width)
    open_folds(page)
    assert accessibility_faults(page) == []


def test_axe_can_fail(page):
    page.set_content('<html lang="en"><title>A</title><button></button>')
    assert any("button-name" in fault for fault in accessibility_faults(page))


@pytest.mark.parametrize("sample", FAULTY)
def test_each_lost_point_has_one_cause(sample):
    result = graded(sample).for_student()
    found = fixes(result)
    assert sum(fix.cost for fix in found) == pytest.approx(result.max_score - result.score, abs=0.1)
    assert len({fix.title for fix in found}) == len(found)


def own_words(result):
    """The names that the author and the student chose, and what Python or pytest said."""
    stored = json.loads(result.to_json())
    own = [result.title]

    def collect(node, key=""):
        if isinstance(node, list):
            for each in node:
                collect(each, key)
        elif isinstance(node, dict):
            for name, each in node.items():
                if name not in ("sources", "parts", "advice", "diagnosis"):
                    collect(each, key if key == "instance" else name)
        elif key in ("instance", "name", "entry", "function", "file", "error", "said", "tests"):
            own.append(str(node))

    collect(stored)
    return " ".join(own)


@pytest.mark.parametrize("sample", [*FAULTY, FULL_MARKS, SYNTAX_ERROR])
def test_no_english_escapes_translation(sample):
    result = graded(sample)
    console = Console(file=io.StringIO(), width=10_000)
    with pseudo_locale() as locale, using_locale(locale):
        html = render_report(result, staff=True) + render_report(result)
        print_result(replace(result, sources=()), console)
    own = own_words(result)
    assert stray_words(page_text(html), own) == set()
    assert stray_words(re.sub("`[^`]*`", "", console.file.getvalue()), own) == set()


def test_the_stored_result_is_the_same_in_each_language(tmp_path):
    (tmp_path / "problem.yaml").write_text(
        "{title: Q, kind: queens, tasks: [{name: first, points: 9, requires: [backtracking],"
        " cases: [{n: 4}, {n: 6}]}]}"
    )
    stored, printed = [], set()
    for locale in locales():
        file = tmp_path / f"{locale}.json"
        options = ("--sandbox", "none", "--locale", locale, "--json", file)
        printed.add(judge("check", tmp_path, ROOT / ONE_FAULT, *options, encoding="utf-8").stdout)
        stored.append(re.sub(r'"cpu_seconds":[^,]+', "", file.read_text("utf-8")))
    assert len(printed) == len(stored) > 1
    assert len(set(stored)) == 1
    assert '"violated"' in stored[0]
