from dataclasses import replace

import pytest
from playwright.sync_api import expect

from judge.core.locales import using_locale
from judge.core.terms import Rule
from judge.kinds.coloring.instance import MapInstance, palette
from judge.kinds.coloring.maps import load_map
from judge.kinds.queens.instance import BoardInstance
from judge.reports.html import render_report
from tests.browser import open_folds
from tests.pseudo_locale import stray_words
from tests.reports.results import (
    AUSTRALIA,
    BOARD_REPLAY,
    MAP_REPLAY,
    NSW,
    NT,
    SA,
    V,
    crashed,
    legal_domains,
    mrv_violation,
    replay_of,
    result,
    task,
    wrong,
)

FAULTY = result(
    task("search", [wrong(), crashed("b")], {Rule.MRV: mrv_violation()}, replay=MAP_REPLAY)
)


@pytest.fixture
def show(tmp_path):
    def open_report(page, graded, folded=False):
        path = tmp_path / "report.html"
        path.write_text(render_report(graded), encoding="utf-8")
        page.goto(path.as_uri())
        if not folded:
            open_folds(page)
        return page.locator(".replay").first

    return open_report


def label(replay, region):
    return replay.locator(".label").nth(region)


def colours_left(replay, region):
    pips = zip("RGB", label(replay, region).locator(".pip").all(), strict=True)
    return "".join(colour for colour, pip in pips if "gone" not in pip.get_attribute("class"))


def test_stepping_shows_colours_domains_clashes_and_backtracks(page, show):
    replay = show(page, FAULTY)
    status, forward = replay.get_by_role("status"), replay.get_by_role("button", name="Next")
    assert colours_left(replay, SA) == "RGB"
    forward.click()
    expect(status).to_contain_text("tries WA = red (line 3).")
    assert colours_left(replay, SA) == "GB"
    forward.click()
    expect(status).to_contain_text("That clashes with WA.")
    forward.click()
    expect(status).to_contain_text("NT = red")
    expect(label(replay, NT).locator(".value")).to_have_text("green")
    assert colours_left(replay, SA) == "B"
    replay.get_by_role("button", name="Previous").click()
    expect(label(replay, NT).locator(".value")).to_have_text("red")


def test_scrubbing_goes_straight_to_a_step(page, show):
    replay = show(page, FAULTY)
    replay.get_by_role("slider").fill("5")
    expect(replay.get_by_role("status")).to_contain_text("No colour is left for SA.")
    expect(label(replay, SA).locator(".tag")).to_have_text("empty")
    assert colours_left(replay, NSW) == "G"


def test_the_first_violation_is_shown_as_it_was_before_the_try(page, show):
    replay = show(page, FAULTY)
    replay.get_by_role("button", name="First violation").click()
    expect(replay.get_by_role("status")).to_contain_text("Step 4 of 6")
    expect(replay.get_by_role("status")).to_contain_text("This try breaks MRV.")
    assert (colours_left(replay, SA), colours_left(replay, V)) == ("B", "RGB")
    expect(label(replay, V).locator(".pip").nth(2)).to_have_class("pip tried")


def test_the_keyboard_alone_works_the_replay(page, show):
    replay = show(page, FAULTY)
    for _ in range(80):
        page.keyboard.press("Tab")
        if page.evaluate("document.activeElement.type") == "range":
            break
    keys = [
        ("ArrowRight", 1), ("ArrowRight", 2), ("ArrowLeft", 1), ("End", 6), ("ArrowRight", 6),
        ("v", 4), ("n", 6), ("Home", 0), ("Tab", 0), ("Tab", 0), ("Tab", 0), ("Enter", 1),
    ]  # fmt: skip
    for key, step in keys:
        page.keyboard.press(key)
        expect(replay.get_by_role("status")).to_contain_text(f"Step {step} of 6")


def test_playing_pauses_at_a_violation(page, show):
    page.clock.install()
    replay = show(page, FAULTY)
    replay.get_by_role("button", name="Play").click()
    page.clock.run_for(60_000)
    expect(replay.get_by_role("status")).to_contain_text("Step 4 of 6")
    expect(replay.get_by_role("button", name="Play")).to_be_visible()


def test_a_fix_leads_to_its_step_in_a_closed_replay(page, show):
    graded = result(task(rules={Rule.MRV: mrv_violation()}, replay=MAP_REPLAY))
    replay = show(page, graded, folded=True)
    page.get_by_role("link", name="Watch it in the replay").click()
    expect(replay.get_by_text("This try breaks MRV.")).to_be_in_viewport()
    expect(replay.get_by_role("slider")).to_be_focused()


