import pytest

from judge.classroom.pages import IndexRow, render_index
from judge.core.errors import SubmissionError
from judge.grading.grader import ungradable
from judge.problems.loading import load_problem
from tests.browser import browser, page  # noqa: F401
from tests.classroom.classes import CRASHES, RIGHT, UNPROVEN, as_folder
from tests.classroom.test_command import Course
from tests.copies.disguises import DISGUISES, corpus, disguised

ODD = "s9 <img src=x onerror=alert(1)> #?%20"
SVG = "<svg xmlns='http://www.w3.org/2000/svg'><script>document.title = 'ran'</script></svg>"


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("course"))
    original = corpus()["queens_append"]
    files = {
        "s1.py": original + CRASHES,
        "s2.py": disguised(original, DISGUISES["also renamed"]) + CRASHES,
        "s10.py": UNPROVEN,
        f"{ODD}/solver.py": RIGHT,
        f"{ODD}/{ODD}.html": "<script>document.title = 'ran'</script>",
        f"{ODD}/figure.svg": SVG,
    }
    as_folder(course.path, files)
    course.grade()
    return course


@pytest.fixture
def index(course, page):  # noqa: F811
    page.goto((course.out / "index.html").as_uri())
    return page


def shown(index):
    return index.locator("#students tbody tr:visible th").all_inner_texts()


def test_sorting(index):
    index.get_by_role("button", name="Student").click()
    assert shown(index) == ["s1", "s2", ODD, "s10"]
    index.get_by_role("button", name="Score").click()
    assert shown(index) == ["s1", "s2", "s10", ODD]
    index.keyboard.press("Enter")
    assert shown(index) == [ODD, "s10", "s1", "s2"]


def test_filtering(index):
    index.get_by_label("Find a student").fill("S1")
    assert shown(index) == ["s1", "s10"]
    index.get_by_label("Show only").select_option("Possible copies")
    assert (shown(index), index.get_by_role("status").inner_text()) == (["s1"], "1 of 4")
    index.get_by_label("Find a student").fill("")
    index.get_by_role("button", name="Crashes").click()
    assert shown(index) == ["s1", "s2"]


def test_a_name_is_text_and_leads_to_the_staff_report(index):
    index.get_by_role("link", name=ODD).click()
    assert "Staff copy" in index.inner_text("main") and ODD in index.inner_text("main")


@pytest.mark.parametrize("name", [f"{ODD}.html", "figure.svg"])
def test_a_students_page_is_linked_and_shown_as_text(index, name):
    index.get_by_role("link", name=ODD).click()
    index.locator("#handed-in").get_by_role("link", name=name).click()
    assert "<script>document.title" in index.inner_text("body")
    assert index.title() != "ran"


def test_a_copy_is_shown_side_by_side(index, course):
    assert [row["similar_to"] for row in course.rows().values()] == ["s2", "", "s1", ""]
    index.get_by_role("link", name="compare").click()
    left, right = (each.bounding_box() for each in index.locator("figure").all()[:2])
    assert left["y"] == right["y"] and left["x"] < right["x"]
    assert index.locator(".same").count() > 40


def test_nothing_spills_over_on_a_phone(index):
    index.set_viewport_size({"width": 360, "height": 700})
    assert index.evaluate("document.documentElement.scrollWidth") == 360
    index.get_by_role("link", name="compare").click()
    assert index.evaluate("document.documentElement.scrollWidth") == 360


def test_the_index_of_samples_groups_them_by_problem():
    rows = [
        IndexRow(
            "<a>.py",
            "A sample.",
            f"{name}/a b.html",
            ungradable(load_problem(name), SubmissionError(""), "x"),
        )
        for name in ("queens", "csp-steps", "queens")
    ]
    html = render_index("Demo", rows)
    assert (html.count("<section"), html.count('href="queens/a%20b.html"')) == (2, 2)
    assert "&lt;a&gt;.py" in html
