from dataclasses import replace

from judge.audit.findings import Advice, Diagnosis
from judge.core.messages import Message
from judge.core.terms import CaseVerdict, Rule, Step
from judge.grading.result import CaseResult, Part, Speed
from judge.reports.summary import distinct_advice, first_fix, fixes, other_advice
from judge.sandbox.protocol import Crash
from tests.reports.results import (
    USED,
    accepted,
    crashed,
    mrv_violation,
    planar_map,
    result,
    task,
    unproven,
    wrong,
)

SLOW = {"speed": Speed(9, 0.9, 0.1, 4, 20, 3), "parts": [Part("speed", 2, 4, "9 times")]}


def unloadable(name, message):
    cases = [crashed(case, message, CaseVerdict.LOAD_ERROR) for case in ("oz", "town")]
    return task(name, cases, {Rule.MRV: unproven(), Rule.LCV: unproven()})


def test_full_marks_leave_nothing_to_fix():
    assert first_fix(result(task(rules={Rule.MRV: USED}))) is None


def test_a_syntax_error_is_one_cause_for_every_case_and_rule():
    (fix,) = fixes(result(unloadable("a", "SyntaxError"), unloadable("b", "SyntaxError")))
    assert (fix.message, fix.tasks, fix.place) == ("SyntaxError", ["a", "b"], ("solver.py", 4))
    assert len(fix.consequences) == 4


def test_each_missing_function_is_its_own_cause():
    found = fixes(result(unloadable("a", "No a."), unloadable("b", "No b.")))
    assert [fix.message for fix in found] == ["No a.", "No b."]


def test_one_faulty_line_is_one_cause_whatever_the_key():
    cases = [
        crashed("a", "KeyError: 'WA'"),
        crashed("b", "KeyError: 'A'"),
        crashed("c", crash=Crash("OSError")),
    ]
    assert [len(fix.symptoms) for fix in fixes(result(task(cases=cases)))] == [2, 1]


def test_a_violation_in_two_tasks_is_told_on_the_smaller_instance():
    large = mrv_violation(instance=planar_map(12))
    small = mrv_violation()
    (fix,) = fixes(result(task("a", rules={Rule.MRV: large}), task("b", rules={Rule.MRV: small})))
    assert fix.symptoms[0].finding is small
    assert (fix.cost, fix.tasks) == (10, ["a", "b"])
    assert [variant.finding for variant in fix.variants] == [large]


def test_the_very_same_counterexample_is_no_variant():
    tasks = (task(name, rules={Rule.MRV: mrv_violation(reproduce=name)}) for name in "ab")
    assert fixes(result(*tasks))[0].variants == []


def test_different_diagnoses_are_different_causes():
    example = replace(mrv_violation().counterexample, path=())
    diagnosis = Diagnosis("largest_first", "Reversed.")
    other = replace(mrv_violation(), diagnosis=diagnosis, counterexample=example)
    both = result(task("a", rules={Rule.MRV: mrv_violation()}), task("b", rules={Rule.MRV: other}))
    assert len(fixes(both)) == 2


def test_a_missing_trace_is_one_cause_and_is_not_hidden_by_a_slow_case():
    slow = crashed("big", "Out of time.", CaseVerdict.TIME_LIMIT)
    rules = dict.fromkeys((Rule.MRV, Rule.LCV, Rule.DEGREE), unproven())
    found = fixes(result(task(cases=[accepted(), slow], rules=rules)))
    assert [fix.message for fix in found] == ["No trace was seen.", "Out of time."]


def test_skipped_cases_follow_from_the_case_that_ran_out_of_time():
    cases = [
        wrong(),
        crashed("b", "Out of time.", CaseVerdict.TIME_LIMIT),
        CaseResult("c", CaseVerdict.SKIPPED, message="Skipped."),
    ]
    late, _ = fixes(result(task(cases=cases)))
    assert [symptom.case.name for symptom in late.consequences] == ["c"]


def test_the_dearest_fault_comes_first_and_each_lost_point_has_one_cause():
    graded = result(
        task("a", **SLOW),
        task("b", [wrong(), crashed("x"), crashed("y"), crashed("z")], {Rule.MRV: mrv_violation()}),
        task("c", [crashed()], parts=[Part("speed", 0, 4, "not timed")]),
    )
    found = fixes(graded)
    assert [(fix.urgency.name, fix.cost) for fix in found] == [
        ("CRASH", 21.5),
        ("RULE", 5),
        ("ANSWER", 2.5),
        ("SPEED", 2),
    ]
    assert sum(fix.cost for fix in found) == graded.max_score - graded.score


