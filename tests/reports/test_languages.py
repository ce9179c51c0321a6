"""Every kind of report can be read in another language, and says the same in it."""

import io
import re
from dataclasses import replace

import pytest
from rich.console import Console

from judge.audit.findings import Advice, Diagnosis
from judge.core.instance import Instance
from judge.core.locales import locales, using_locale
from judge.core.messages import Message, members
from judge.grading.result import Part
from judge.reports.html import render_report
from judge.reports.terminal import print_result
from tests.pseudo_locale import page_text, pseudo_locale, stray_words
from tests.reports.samples import (
    FAULTY,
    FULL_MARKS,
    ONE_FAULT,
    SYNTAX_ERROR,
    graded,
)
from tests.samples import ROOT
from tests.support import judge

_NAMES = {"name", "entry", "function", "title"}
_QUOTED = {"error", "said", "reason"}


def own_words(node, key=""):
    """The names that the author and the student chose, and what Python or pytest said."""
    if isinstance(node, Instance):
        for name in map(str, (*node.variables, *node.values)):
            # A constraint graph labels its nodes with the first letters of their names.
            yield from (name, name[:3])
    elif isinstance(node, Message) and key != "title":
        yield from own_words(node.values)
    elif isinstance(node, str):
        yield from [node] if key in _NAMES | _QUOTED else ()
    elif isinstance(node, tuple | list):
        for each in node:
            yield from own_words(each, key)
    elif not isinstance(node, Part | Advice | Diagnosis):
        for name, each in members(node).items():
            yield from own_words(each, name)


def stray(text, result):
    without_code = re.sub(r"`[^`]*`|\w+\.py|def first\(n\)", "", text)
    return stray_words(without_code, " ".join(own_words(result)))


@pytest.mark.parametrize("sample", [*FAULTY, FULL_MARKS, SYNTAX_ERROR])
def test_no_english_escapes_translation(sample):
    result = graded(sample)
    console = Console(file=io.StringIO(), width=10_000)
    with pseudo_locale() as locale, using_locale(locale):
        html = render_report(result, staff=True) + render_report(result)
        print_result(replace(result, sources=()), console)
    assert stray(page_text(html), result) == set()
    assert stray(console.file.getvalue(), result) == set()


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
