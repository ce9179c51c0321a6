import re
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from judge import grade
from judge.authoring.gradescope.results import gradescope_results
from judge.authoring.reference_grading import grade_reference
from judge.authoring.verify import verify
from judge.core.errors import ProblemError, SubmissionError
from judge.core.messages import Message
from judge.core.terms import Language, Rule, RuleVerdict, Step
from judge.grading.grader import ungradable
from judge.grading.insights import faults
from judge.grading.result import Result
from judge.grading.review import needs_review
from judge.grading.scoring import override_rule
from judge.handout.handout import handout, starter
from judge.intake.submission import submission_from_files
from judge.problems.loading import files_under, problem_from_files, with_tasks
from judge.reports.html import render_report
from judge.reports.summary import fixes
from tests.support import unavailable

MANUAL = (Path(__file__).parents[2] / "docs" / "steps.md").read_text("utf-8")
EXAMPLE, SOLVER = (re.search(rf"```{tag}\n(.*?)```", MANUAL, re.S)[1] for tag in ("yaml", "python"))
SELECT = "step: select_variable, requires: [mrv]"
SEARCH = "{name: solve, points: 5, cases: [{n: 1}]}"


def load(text, **files):
    return problem_from_files("t", {"problem.yaml": text.encode(), **files})


def queens(*tasks, top=""):
    return load(f"title: T\nkind: queens\n{top}\ntasks: [{', '.join(tasks)}]")


def step(keys=SELECT):
    return f"{{name: f, points: 10, {keys}}}"


def solver(source):
    return submission_from_files({"solver.py": source.encode()})


@pytest.fixture(scope="module")
def swapped(sandbox):
    """The manual's example, with the fault that it describes."""
    key = "len(remaining[region]), -degree(region)"
    source = SOLVER.replace(key, "-degree(region), len(remaining[region])")
    return source, grade(load(EXAMPLE), solver(source), sandbox)


def test_the_manuals_example_loses_only_mrv(swapped):
    _, result = swapped
    assert [task.score for task in result.tasks] == [5.5, 10, 10]
    (fix,) = fixes(result)
    assert fix.diagnosis in MANUAL
    assert [(f.name, f.cause) for f in faults(result)] == [("mrv:violated", "degree_above_mrv")]
    assert not needs_review(result)
    assert override_rule(result, "choose", Rule.MRV, RuleVerdict.USED, "why").score == 30


def test_the_result_is_stored_drawn_and_exported(swapped):
    _, result = swapped
    assert Result.from_json(result.to_json()) == result
    page = render_report(result)
    assert "The state that your function was given" in page
    assert "What a trace cannot show" not in page
    tests = gradescope_results(result)["tests"]
    assert [test["name"] for test in tests if test["status"] == "failed"] == ["choose: MRV"]


def test_the_counterexample_repeats_the_call(swapped, tmp_path):
    source, result = swapped
    example = result.tasks[0].rules[Rule.MRV].counterexample
    (tmp_path / "solver.py").write_text(source)
    command = [sys.executable, "-c", example.reproduce]
    printed = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert printed.stdout.strip() == example.instance.variables[example.chosen]
    assert len(example.domains[example.chosen]) > len(example.domains[example.marked[0]])


@pytest.mark.parametrize(
    ("body", "verdict", "said"),
    [
        ("return 1 // 0", "runtime_error", "ZeroDivisionError"),
        ("while True: pass", "time_limit", "0.1 s"),
        ("return 0, 1", "wrong_answer", "You returned (0, 1), which is not a column."),
        ("return 0", "wrong_answer", "You chose column 0, which is assigned already."),
    ],
)
def test_a_failed_call_is_one_fault_of_the_students(sandbox, body, verdict, said):
    problem = queens(step(SELECT + ", limits: {cpu_seconds: 0.1}"))
    result = grade(problem, solver(f"def f(n, assignment, remaining):\n    {body}\n"), sandbox)
    (case,), (fix,) = result.tasks[0].cases, fixes(result)
    assert (result.score, case.verdict, needs_review(result)) == (0, verdict, False)
    assert said in fix.message
    assert "print(f(" in render_report(result)


def test_inference_in_place_comes_back_from_the_sandbox(sandbox):
    source = """
def f(n, assignment, remaining, column):
    row = assignment[column]
    for other in remaining.keys() - assignment.keys():
        remaining[other] = set(remaining[other]) - {row, row + other - column, row - other + column}
    return all(remaining.values())
"""
    problem = queens(step("step: infer, requires: [forward_checking, ac3]"))
    (task,) = grade(problem, solver(source), sandbox).tasks
    assert [part.score for part in task.parts] == [1, 4.5, 0]


def test_an_adapter_may_call_a_courses_own_method(sandbox):
    adapter = b"from csp import Board\ndef f(n, assignment, remaining):\n"
    adapter += b"    return Board(remaining).pick(assignment)\n"
    source = """
class Board:
    def __init__(self, domains):
        self.domains = domains
    def pick(self, assignment):
        return min(self.domains.keys() - assignment, key=lambda v: len(self.domains[v]))
"""
    text = f"title: T\nkind: queens\nfiles: [csp.py]\ntasks: [{step()}]"
    assert grade(load(text, **{"adapter.py": adapter}), solver(source), sandbox).score == 10


