"""Marking in Chromium, by key and without scripts."""

import pytest
from playwright.sync_api import expect

from tests.browser import browser, page  # noqa: F401
from tests.course.marking.desk import hand_in, points, rubric
from tests.course.world import Visitor, World, path

SVG = b"""<svg xmlns="http://www.w3.org/2000/svg" width="300" height="200">
<script>top.document.title = "ran"</script><circle cx="99" cy="99" r="90" fill="teal"/></svg>"""
BLUE_PIXELS = """async (png) => {
  const image = await createImageBitmap(new Blob([new Uint8Array(png)]));
  const canvas = new OffscreenCanvas(image.width, image.height).getContext("2d");
  canvas.drawImage(image, 0, 0);
  const pixels = new Uint32Array(canvas.getImageData(0, 0, image.width, image.height).data.buffer);
  return pixels.filter((each) => each === 0xffff0000).length;
}"""


def sign_in(context, member, site):
    session = Visitor(member).cookies["judge_session"].value
    context.add_cookies([{"name": "judge_session", "value": session, "url": site.url}])


def shows_the_pdf(page):  # noqa: F811
    """Whether the blue band of `desk.pdf` gets onto the screen."""
    for _ in range(30):
        if page.evaluate(BLUE_PIXELS, list(page.locator("iframe").screenshot())) > 10_000:
            return True
        page.wait_for_timeout(1000)
    return False


@pytest.mark.django_db(transaction=True)
def test_a_ta_reads_and_marks_a_class(page, browser, live_server, grade_all):  # noqa: F811
    world = World()
    hand_in(world)
    hand_in(world, world.classmate, "plot.svg", SVG)
    grade_all()
    rubric(world, Thin=-2, Unclear=-3, Plot=1)
    sign_in(page.context, world.ta, live_server)
    expect.set_options(timeout=30_000)

    def press(keys, then):
        page.wait_for_load_state()
        for key in keys.split():
            page.keyboard.press(key)
        expect(page.locator("main")).to_contain_text(then)
        page.wait_for_load_state()

    page.goto(live_server.url + path("marking", world.assignment))
    press("j", "report.pdf")
    assert shows_the_pdf(page)
    page.locator("iframe").click()
    page.locator("#mark h2").hover()
    press("1 2 2 3", "19 / 20")
    press("c O k Tab Space d", "Saved 19 of 20 for Student1")
    picture = page.frame_locator("iframe").locator("img")
    expect(picture).to_have_js_property("naturalWidth", 300)
    assert picture.evaluate("() => window.origin") == "null"
    assert page.title().startswith("Student2")
    press("2 z d", "Nobody else")
    assert list(world.item.marks.order_by("id").values_list("points", "reason")) == [
        (19, "Ok"),
        (17, "Ok"),
    ]

    with browser.new_context(java_script_enabled=False) as context:
        sign_in(context, world.ta, live_server)
        plain = context.new_page()
        address = path("marking-student", world.assignment, world.item, world.classmate)
        plain.goto(live_server.url + address)
        plain.get_by_label("Thin").check()
        plain.get_by_role("button", name="Save s").click()
        expect(plain.get_by_role("status").first).to_contain_text("Saved 15 of 20")
    assert points(world, world.classmate) == 15
