"""From registration to a returned grade, in Chromium. The platform is on another site."""

from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from judge.course.assignments import versions
from judge.course.models import Course
from judge.course.queue.services import ServiceRunner
from tests.browser import accessibility_faults, browser, page  # noqa: F401
from tests.course.lti.platform import INSTRUCTOR
from tests.course.marking.test_in_browser import sign_in
from tests.course.world import RIGHT, account, problem

# ruff: noqa: F811


def in_new_tab(page):
    with page.context.expect_page() as opened:
        page.frame_locator("iframe").get_by_role("button", name="new tab").click()
    return opened.value


def without_third_party_cookies(page):
    controls = (
        "enableThirdPartyCookieRestriction",
        "disableThirdPartyCookieMetadata",
        "disableThirdPartyCookieHeuristics",
    )
    session = page.context.new_cdp_session(page)
    session.send("Network.enable")
    session.send("Network.setCookieControls", dict.fromkeys(controls, True))


def register(page, site, platform):
    sign_in(page.context, account("admin", is_admin=True), site)
    page.goto(f"{site.url}/platforms/")
    page.get_by_label("Name", exact=True).fill("Campus")
    page.get_by_label("Its address").fill(platform.url)
    page.get_by_role("button", name="Continue").click()
    page.get_by_role("button", name="Make a registration address").click()
    address = page.get_by_label("Link", exact=True).input_value()
    assert accessibility_faults(page) == []
    query = {"openid_configuration": f"{platform.url}/registration", "registration_token": "once"}
    page.goto(f"{platform.url}/frame?{urlencode({'src': f'{address}?{urlencode(query)}'})}")
    page.frame_locator("iframe").get_by_role("button", name="Register").click()
    expect(page).to_have_title("org.imsglobal.lti.close")
    page.context.clear_cookies()


def link_and_choose(page, platform):
    page.goto(f"{platform.url}/open/teacher/choose")
    tab = in_new_tab(page)
    tab.get_by_role("button", name="Create my account").click()
    tab.get_by_label("Time zone").select_option("UTC")
    tab.get_by_role("button", name="Link the course").click()
    expect(tab.locator("main")).to_contain_text("The course is linked")
    late = "2199-01-01T00:00Z"
    assignment = Course.objects.get(name="AI <b>101</b>").assignments.create(
        title="Lab", published=True, opens_at="2020-01-01T00:00Z", due_at=late, closes_at=late
    )
    versions.post(assignment, problem())
    frame = page.frame_locator("iframe")
    frame.get_by_role("button", name="Refresh the list").click()
    frame.get_by_role("button", name="Lab").click()
    expect(frame.locator("body")).to_have_text("Added Lab")
    return tab


@pytest.mark.slow
@pytest.mark.django_db(transaction=True)
def test_a_course_lives_in_its_platform(page, browser, live_server, platform, grade_all):
    expect.set_options(timeout=30_000)
    without_third_party_cookies(page)
    platform.knows("teacher", INSTRUCTOR)
    for number in range(5):
        platform.knows(f"s{number}", name=f"学生 {number}")
    register(page, live_server, platform)
    instructor = link_and_choose(page, platform)
    ServiceRunner("test").run_due_jobs()
    instructor.get_by_role("link", name="People").click()
    expect(instructor.locator("tbody tr")).to_have_count(5)

    for subject, how in (("s4", ""), ("s3", "?window")):
        with browser.new_context() as context:
            student = context.new_page()
            without_third_party_cookies(student)
            student.goto(f"{platform.url}/open/{subject}/0{how}")
            student = student if how else in_new_tab(student)
            student.get_by_text("Or paste it").click()
            student.get_by_label("Pasted code").fill(RIGHT)
            student.get_by_role("button", name="Submit").click()
            student.wait_for_url("**/submissions/*/")
    grade_all()
    ServiceRunner("test").run_due_jobs()
    assert platform.grades() == {"s3": 50, "s4": 50}
    instructor.get_by_role("link", name="Assignments").click()
    instructor.get_by_role("link", name="Campus").click()
    expect(instructor.locator("main")).to_contain_text("2 grades sent")
    assert accessibility_faults(instructor) == []


def test_only_a_registered_platform_may_frame_a_launch(browser, live_server, campus):
    platform = campus.platform
    platform.tool = {
        "initiate_login_uri": f"{live_server.url}/lti/login/",
        "redirect_uris": [f"{live_server.url}/lti/launch/"],
    }
    platform.knows("teacher", INSTRUCTOR)
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(f"{platform.url}/open/teacher/menu")
        expect(page.frame_locator("iframe").get_by_role("button")).to_be_visible()
        with page.expect_console_message(lambda message: "frame-ancestors" in message.text):
            page.goto(f"http://localhost:{platform.port}/open/teacher/menu")