def test_a_board_replays_its_queens_and_free_rows(page, show):
    replay = show(page, result(task(replay=BOARD_REPLAY), kind="queens"))
    replay.get_by_role("slider").fill("2")
    assert replay.locator(".conflict").get_attribute("d") == "M15 15L5 5"
    replay.get_by_role("slider").fill("4")
    expect(replay.get_by_role("status")).to_contain_text("goes back")
    expect(replay.locator(".left text")).to_have_text(["", "1", "2", "3"])


def test_a_board_wider_than_32_bits_keeps_its_rows(page, show):
    board = BoardInstance(36)
    replay = show(page, result(task(replay=replay_of(board, [(0, 34, 0)])), kind="queens"))
    replay.get_by_role("slider").fill("1")
    left = [str(len(rows)) for rows in legal_domains(board, [(0, 34)])]
    assert replay.locator(".left text").all_text_contents()[1:] == left[1:]


def test_without_scripts_the_counterexample_still_shows(browser, show):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        replay = show(page, FAULTY, folded=True)
        for row in ("does not follow MRV", "Look closer"):
            page.locator("summary", has_text=row).click()
        expect(page.get_by_role("img", name="just before your try")).to_be_visible()
        expect(page.locator(".deciding")).to_be_visible()
        page.locator(".task > summary").click()
        expect(replay).to_be_hidden()
        expect(page.get_by_text("The replay needs scripts")).to_be_visible()


def test_it_asks_for_nothing_and_runs_no_foreign_script(browser, tmp_path):
    path = tmp_path / "report.html"
    smuggled = "<script>document.title = 'ran'</script></main>"
    path.write_text(render_report(FAULTY).replace("</main>", smuggled), encoding="utf-8")
    with browser.new_context() as context:
        page, requests = context.new_page(), []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(path.as_uri())
        assert requests == [path.as_uri()]
        assert page.title() == "Colour the town · 0 / 15"
        open_folds(page)
        expect(page.locator(".replay")).to_be_visible()


def test_it_fits_a_phone_whatever_the_names(page, show):
    long = "W" * 300
    graded = result(task(long, [wrong(long, message=long), crashed(message=long)]), *FAULTY.tasks)
    page.set_viewport_size({"width": 340, "height": 700})
    show(page, replace(graded, title=long))
    assert page.evaluate("document.documentElement.scrollWidth") == 340


@pytest.mark.parametrize(
    "instance",
    [
        MapInstance.named(load_map("guangzhou"), palette(4)),
        replace(AUSTRALIA, regions=tuple(f"{c}西澳大利亚北领地" for c in "一二三四五六七")),
        replace(AUSTRALIA, regions=tuple(f"{i}WWWWWWWWWWWWWWWW" for i in range(7))),
    ],
)
def test_labels_as_the_browser_sets_them_do_not_collide(page, show, instance):
    replay = show(page, result(task(replay=replay_of(instance, [(0, 0, 0)]))))
    boxes = [each.bounding_box() for each in replay.locator(".label").all()]
    assert len(boxes) == len(instance.regions)
    for i, a in enumerate(boxes):
        for b in boxes[:i]:
            assert any(
                a[at] + a[size] <= b[at] or b[at] + b[size] <= a[at]
                for at, size in (("x", "width"), ("y", "height"))
            )


def test_closed_folds_print_open_and_the_replay_does_not(page, show):
    replay = show(page, FAULTY, folded=True)
    folded = page.locator("details:not(.replay) > :not(summary, .replay, .no-print)")
    shown = "all => all.map((each) => each.checkVisibility())"
    assert set(folded.evaluate_all(shown)) == {False}
    page.emulate_media(media="print")
    assert set(folded.evaluate_all(shown)) == {True}
    expect(replay).to_be_hidden()


def test_a_link_opens_the_fold_that_it_leads_into(page, show):
    show(page, FAULTY, folded=True)
    page.locator(".first").get_by_role("link", name="solver.py, line 4").click()
    expect(page.locator(".listing :target")).to_be_in_viewport()


def test_the_replay_speaks_the_language_of_the_report(page, show):
    with using_locale("zh"):
        replay = show(page, FAULTY)
    replay.get_by_role("slider").fill("4")
    text = replay.get_by_role("status").inner_text()
    assert "第 4 步" in text and "最少剩余值" in text
    assert not stray_words(text, own="MRV blue")


def test_in_half_of_a_wide_page_the_picture_goes_under_the_words(page, show):
    show(page, result(task(rules={Rule.MRV: mrv_violation()})), folded=True)

    def side_by_side():
        words, picture = (page.locator(each).bounding_box() for each in (".what", ".picture"))
        return picture["x"] > words["x"]

    assert side_by_side()
    page.locator("main").evaluate("(main) => { main.style.width = '50%'; }")
    assert not side_by_side()
