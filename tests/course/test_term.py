"""A term in Chromium: `judge serve`, an RQ worker, Redis and Docker, all real.

With JUDGE_DATABASE_URL set, the site runs on a new database of that server.
"""

import csv
import io
import os
import re
import subprocess
import sys
import uuid
import zipfile
from contextlib import ExitStack, contextmanager
from datetime import datetime, timedelta
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

import psycopg
import pytest
from playwright.sync_api import expect

from judge.core.errors import JudgeError
from judge.files.archives import write_zip
from judge.sandbox.choose import open_sandbox
from tests.browser import browser  # noqa: F401
from tests.course.marking.desk import pdf
from tests.course.world import BACKWARDS, HIDDEN_REGION, PASSWORD, PROBLEM, RIGHT, STRAIGHT
from tests.services import redis_server, wait_for  # noqa: F401
from tests.support import judge, unavailable

GRADED = {"timeout": 300_000}
ZONE = "Asia/Shanghai"


@contextmanager
def database():
    server = os.environ.get("JUDGE_DATABASE_URL")
    if not server:
        yield ""
        return
    name = f"judge_term_{uuid.uuid4().hex}"
    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
        try:
            yield urlsplit(server)._replace(path=f"/{name}").geturl()
        finally:
            connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


class Site:
    def __init__(self, stack, browser, folder, environment):  # noqa: F811
        self._stack, self._browser, self._folder = stack, browser, folder
        self._environment = environment
        self.faults = []
        output = self.start("serve", "--port", "0", "--jobs", "0")
        found = wait_for(lambda: re.search(r"(http\S+)/link/\S+", output.read_text()), "the link")
        self.first_link, self.url = found[0], found[1]

    def start(self, *arguments):
        output = self._folder / f"{arguments[0]}.log"
        process = subprocess.Popen(
            [sys.executable, "-m", "judge", *arguments],
            env=self._environment,
            stdout=self._stack.enter_context(output.open("w")),
        )
        self._stack.callback(process.wait, 60)
        self._stack.callback(process.terminate)
        return output

    def person(self, address):
        """A browser of their own, in a zone far from that of the course."""
        context = self._browser.new_context(timezone_id="America/Chicago")
        self._stack.callback(context.close)
        page = context.new_page()
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.on("console", lambda m: "Security Policy" in m.text and self.faults.append(m.text))
        # The browser's own PDF viewer loads its parts from chrome: addresses.
        own = (self.url, "chrome")
        page.on("request", lambda r: r.url.startswith(own) or self.faults.append(r.url))
        page.goto(address)
        return page


@pytest.fixture
def site(browser, redis_server, tmp_path):  # noqa: F811
    try:
        with open_sandbox("docker"):
            pass
    except JudgeError as error:
        unavailable(str(error))
    expect.set_options(timeout=30_000)
    with ExitStack() as stack:
        environment = os.environ | {
            "JUDGE_DATA": str(tmp_path / "data"),
            "JUDGE_REDIS_URL": redis_server.url,
            "JUDGE_DATABASE_URL": stack.enter_context(database()),
        }
        running = Site(stack, browser, tmp_path, environment)
        yield running
    assert running.faults == []


def press(page, name):
    page.get_by_role("button", name=name).first.click()


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()


def fill(scope, **labels):
    for label, value in labels.items():
        scope.get_by_label(label.replace("_", " "), exact=True).fill(str(value))


def choose_file(page, label, name, data):
    page.get_by_label(label).set_input_files({"name": name, "mimeType": "", "buffer": data})


def says(page, text, **options):
    expect(page.locator("main")).to_contain_text(text, **options)


def saved(page, control):
    with page.expect_download() as download:
        control.click()
    return download.value.path().read_bytes()


def table(data):
    return list(csv.DictReader(data.decode("utf-8-sig").splitlines()))


def register(page, button, **labels):
    fill(page, **labels, New_password=PASSWORD, The_same_again=PASSWORD)
    press(page, button)


