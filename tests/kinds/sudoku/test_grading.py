from playwright.sync_api import expect

from judge import grade, open_sandbox
from judge.grading.result import Result
from judge.intake.submission import submission_from_files
from judge.problems.loading import load_problem
from judge.reports.html import render_report
from tests.browser import browser, open_folds, page  # noqa: F401
from tests.kinds.sudoku.puzzles import EASY, problem_with

SAMPLES = load_problem("sudoku").files


def graded(sample, task, rules):
    problem = problem_with({"puzzle": EASY}, entry=task, requires=rules)
    submission = submission_from_files({sample: SAMPLES[f"samples/{sample}"]})
    with open_sandbox("none") as sandbox:
        return Result.from_json(grade(problem, submission, sandbox).to_json())


def test_a_wrong_choice_is_drawn_with_pencil_marks_and_replayed(page):  # noqa: F811
    result = graded("nearly.py", "heuristics", ["mrv"])
    mrv = result.tasks[0].rules["mrv"]
    assert (mrv.verdict, mrv.diagnosis.name) == ("violated", "sorted_once")
    page.set_content(render_report(result))
    figure = page.locator("svg.sudoku:has(.ring.better)").first
    assert figure.locator(".ring.tried").count() == figure.locator(".chosen").count() == 1
    assert figure.locator(".pencil text").count() > 10

    open_folds(page)
    replay = page.locator(".replay").first
    marks = replay.locator(".pencil text").count()
    replay.get_by_role("button", name="Next").click()
    expect(replay.locator(".digits text")).to_have_count(1)
    assert replay.locator(".pencil text").count() < marks
    replay.get_by_role("button", name="First violation").click()
    expect(replay.get_by_role("status")).to_contain_text("This try breaks MRV.")
