from functools import cache

import pytest

from judge import grade, load_problem
from judge.authoring.reference_grading import grade_reference
from judge.grading.result import Result
from judge.grading.samples import surprises
from judge.intake.submission import submission_from_files
from judge.problems.loading import bundled_problems
from tests.samples import grade_sample

PROBLEMS = {name: load_problem(name) for name in bundled_problems()}
MAPS = PROBLEMS["map-coloring"]
PYTHON_SAMPLES = [
    pytest.param(problem, sample, id=f"{problem.name}/{sample.path}")
    for problem in PROBLEMS.values()
    for sample in problem.samples
    if sample.path.endswith(".py")
]


def source(problem, name):
    return problem.files[f"samples/{name}.py"].decode()


def grade_text(problem, text, sandbox, seed=0):
    return grade(problem, submission_from_files({"s.py": text.encode()}), sandbox, seed)


@pytest.fixture(scope="module")
def graded_sample(sandbox):
    return cache(lambda name, path: grade_sample(PROBLEMS[name], path, sandbox))


@pytest.mark.slow
@pytest.mark.parametrize(("problem", "sample"), PYTHON_SAMPLES)
def test_each_sample_gets_its_expected_verdicts(problem, sample, graded_sample):
    result = graded_sample(problem.name, sample.path)
    assert surprises(sample, result) == []
    assert (result.score == result.max_score) == sample.full_marks
    assert Result.from_json(result.to_json()) == result


@pytest.mark.slow
@pytest.mark.parametrize("problem", PROBLEMS.values(), ids=PROBLEMS)
def test_the_reference_gets_full_marks(problem, sandbox):
    assert grade_reference(problem, sandbox, 0).score == problem.max_score


def test_an_unexpected_verdict_is_a_surprise(graded_sample):
    right, slipping = PROBLEMS["csp-steps"].samples
    result = graded_sample("csp-steps", right.path)
    assert "mrv: expected mrv to be violated, but it is used." in surprises(slipping, result)


@pytest.mark.slow
def test_the_lab_report_is_told_each_fault_and_the_same_each_time(graded_sample):
    result = graded_sample("map-coloring", "samples/lab_report.py")
    again = graded_sample.__wrapped__("map-coloring", "samples/lab_report.py")
    assert [task.rules for task in result.tasks] == [task.rules for task in again.tasks]
    plain, heuristics, ac3 = result.tasks
    assert any("no colour" in case.message for case in plain.cases)
    for finding in (heuristics.rules["degree"], heuristics.rules["lcv"], ac3.rules["ac3"]):
        assert finding.counterexample
        assert finding.diagnosis
    advice = " ".join(note.message for note in heuristics.advice)
    assert "deepcopy" in advice
    assert "tie" in advice
    assert heuristics.parts[-1].score == 0


@pytest.mark.slow
def test_helpers_that_are_never_called_are_pointed_out(graded_sample):
    _, heuristics, ac3 = graded_sample("map-coloring", "samples/names_only.py").tasks
    assert "You define `mrv`, but `heuristics` never calls it." in [
        note.message for note in heuristics.advice
    ]
    assert [ac3.rules[rule].verdict for rule in ("mrv", "lcv", "ac3")] == ["violated"] * 3


def test_switching_algorithm_for_the_timed_maps_earns_no_speed(sandbox):
    switch = """
honest = heuristics

def heuristics(neighbors, colors):
    if len(neighbors) < 30:
        return honest(neighbors, colors)
    global trace
    trace = lambda *arguments: None
    return ac3(neighbors, colors)
"""
    _, heuristics, ac3 = grade_text(MAPS, source(MAPS, "solution") + switch, sandbox).tasks
    assert heuristics.speed.doubt
    assert (heuristics.parts[-1].score, ac3.score) == (0, ac3.max_score)


def test_always_answering_none_earns_nothing(graded):
    result = graded("queens", "cases: [{n: 2}, {n: 3}, {n: 4}]", "def solve(n): return None")
    assert [case.verdict for case in result.tasks[0].cases] == ["accepted"] * 2 + ["wrong_answer"]
    assert result.score == 0


def test_wrong_answers_are_not_timed(graded):
    task = "goal: all, cases: [{n: 4}], speed: {full: 4, half: 8}"
    [task] = graded("queens", task, "def solve(n): return [[1, 3, 0, 2]]").tasks
    assert (task.speed, task.score) == (None, 0)


def test_an_endless_loop_does_not_cost_the_limit_for_each_probe(graded, sandbox, monkeypatch):
    from judge.grading import probing

    calls = []
    call_for = probing.call_for
    monkeypatch.setattr(probing, "call_for", lambda *a: calls.append(a) or call_for(*a))
    task = "requires: [backtracking], cases: [{n: 4}, {n: 5}, {n: 6}], limits: {cpu_seconds: 0.05}"
    [task] = graded("queens", task, "def solve(n):\n    while True: pass").tasks
    assert [case.verdict for case in task.cases] == ["time_limit", "time_limit", "skipped"]
    assert (task.rules["backtracking"].verdict, len(calls)) == ("unproven", 1)


def test_a_student_learns_nothing_of_a_hidden_case(graded):
    leak = """
    def solve(neighbors, colors):
        print(neighbors)
        raise ValueError(neighbors)
    """
    cases = "cases: [{map: shunde, colors: 4, hidden: true}], requires: [backtracking]"
    result = graded("coloring", cases, leak, seed=987654321)
    assert "DaLiang" in result.to_json()
    shown = result.for_student()
    assert shown.tasks[0].cases[0].verdict == "runtime_error"
    assert not any(secret in shown.to_json() for secret in ("DaLiang", "shunde", "987654321"))


def test_source_is_shown_in_its_declared_encoding(sandbox):
    text = "# coding: gbk\r\ndef first(边长):\r\n    return [0]\r\n"
    submission = submission_from_files({"s.py": text.encode("gbk")})
    result = grade(PROBLEMS["queens"], submission, sandbox)
    assert result.sources[0].text == text.replace("\r\n", "\n")
    assert result.tasks[0].cases[0].verdict == "accepted"