def in_hours(hours):
    return f"{datetime.now(ZoneInfo(ZONE)) + timedelta(hours=hours):%Y-%m-%dT%H:%M}"


def gather_the_class(site):
    instructor = site.person(site.first_link)
    register(instructor, "Create account", Full_name="Instructor", Username="teach")
    follow(instructor, "New course")
    fill(instructor, Name="AI")
    expect(instructor.get_by_label("Time zone")).to_have_value("America/Chicago")
    instructor.get_by_label("Time zone").select_option(ZONE)
    press(instructor, "Create course")

    follow(instructor, "People")
    follow(instructor, "Import a roster")
    choose_file(instructor, "Roster", "r.csv", b"username,name\ns1,A\ns1,B\n")
    press(instructor, "Preview")
    says(instructor, "Row 3: Row 2 has the same username")
    choose_file(
        instructor, "Roster", "r.csv", "\ufeffUsername;Name;Section\r\nS1;学生一;A".encode()
    )
    press(instructor, "Preview")
    says(instructor, "1 to add")
    press(instructor, "Apply")
    (row,) = table(saved(instructor, instructor.get_by_role("button", name="Download links")))
    student = site.person(row["link"])
    register(student, "Set password")

    press(instructor, "Make a code")
    classmate = site.person(site.url)
    follow(classmate, "Join with a code")
    fill(classmate, Join_code=instructor.locator(".join-code").inner_text())
    press(classmate, "Continue")
    register(classmate, "Create account and join", Full_name="Student 2", Username="s2")
    says(classmate, "Nothing to do yet")

    press(instructor, "Invite")
    ta = site.person(instructor.get_by_label("Link").input_value())
    register(ta, "Create account and join", Full_name="TA", Username="ta")
    ta.locator(".menu summary").press("Enter")
    press(ta, "Sign out")
    fill(ta, Username="TA", Password=PASSWORD)
    ta.keyboard.press("Enter")
    says(ta, "Your courses")
    return instructor, student, classmate, ta


def post_an_assignment(site, instructor):
    """It is already an hour overdue."""
    follow(instructor, "Assignments")
    follow(instructor, "New assignment")
    fill(instructor, Title="Lab", Opens=in_hours(-9), Due=in_hours(-1), Closes=in_hours(9))
    fill(instructor, Attempt_limit=2)
    instructor.get_by_label("Late penalty").fill("10")
    choose_file(instructor, "Or your own", "town.zip", write_zip(PROBLEM))
    press(instructor, "Create as a draft")
    says(instructor, "The judge is verifying the problem")
    site.start("worker", "--sandbox", "docker")
    says(instructor, "In use", **GRADED)
    fill(instructor.locator("form", has_text="Add item"), Name="Lab report", Points=20)
    press(instructor, "Add item")
    press(instructor, "Publish")
    says(instructor, "Colour the town")
    return instructor.url


def hand_in(student, classmate, address, tmp_path):
    student.goto(address)
    says(student, "1 hidden case counts")
    assert b"solver.py" in saved(student, student.get_by_role("link", name="Python starter"))
    choose_file(student, "Your code", "solver.py", b"")
    press(student, "Submit")
    says(student, "Not received.")
    choose_file(student, "Your code", "solver.py", BACKWARDS.encode())
    choose_file(student, "Lab report", "report.pdf", pdf())
    press(student, "Submit")
    says(student, "SHA-256")
    says(student, "Points: 36 / 50", **GRADED)
    says(student, "Sandbox docker")
    assert HIDDEN_REGION not in student.content()

    follow(student, "All attempts")
    student.get_by_text("Or paste it").click()
    fill(student, Pasted_code=RIGHT)
    press(student, "Submit")
    says(student, "Points: 45 / 50", **GRADED)
    student.get_by_text("Ask for a review").click()
    student.get_by_label("What should staff look at?").fill("I was ill <b>all week</b>")
    press(student, "Send to staff")
    follow(student, "Changes since attempt 1")
    says(student, "Fixed Fixed order violated")
    student.goto(address)
    says(student, "You have no attempt left")

    classmate.locator(".menu summary").click()
    follow(classmate, "Account")
    press(classmate, "Make a token")
    environment = os.environ | {"JUDGE_TOKEN": classmate.get_by_label("Token").input_value()}
    (tmp_path / "solver.py").write_text(STRAIGHT)
    done = judge("submit", address, tmp_path / "solver.py", env=environment)
    assert (done.returncode, "unproven" in done.stdout.lower()) == (1, True), done.stdout


