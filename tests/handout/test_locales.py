import os
import re
import shutil
import subprocess
from dataclasses import replace

import pytest
from click.testing import CliRunner

from judge.authoring.consistency import check_handout
from judge.authoring.starting import start
from judge.cli import start as start_command
from judge.core.errors import SubmissionError
from judge.core.locales import ENGLISH, locales, set_default_locale, using_locale
from judge.core.terms import Language
from judge.grading.grader import ungradable
from judge.grading.result import Result
from judge.handout.handout import starter, statement, statement_html
from judge.problems.loading import bundled_problems, load_problem
from judge.reports.html import render_report
from tests.authoring.problems import problem, town, write
from tests.browser import accessibility_faults, browser, page, scrolls_sideways  # noqa: F401
from tests.pseudo_locale import page_text, pseudo_locale, stray_words
from tests.support import unavailable

CHINESE = re.compile("[\u4e00-\u9fff]")
NAMES = "Python Java MRV LCV"
STEPS = """
    title: T
    kind: sudoku
    tasks:
      - {name: a, points: 1, step: select_variable, requires: [mrv, degree]}
      - {name: b, points: 1, step: order_values, requires: [lcv]}
      - {name: c, points: 1, step: infer, requires: [ac3]}
"""


@pytest.mark.parametrize("name", [*bundled_problems(), "steps"])
def test_a_statement_has_no_stray_english(name):
    own = problem(STEPS) if name == "steps" else load_problem(name)
    names = [each.name for task in own.tasks for each in (task, *task.cases)]
    with pseudo_locale() as locale, using_locale(locale):
        text = page_text(statement_html(own))
    assert stray_words(text, " ".join([NAMES, *names])) == set()


def test_each_reader_gets_the_statement_in_their_language_or_else_the_one_there_is():
    def read(files):
        for locale in ("en", "zh"):
            with using_locale(locale):
                text = statement(town(files))
            yield text

    assert list(read({"statement.md": "Mine", "statement.zh.md": "我的"})) == ["Mine", "我的"]
    assert list(read({"statement.md": "Mine"})) == ["Mine", "Mine"]
    assert list(read({"statement.zh.md": "我的"})) == ["我的", "我的"]


def test_verify_reads_the_translation_too():
    files = {"statement.md": "Write solve.", "statement.zh.md": "请写函数。"}
    assert [flaw.file for flaw in check_handout(town(files))] == ["statement.zh.md"]
    assert not list(check_handout(town(files | {"statement.zh.md": "请写solve函数。"})))


def test_start_follows_the_option_and_then_the_problems_locale(tmp_path):
    yaml = "{title: T, kind: queens, locale: zh, tasks: [{name: q, points: 1, cases: [{n: 5}]}]}"
    write(tmp_path / "own", yaml, {"statement.zh.md": "# 皇后".encode()})
    try:
        for number, arguments in enumerate((["queens", "--locale", "zh"], [f"{tmp_path}/own"])):
            folder = tmp_path / str(number)
            assert CliRunner().invoke(start_command.command, [*arguments, str(folder)]).output
            assert "皇后</h1>" in (folder / "statement.html").read_text("utf-8")
            assert CHINESE.search((folder / "solver.py").read_text("utf-8"))
    finally:
        set_default_locale(ENGLISH)


def test_a_stored_result_has_its_title_in_each_readers_language():
    result = ungradable(load_problem("queens"), SubmissionError("No files."), "none")
    stored = Result.from_json(replace(result, tasks=()).to_json())
    assert "N queens" in render_report(stored)
    with using_locale("zh"):
        assert "N 皇后" in render_report(stored)


@pytest.mark.parametrize("language", [Language.GO, Language.CPP, Language.JAVA])
def test_a_chinese_starter_builds_by_its_own_command_on_a_gbk_system(language, tmp_path):
    with using_locale("zh"):
        files = starter(load_problem("queens"), language)
    texts = [data.decode("utf-8-sig") for data in files.values()]
    comments = [line for text in texts for line in re.findall("// (.+)", text)]
    assert comments and all(map(CHINESE.search, comments))

    command = texts[0].splitlines()[0].partition("：")[2]
    if not shutil.which(command.split()[0]):
        unavailable(f"{language} is not installed")
    write(tmp_path, "", files)
    system = os.environ | {"LC_ALL": "C", "JAVA_TOOL_OPTIONS": "-Dfile.encoding=GBK"}
    done = subprocess.run(command, shell=True, cwd=tmp_path, env=system, capture_output=True)
    assert b"first is not written yet" in done.stderr and b"unmappable" not in done.stderr


@pytest.mark.slow
def test_every_bundled_statement_is_short_and_fits_a_phone(page, tmp_path):  # noqa: F811
    for name in bundled_problems():
        for locale in locales():
            folder = tmp_path / f"{name}-{locale}"
            with using_locale(locale):
                start(load_problem(name), Language.PYTHON, folder)
            compile((folder / "solver.py").read_bytes(), "solver.py", "exec")
            page.set_viewport_size({"width": 1200, "height": 800})
            page.goto((folder / "statement.html").as_uri())
            assert page.evaluate("document.documentElement.scrollHeight") < 2500, folder.name
            assert "pip install" in page.inner_text("body")
            page.set_viewport_size({"width": 375, "height": 700})
            page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
            assert not scrolls_sideways(page), folder.name
    assert accessibility_faults(page) == []