def test_what_the_student_cannot_see_comes_after_what_they_can():
    graded = result(task("a", [wrong(hidden=True)]), task("b", rules={Rule.MRV: mrv_violation()}))
    for copy in (graded, graded.for_student()):
        assert [(fix.tasks, fix.cost) for fix in fixes(copy)] == [(["b"], 5), (["a"], 10)]


def test_a_search_that_is_too_large_waits_for_the_rule_that_it_breaks():
    def first(nodes):
        late = crashed("b", "Late.", CaseVerdict.TIME_LIMIT, nodes=nodes, reference_nodes=50)
        return first_fix(result(task(cases=[late], rules={Rule.MRV: mrv_violation()}))).urgency.name

    assert (first(90_000), first(3)) == ("RULE", "LIMIT")


def test_wrong_answers_and_the_clash_that_the_search_keeps_are_one_cause():
    cases = [wrong(), wrong("h", hidden=True)]
    rules = {Rule.BACKTRACKING: mrv_violation()}
    untimed = [Part("speed", 0, 4, "not timed")]
    graded = result(*(task(name, cases, rules, parts=untimed) for name in "ab"))
    (fix,) = fixes(graded.for_student())
    assert (fix.title.code, fix.cost) == ("summary.violated_backtracking", 38)


def test_an_answer_of_the_wrong_shape_is_not_blamed_on_the_search():
    cases = [wrong(shown=None, marked=(), hint="Return a dict."), wrong("h", hidden=True)]
    graded = result(task(cases=cases, rules={Rule.BACKTRACKING: mrv_violation()}))
    assert len(fixes(graded.for_student())) == 2


def test_a_crash_that_leaves_every_rule_unproven_is_one_cause():
    rules = dict.fromkeys(Rule, unproven(Message.restore("Crashed.", "audit.crashed", {})))
    for cases in ([accepted(), crashed("b")], [accepted()]):
        graded = result(task(cases=cases, rules=rules))
        (fix,) = fixes(graded)
        assert (fix.title, fix.cost) == ("Your solver crashed", graded.max_score - graded.score)


def test_a_helper_that_is_never_called_is_told_with_its_rule():
    idle, ties = Advice("idle_mrv", "Never called."), Advice("ties", "Ties.")
    graded = result(task(rules={Rule.MRV: mrv_violation()}, advice=(idle, ties)))
    found = fixes(graded)
    assert (found[0].advice, other_advice(graded, found)) == ((idle,), [ties])


def test_a_hidden_case_speaks_only_to_staff():
    secret = result(task(cases=[accepted(), crashed("h", "KeyError: 'secret'", hidden=True)]))
    assert "secret" not in str(first_fix(secret))
    assert "hidden case" in str(first_fix(secret))
    assert "secret" in str(first_fix(secret, staff=True))


def test_a_hidden_failure_joins_a_public_one_of_its_kind():
    (fix,) = fixes(result(task(cases=[wrong("h", hidden=True), wrong()])).for_student())
    assert fix.message == "NT and SA are both blue."


def test_advice_is_given_once():
    tasks = (task(name, advice=(Advice("ties", f"{name} nodes", "Pick one."),)) for name in "ab")
    assert [each.message for each in distinct_advice(result(*tasks))] == ["a nodes"]


def test_a_load_error_is_told_through_the_rules_where_every_case_is_hidden():
    cases = [crashed("h", "SyntaxError", CaseVerdict.LOAD_ERROR, hidden=True)]
    graded = result(task(cases=cases, rules={Rule.MRV: unproven("SyntaxError")}))
    assert "SyntaxError" in [fix.message for fix in fixes(graded.for_student())]


def test_a_step_and_the_search_that_calls_it_share_their_near_miss():
    step = task("select", rules={Rule.MRV: mrv_violation(line=None)}, step=Step.SELECT_VARIABLE)
    search = task("search", rules={Rule.MRV: mrv_violation(instance=planar_map(12))})
    (fix,) = fixes(result(step, search))
    assert (fix.cost, fix.tasks, fix.place) == (10, ["select", "search"], ("solver.py", 2))


def test_a_crash_always_comes_with_something_to_do():
    assert first_fix(result(task(cases=[crashed()]))).hint.code == "summary.crash_line_hint"


def test_a_missing_function_is_not_called_a_failure_to_load():
    missing = unloadable("b", Message("crash.missing", entry="b"))
    assert first_fix(result(task("a"), missing)).title.code == "summary.missing_function"


def test_an_item_that_staff_marked_is_no_fault_whatever_its_name():
    marked = replace(task("by staff", []), parts=(Part("speed", 1, 4, "Not measured well."),))
    assert fixes(result(marked)) == []