def review(ta, address):
    keys = ta.keyboard

    def key(name, then):
        ta.wait_for_load_state()
        keys.press(name)
        says(ta, then)

    def give(points, reason):
        keys.type(points)
        keys.press("Tab")
        keys.type(f"{reason}\n")

    ta.goto(address)
    follow(ta, "Review")
    ta.get_by_label("Verdict").select_option("unproven")
    press(ta, "Filter")
    expect(ta.locator("tbody th")).to_have_text(["Student 2"])
    follow(ta, "Review")
    expect(ta.locator("tbody th")).to_have_text(["学生一", "Student 2"])

    key("j", "I was ill <b>all week</b>")
    assert saved(ta, ta.get_by_role("link", name="report.pdf")) == pdf()
    ta.locator("#source [data-line='4']").click()
    keys.type("Just keep a list")
    key("Control+Enter", "Delete")
    key("m", "Lab report")
    give("17.5", "Clear")
    says(ta, "The grade is now 62.5")
    key("d", "Answer to the student")
    keys.type("Ask for an extension")
    key("Control+Enter", "Student 2")

    expect(ta.get_by_role("checkbox", name="Backtracking")).to_be_visible()
    key("o", "Override rules")
    keys.press("Space")
    ta.locator("#rules-reason").fill("It does backtrack")
    key("Enter", "Used, by staff")
    key("s", "Set the score")
    give("41", "Agreed in class")
    says(ta, "The grade is now 41")
    key("d", "That is the end of the queue")
    key("j", "Agreed in class")
    key("q", "1 waiting for a person")


def regrade_and_export(instructor):
    follow(instructor, "Extensions")
    instructor.get_by_label("Student").select_option(label="学生一 (s1)")
    fill(instructor, New_due_time=in_hours(5), Reason="Ill")
    press(instructor, "Grant")
    follow(instructor, "Problem")
    fill(instructor.get_by_role("group", name="again"), Points=30)
    press(instructor, "Save and verify")
    says(instructor, "3 submissions were graded with another version", **GRADED)

    follow(instructor, "regrade")
    press(instructor, "Regrade all 3")
    press(instructor, "Cancel the regrade")
    says(instructor, "Grade again with version 2")
    press(instructor, "Regrade all 3")
    says(instructor, "1 grade would change", **GRADED)
    expect(instructor.get_by_role("row", name="学生一")).to_contain_text(
        re.compile("67.5.*87.5", re.S)
    )
    fill(instructor, Reason="More for the second task")
    press(instructor, "Apply")

    follow(instructor, "Insights")
    instructor.get_by_label("Attempt", exact=True).select_option("first")
    press(instructor, "Filter")
    says(instructor, "Fixed order violated in search")
    follow(instructor, "Copies")
    says(instructor, "As of", **GRADED)
    follow(instructor, "Gradebook")
    grades = table(saved(instructor, instructor.get_by_role("link", name="Export CSV")))
    assert {row["name"]: row["Lab"] for row in grades} == {"学生一": "87.5", "Student 2": "41"}
    follow(instructor, "Log")
    for entry in ("Refused", "It does backtrack", "Agreed in class", "Score 50 → 70"):
        says(instructor, entry)


