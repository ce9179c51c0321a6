"""A csp problem from its folder to the pages that people read."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from playwright.sync_api import expect

from judge import grade, open_sandbox
from judge.course.models import Assignment
from judge.files.archives import write_zip
from judge.grading.result import Result
from judge.intake.submission import submission_from_files
from judge.problems.loading import load_problem, problem_from_files
from judge.reports.html import render_report
from tests.browser import browser, open_folds, page  # noqa: F401
from tests.course.queue.draining import drain
from tests.course.world import Visitor, World

BUNDLED = load_problem("csp").files


def folder(task, case):
    text = f"title: T\nkind: csp\ntasks: [{{points: 10, cases: [{{csp: {case}}}], {task}}}]\n"
    return {"problem.yaml": text.encode(), case: BUNDLED[case]}


@pytest.fixture(scope="module")
def sandbox():
    with open_sandbox("none") as opened:
        yield opened


def graded(files, sample, sandbox):
    submission = submission_from_files({sample: BUNDLED[f"samples/{sample}"]})
    result = grade(problem_from_files("t", files), submission, sandbox)
    return Result.from_json(result.to_json())


def test_a_missed_wipe_out_is_explained_drawn_and_replayed(sandbox, page):  # noqa: F811
    files = folder("name: all_solutions, goal: all, requires: [ac3]", "cryptarithm.yaml")
    result = graded(files, "near_misses.py", sandbox)
    (task,) = result.tasks
    assert task.cases[0].verdict == "accepted"
    assert task.rules["ac3"].diagnosis.name == "no_requeue"

    # Each row's variables share a constraint with each variable that loses a value by them.
    example = task.rules["ac3"].counterexample
    scopes = [set(scope) for scope, _ in example.instance.arguments()[1]]
    for causes, _, removed in example.table.rows:
        for lost in removed.split(", "):
            assert {*causes.split(", "), lost.split(" = ")[0]} in scopes

    page.set_content(render_report(result))
    figure = page.locator("svg.graph").first
    size = len(example.instance.variables)
    assert figure.locator(".vertex").count() == figure.locator(".domain").count() == size
    assert figure.locator(".junction").count() == sum(len(scope) > 2 for scope in scopes)
    open_folds(page)
    replay = page.locator(".replay").first
    replay.get_by_role("button", name="First violation").click()
    expect(replay.get_by_role("status")).to_contain_text("This try breaks AC-3.")
    assert replay.locator(".value.tried").count() == 1
    assert replay.locator(".value.gone").count() > 0


def test_a_wrong_answer_quotes_the_constraint_as_it_was_written(sandbox):
    files = folder("name: backtracking", "cryptarithm.yaml")
    (case,) = graded(files, "one_direction.py", sandbox).tasks[0].cases
    assert case.verdict == "wrong_answer"
    assert f"  - {case.message.split('`')[1]}\n".encode() in BUNDLED["cryptarithm.yaml"]


def test_the_site_takes_an_uploaded_problem_and_grades_a_solver_on_it(db, sandbox):
    world = World()
    instructor, student = Visitor(world.instructor), Visitor(world.student)
    upload = SimpleUploadedFile("t.zip", write_zip(folder("name: heuristics", "dinner.yaml")))
    instructor.send("problem-replace", world.assignment, folder=upload)
    drain(sandbox)
    world.assignment = Assignment.objects.get(pk=world.assignment.pk)
    assert "exactly two variables" in student.open("assignment", world.assignment).text
    submission = world.submit(BUNDLED["samples/solution.py"].decode())
    drain(sandbox)
    submission.refresh_from_db()
    assert submission.score == 10
    assert student.open("submission", submission).status_code == 200