def test_the_budget_ends_the_calls(sandbox):
    source = "import time\ndef f(n, assignment, remaining):\n    time.sleep(0.4)\n    return 0\n"
    result = grade(queens(step(), top="total_seconds: 1"), solver(source), sandbox)
    assert (result.score, result.tasks[0].not_run.rules) == (0, True)
    assert [fix.title for fix in fixes(result)] == ["The grading ran out of time"]


def test_another_language_is_graded_on_the_other_tasks(sandbox):
    assert queens(step(), SEARCH).languages == (Language.PYTHON,)
    problem = queens(step(), SEARCH, top="languages: [python, cpp]")
    assert [flaw.message.code for flaw in problem.warnings] == ["steps.other_languages"]
    files = starter(problem, Language.CPP)
    assert not any(b"remaining" in data for data in files.values())
    if not shutil.which("g++"):
        unavailable("g++ is not installed.")
    source = b"#include <vector>\nstd::vector<int> solve(int n) { return {0}; }\n"
    result = grade(problem, submission_from_files({"solver.cpp": source}), sandbox)
    assert [task.score for task in result.tasks] == [0, 5]
    assert fixes(result)[0].message.code == "steps.python_only"


def test_files_that_are_no_program_get_a_result():
    result = ungradable(queens(step()), SubmissionError(Message.verbatim("Empty.")), "none")
    assert [fix.message for fix in fixes(result)] == ["Empty."]


@pytest.mark.parametrize(
    ("keys", "code"),
    [
        ("step: select_variable", "steps.no_rule"),
        ("step: select_variable, requires: [mrv, lcv]", "steps.wrong_rule"),
        ("step: infer, requires: [backtracking]", "steps.wrong_rule"),
        ("step: select_variable, requires: [mrv, fixed_order]", "problem.contradiction"),
        ("step: select_variable, requires: [degree]", "problem.no_degree"),
        (SELECT + ", speed: {full: 4, half: 8}", "steps.no_speed"),
        (SELECT + ", goal: all", "steps.no_goal"),
        (SELECT + ", cases: [{n: 4}]", "steps.no_cases"),
        (SELECT + ", weights: {speed: 1}", "problem.idle_weight"),
        ("step: select, requires: [mrv]", "problem.unknown_word"),
        ("requires: [mrv]", "problem.missing"),
    ],
)
def test_a_mistake_in_the_task_is_told_once(keys, code):
    with pytest.raises(ProblemError) as error:
        queens(step(keys))
    assert [flaw.message.code for flaw in error.value.flaws] == [code]


def test_points_are_shared_by_weight_also_once_the_rules_are_changed():
    problem = load(EXAMPLE.replace("degree]", "degree], weights: {answers: 0, mrv: 3}"))
    assert problem.tasks[0].points_by_part == {"answers": 0, "mrv": 7.5, "degree": 2.5}
    assert problem.tasks[1].points_by_part == {"answers": 1, "lcv": 9}
    choices = {"choose": (4, [Rule.MRV]), "prune": (20, [Rule.FORWARD_CHECKING, Rule.AC3])}
    choose, prune = with_tasks(problem, choices).tasks
    assert choose.points_by_part == {"answers": 0, "mrv": 4}
    assert prune.step is Step.INFER
    assert prune.points_by_part == {"answers": 2, "forward_checking": 9, "ac3": 9}


def test_a_sudoku_step_has_the_grid_of_the_other_tasks_and_its_own_diagonals(sandbox):
    search = "{name: solve, points: 5, cases: [{puzzle: '1...............'}]}"
    task = step("step: infer, requires: [ac3], diagonal: true")
    problem = load(f"title: T\nkind: sudoku\ntasks: [{task}, {search}]")
    assert problem.tasks[0].kind.grid.size == 4
    assert grade_reference(replace(problem, tasks=problem.tasks[:1]), sandbox, 0).score == 10


def test_the_handout_describes_the_call_and_its_practice_problem_loads():
    problem = queens(step())
    files = handout(problem)
    statement = files["statement.md"].decode()
    assert "`f(n, assignment, remaining)` | an unassigned column" in statement
    assert "Show your search" not in statement
    compile(files["solver.py"], "solver.py", "exec")
    (task,) = problem_from_files("p", files_under(files, "practice")).tasks
    assert (task.step, task.points_by_part) == (Step.SELECT_VARIABLE, {"answers": 1, "mrv": 9})


def test_verify_passes_the_reference_and_finds_an_entry_with_two_jobs(sandbox):
    tasks = [
        step(),
        "{name: g, points: 1, step: order_values, requires: [lcv]}",
        "{name: h, points: 1, step: infer, requires: [ac3]}",
        "{name: again, entry: f, points: 1, cases: [{n: 4}]}",
    ]
    found = verify(queens(*tasks), sandbox)
    assert [flaw.message.code for flaw in found.flaws] == ["steps.shared_entry"]
    assert [(sample.score, sample.max_score) for sample in found.samples] == [(12, 12)]
