"""The editor in the page: as a plain form, and in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from judge.core.terms import Language
from judge.course.assignments import versions
from judge.course.models import PracticeRun, Submission
from judge.course.practice import editor_files
from judge.course.submissions import storage
from judge.problems.loading import load_problem
from tests.browser import accessibility_faults, browser, page, scrolls_sideways  # noqa: F401
from tests.course.world import CRASHES, HIDDEN_REGION, RIGHT, Visitor, path
from tests.services import wait_for

_TEXT = "document.querySelector('.CodeMirror').CodeMirror.getValue()"


def test_it_starts_from_the_starter_and_then_from_the_last_attempt(world, grade_all):
    student = Visitor(world.student)
    assert "def solve(neighbors, colors)" in student.open("editor", world.assignment).text
    world.submit(CRASHES + "# </textarea><b>\n")
    grade_all()
    text = student.open("editor", world.assignment).text
    assert "# &lt;/textarea&gt;&lt;b&gt;" in text
    assert '"line": 3' in text
    assert HIDDEN_REGION not in text
    assert "KeyError" not in student.open("editor", world.assignment, starter="python").text


@pytest.mark.parametrize(
    ("language", "name"),
    [("python", "solver.py"), ("go", "solver.go"), ("cpp", "solver.cpp"), ("java", "Solver.java")],
)
def test_a_starter_is_only_the_students_own_file(world, language, name):
    version = versions.post(world.assignment, load_problem("map-coloring"))
    files = editor_files.from_starter(version, Language(language))
    assert list(files) == [name]
    assert files[name]


@pytest.mark.parametrize("name", ["lab.ipynb, cell 1", "data.bin"])
def test_what_a_page_would_damage_is_not_opened(name):
    assert editor_files.editable({"solver.py": b"x = 1\r\n", "a.txt": b"a\n"})
    assert editor_files.editable({"solver.py": b"x = 1\n", name: b"\x89\xff\r\n"}) == {}


def test_without_scripts_it_tries_hands_in_and_keeps_refused_code(world, grade_all):
    world.set(attempt_limit=1)
    student, files = Visitor(world.student), {"name": "a.py", "text": CRASHES.replace("\n", "\r\n")}
    address = student.send("editor", world.assignment, **files)["Location"].partition("#")[0]
    grade_all()
    assert "Practice: not handed in" in student.get(address).text
    assert "KeyError" not in Visitor(world.classmate).get(address).text
    assert student.send("editor", world.assignment, hand_in="", **files).status_code == 302
    assert storage.files(Submission.objects.get().archive) == {"a.py": CRASHES.encode()}
    refused = student.send("editor", world.assignment, hand_in="", name="a.py", text="kept = 1")
    assert (refused.status_code, "kept = 1" in refused.text) == (403, True)


def test_edit_try_and_hand_in_by_keyboard(page, live_server, world, grade_all):  # noqa: F811
    cookie = Visitor(world.student).cookies["judge_session"].value
    page.context.add_cookies([{"name": "judge_session", "value": cookie, "url": live_server.url}])
    page.goto(address := live_server.url + path("editor", world.assignment))

    def write(code):
        page.locator(".CodeMirror").click()
        page.keyboard.press("Control+A")
        page.keyboard.insert_text(code)
        expect(page.locator("#draft")).to_contain_text("draft is kept")

    def try_it():
        page.keyboard.press("Control+Enter")
        wait_for(PracticeRun.objects.filter(state="queued").exists, "the run")
        page.keyboard.press("Control+Home")
        page.keyboard.press("Enter")
        grade_all()

    write(CRASHES)
    page.reload()
    assert page.evaluate(_TEXT) == CRASHES
    page.locator(".CodeMirror").click()
    try_it()
    # The student added a line meanwhile, and the mark went with the code.
    marked = page.locator(".CodeMirror-code > div:has(.line-note)")
    expect(marked).to_contain_text(re.compile(r"^4\s*raise KeyError"), timeout=30_000)
    page.locator("#feedback a[href$='-L3']").first.click()
    assert page.evaluate(_TEXT.replace("getValue()", "getCursor().line")) == 3
    assert accessibility_faults(page) == []

    write(RIGHT)
    try_it()
    expect(page.locator("#outcome")).to_contain_text("50 / 50", timeout=30_000)
    expect(marked).to_have_count(0)
    expect(page.locator(".replay").first).not_to_have_attribute("hidden", "")
    assert (page.url, PracticeRun.objects.count()) == (address, 2)
    page.set_viewport_size({"width": 375, "height": 700})
    assert not scrolls_sideways(page)

    for key in ("Escape", "Tab", "Enter"):
        page.keyboard.press(key)
    page.wait_for_url("**/submissions/*/")
    assert storage.files(Submission.objects.get().archive) == {"solver.py": f"\n{RIGHT}".encode()}
    page.locator(".menu summary").click()
    page.get_by_role("button", name="Sign out").click()
    page.wait_for_url("**/sign-in/**")
    assert page.evaluate("localStorage.length") == 0