def post_work_for_pairs(instructor):
    follow(instructor, "Assignments")
    follow(instructor, "New assignment")
    fill(instructor, Title="Pairs", Opens=in_hours(-9), Due=in_hours(8), Closes=in_hours(9))
    instructor.get_by_label("Largest group").fill("2")
    choose_file(instructor, "Or your own", "town.zip", write_zip(PROBLEM))
    press(instructor, "Create as a draft")
    says(instructor, "In use", **GRADED)
    fill(instructor.locator("form", has_text="Add item"), Name="Report", Points=20)
    press(instructor, "Add item")
    press(instructor, "Publish")
    address = instructor.url
    follow(instructor, "Marking")
    press(instructor, "Hold")
    return address


def work_as_a_pair(student, classmate, address):
    student.goto(f"{address}group/")
    student.get_by_label("Username").fill("s2")
    press(student, "Invite")
    classmate.goto(f"{address}group/")
    press(classmate, "Accept")

    student.goto(address)
    follow(student, "Open the editor")
    for code, score in ((BACKWARDS, "40 / 50"), (RIGHT, "50 / 50")):
        student.locator(".CodeMirror-code .CodeMirror-line").first.click()
        student.keyboard.press("Control+A")
        student.keyboard.insert_text(code)
        student.keyboard.press("Control+Enter")
        expect(student.locator("#outcome")).to_contain_text(score, **GRADED)
    press(student, "Submit")
    says(student, "Points: 50 / 50", **GRADED)
    classmate.goto(address)
    choose_file(classmate, "Your code", "报告.pdf", pdf())
    press(classmate, "Submit")
    says(classmate, "报告.pdf")


def mark_by_rubric(ta, address):
    ta.goto(f"{address}marking/")
    ta.get_by_role("link", name="Write a rubric").click()
    ta.get_by_label("What it is for").first.fill("No <b>plot</b>")
    ta.get_by_label("Points").first.fill("-4")
    press(ta, "Save")
    ta.goto(f"{address}marking/")
    for key, then in (("j", "报告.pdf"), ("1", "16 / 20"), ("d", "Saved 16 of 20")):
        ta.wait_for_load_state()
        ta.keyboard.press(key)
        says(ta, then)


def release_and_export(instructor, classmate, address):
    classmate.goto(address)
    says(classmate, "50 / 70")
    instructor.goto(f"{address}marking/")
    instructor.on("dialog", lambda dialog: dialog.accept())
    press(instructor, "Release")
    data = saved(instructor, instructor.get_by_role("link", name="Download"))
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        assert [row["grade"] for row in table(archive.read("marks.csv"))] == ["66", "66"]
        assert archive.read("students/s1 学生一/items/Report/报告.pdf") == pdf()
    classmate.reload()
    says(classmate, "66 / 70")


def start_the_next_term(instructor, student):
    follow(instructor, "Assignments")
    follow(instructor, "Course settings")
    settings = instructor.url
    press(instructor, "Archive")
    student.reload()
    says(student, "This course is archived")
    instructor.goto(settings)
    follow(instructor, "Copy the course")
    fill(instructor, Name="AI again")
    press(instructor, "Make the copy")
    expect(instructor.locator(".entry h2")).to_have_text(["Lab Draft", "Pairs Draft"])
    instructor.goto(settings)
    follow(instructor, "Delete for good")
    instructor.get_by_label("To confirm").fill("AI")
    press(instructor, "Delete for good")
    expect(instructor.locator(".shelf h2")).to_have_text(["AI again"])
    student.reload()
    expect(student).to_have_url(re.compile("/sign-in/"))


@pytest.mark.slow
def test_three_roles_run_a_term(site, tmp_path):
    instructor, student, classmate, ta = gather_the_class(site)
    address = post_an_assignment(site, instructor)
    hand_in(student, classmate, address, tmp_path)
    review(ta, address)
    regrade_and_export(instructor)

    student.goto(address)
    says(student, "87.5 / 90")
    follow(student, "Attempt 2")
    for words in ("Just keep a list", "Ask for an extension", "Clear"):
        says(student, words)
    assert classmate.goto(student.url).status == 404

    address = post_work_for_pairs(instructor)
    work_as_a_pair(student, classmate, address)
    mark_by_rubric(ta, address)
    release_and_export(instructor, classmate, address)
    start_the_next_term(instructor, student)
