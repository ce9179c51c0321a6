import pytest

from judge.audit.probes.equivalence import orders_values_rightly
from judge.audit.probes.near_misses import NEAR_MISSES
from judge.core.errors import ProblemError
from judge.core.probes import MAX_EVENTS, Probe
from judge.core.terms import CaseVerdict, Rule
from judge.grading.author_code import with_sandbox
from judge.grading.result import Result
from judge.handout.handout import handout
from judge.kinds.custom.generated import generated
from judge.kinds.expected import solve
from judge.problems.loading import load_problem
from judge.reports.html import render_report
from tests.kinds.custom.puzzles import RISING, changed, graded, rising


def case_of(loaded, answer, sandbox):
    source = f"def solve(length, top): return {answer}"
    return graded(loaded, source, sandbox).tasks[0].cases[0]


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ("[1, 3, 2]", "it rises"),
        ("[1, 2, 5]", "5"),
        ("[1, 2]", "It needs 3 numbers."),
        ("7", "does not have the form of a solution"),
        ("None", "solution"),
    ],
)
def test_a_wrong_answer_is_explained_with_no_checker(answer, words, sandbox):
    case = case_of(rising(), answer, sandbox)
    assert case.verdict is CaseVerdict.WRONG_ANSWER and words in case.message


def test_any_solution_is_accepted_and_none_where_there_is_none(sandbox):
    assert case_of(rising(), "(1, 2, 4)", sandbox).verdict is CaseVerdict.ACCEPTED
    impossible = rising(cases="{input: [3, 2]}")
    assert case_of(impossible, "None", sandbox).verdict is CaseVerdict.ACCEPTED


def test_the_goal_all_needs_every_solution(sandbox):
    loaded = rising(cases="{input: [2, 3]}", task="goal: all")
    assert case_of(loaded, "[[2, 3], [1, 2], [1, 3]]", sandbox).verdict is CaseVerdict.ACCEPTED
    assert case_of(loaded, "[[2, 3], [1, 2]]", sandbox).verdict is CaseVerdict.WRONG_ANSWER


def test_a_slip_in_read_is_the_authors_and_never_a_score(sandbox):
    with pytest.raises(ProblemError) as caught:
        case_of(rising(changed("enumerate(", "enumerat(")), "[1, 2, 3]", sandbox)
    assert [(flaw.file, flaw.line) for flaw in caught.value.flaws] == [("model.py", 11)]


def test_a_solver_cannot_import_the_model(sandbox):
    case = case_of(rising(), "__import__('model') and [1, 2, 3]", sandbox)
    assert case.verdict is not CaseVerdict.ACCEPTED and "model" in case.message


def test_a_stored_result_is_drawn_with_no_sandbox(sandbox):
    result = graded(rising(), "def solve(length, top): return [1, 3, 2]", sandbox)
    page = render_report(Result.from_json(result.to_json()))
    assert "<svg" in page and "it rises" in page


def test_students_get_the_docstring_and_the_code_only_if_it_is_shared():
    model = f'"""Count upwards.\n\nA solution is a list."""\n{RISING}'
    cases = "{input: [3, 4]}, {input: [3, 987], hidden: true}"
    private = b"".join(handout(rising(model, cases)).values())
    assert b"Count upwards." in private and b"def solve(length, top)" in private
    assert b"randrange" not in private
    shared = handout(rising(f"{model}\nSHARE_WITH_STUDENTS = True", cases))
    assert b"randrange" in shared["practice/model.py"]
    assert b"987" not in private + b"".join(shared.values())


def test_a_generator_without_dead_ends_cannot_require_ac3(sandbox, monkeypatch):
    monkeypatch.setattr("judge.kinds.custom.review.DEAD_END_BATCHES", 1)
    small = changed("randrange(50)", "randrange(3)")
    kind = with_sandbox(rising(small, "{generate: 3}"), sandbox).tasks[0].kind
    [flaw] = kind.flaws((Rule.BACKTRACKING, Rule.AC3), False, 0)
    assert flaw.line == 1 and "dead end" in flaw.message and "fewer clues" in flaw.remedy


def test_equal_degrees_are_noticed(sandbox):
    ring = changed("(p, p + 1)", "(p, (p + 1) % length)").replace("length - 1", "length")
    kind = with_sandbox(rising(ring, "{generate: 4}"), sandbox).tasks[0].kind
    doubts = kind.doubts((Rule.DEGREE,), {}, 0)
    assert any("same number of neighbours" in doubt.message for doubt in doubts)


def test_speed_is_refused_where_it_would_not_be_fair(sandbox):
    speed = "speed: {full: 8, half: 24}"
    with pytest.raises(ProblemError, match="any order"):
        rising(cases="{generate: 3}", task=f"requires: [backtracking], {speed}")
    small = changed("randrange(50)", "randrange(3)")
    task = with_sandbox(rising(small, "{generate: 3}"), sandbox).tasks[0]
    with pytest.raises(ProblemError, match=r"Luck would decide|noise would decide"):
        task.kind.timed_instances((Rule.BACKTRACKING, Rule.MRV), 0)


@pytest.mark.parametrize("name", ["futoshiki", "crossword"])
def test_a_bundled_problem_has_a_case_with_a_solution_and_one_without(name, sandbox):
    task = with_sandbox(load_problem(name), sandbox).tasks[0]
    assert [solve(case.instance(0)) is None for case in task.cases[:2]] == [False, True]


def test_a_near_miss_that_is_no_fault_in_a_crossword_is_recognised(sandbox):
    case = with_sandbox(load_problem("crossword"), sandbox).tasks[0].cases[3]
    made = generated(case.source.calls, [5], "test", batches=1)
    probes = [Probe(instance, MAX_EVENTS) for instance in made]
    harmless = {miss.name for miss in NEAR_MISSES if orders_values_rightly(miss, probes)}
    assert "counts_leftover_domains" in harmless
    assert not harmless & {"all_values_tie", "most_constraining_first"}
    assert not any(orders_values_rightly(miss, []) for miss in NEAR_MISSES)
