"""The reports on real gradings: their length, their first screen, their accessibility."""

import re

import pytest
from playwright.sync_api import expect

from judge.core.locales import locales, using_locale
from judge.reports.html import render_report
from judge.reports.summary import fixes
from tests.browser import accessibility_faults, open_folds, scrolls_sideways
from tests.reports.samples import (
    CRASH,
    FAULTY,
    LAB_REPORT,
    ONE_FAULT,
    STEPS_AND_PYTEST,
    SYNTAX_ERROR,
    graded,
)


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
