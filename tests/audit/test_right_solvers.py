"""A right solver that does more than the judge's readings know is never accused."""

import pytest

from tests.audit.solvers import EVERY_RULE, changed, line_of
from tests.corpus.catalog import ROOT

PROPAGATE = """
from judge_trace import trace

def propagate(neighbors, domains):
    queue = [region for region in domains if len(domains[region]) == 1]
    for region in queue:
        for other in neighbors[region]:
            if domains[region][0] in domains[other]:
                domains[other] = [c for c in domains[other] if c != domains[region][0]]
                if not domains[other]:
                    return None
                queue += [other] * (len(domains[other]) == 1)
    return domains

def choose(neighbors, domains, free):
    degree = lambda r: sum(other in free for other in neighbors[r])
    region = min(free, key=lambda r: (len(domains[r]), -degree(r)))
    cost = lambda c: sum(c in domains[other] for other in neighbors[region] if other in free)
    return region, sorted(domains[region], key=cost)
"""
# After each try it also drops every colour whose own trial would empty a domain.
TRIALS = f"""{PROPAGATE}
def infer(neighbors, domains):
    while domains := propagate(neighbors, domains):
        works = lambda r, c: propagate(neighbors, {{**domains, r: [c]}})
        kept = {{r: [c for c in own if works(r, c)] for r, own in domains.items()}}
        if kept == domains or not all(kept.values()):
            return kept if kept == domains else None
        domains = kept

def solve(neighbors, colors):
    def search(domains, free):
        if not free:
            return {{region: own[0] for region, own in domains.items()}}
        region, order = choose(neighbors, domains, free)
        for color in order:
            trace(region, color)
            pruned = infer(neighbors, {{**domains, region: [color]}})
            if pruned and (answer := search(pruned, [r for r in free if r != region])):
                return answer

    return search(dict.fromkeys(neighbors, colors), list(neighbors))
"""
# When a colour fails it drops that colour, and chooses a region afresh.
DROPS = f"""{PROPAGATE}
def solve(neighbors, colors):
    def search(domains, depth):
        while domains:
            free = [region for region in domains if len(domains[region]) > 1]
            if not free:
                return {{region: own[0] for region, own in domains.items()}}
            region, (color, *rest) = choose(neighbors, domains, free)
            trace(region, color)
            if answer := search(propagate(neighbors, {{**domains, region: [color]}}), depth + 1):
                return answer
            domains = propagate(neighbors, {{**domains, region: rest}})

    return search(dict.fromkeys(neighbors, colors), 0)
"""
IN_ASSIGN = f"""{PROPAGATE}
def assign(neighbors, domains, region, color):
    trace(region, color)
    domains[region], forced = [color], []
    for other in neighbors[region]:
        if color in domains[other]:
            domains[other] = [c for c in domains[other] if c != color]
            if not domains[other]:
                return None
            forced += [other] * (len(domains[other]) == 1)
            pass  # Or at once.
    return domains if all(assign(neighbors, domains, r, domains[r][0]) for r in forced) else None

def solve(neighbors, colors):
    def search(domains):
        free = [region for region in domains if len(domains[region]) > 1]
        if not free:
            return {{region: own[0] for region, own in domains.items()}}
        region, order = choose(neighbors, domains, free)
        for color in order:
            pruned = assign(neighbors, dict(domains), region, color)
            if pruned and (answer := search(pruned)):
                return answer

    return search(dict.fromkeys(neighbors, colors))
"""
AT_ONCE = "if forced and not assign(neighbors, domains, r := forced.pop(), domains[r][0]): return"
CALL = "trace(region, color)"
WITH_DOMAINS = "trace(region, color, domains=domains)"


def rules(graded, source):
    [task] = graded("coloring", EVERY_RULE, source).tasks
    assert all(case.verdict == "accepted" for case in task.cases)
    return task.rules


def with_verdict(verdict, found):
    return {str(rule) for rule, finding in found.items() if finding.verdict == verdict}


def test_stronger_inference_is_asked_for_its_domains(graded):
    found = rules(graded, TRIALS)
    assert with_verdict("violated", found) == set()
    assert "mrv" in with_verdict("unproven", found)
    assert WITH_DOMAINS in found["mrv"].hint


def test_its_domains_prove_its_choices_before_or_after_the_inference(graded):
    after = changed(TRIALS, f"            {CALL}\n", "")
    after = changed(after, "if pruned and", f"if pruned and not {CALL[:-1]}, domains=pruned) and")
    found = rules(graded, changed(TRIALS, CALL, WITH_DOMAINS))
    assert with_verdict("used", found) == set(map(str, found))
    # Its inference leaves hardly a try that fails, and so hardly a second value, to be seen.
    found = rules(graded, after)
    assert with_verdict("used", found) >= {"backtracking", "mrv", "degree"}
    assert with_verdict("violated", found) == set()
    assert "before inference" in found["lcv"].hint


@pytest.mark.parametrize("call", [CALL, WITH_DOMAINS])
@pytest.mark.parametrize(
    ("old", "new", "rule"),
    [("key=cost", "key=cost, reverse=True", "lcv"), ("-degree(r))", "degree(r))", "degree")],
)
def test_stronger_inference_hides_no_broken_rule(graded, call, old, new, rule):
    source = changed(changed(TRIALS, CALL, call), old, new)
    assert with_verdict("violated", rules(graded, source)) == {rule}


def test_domains_that_are_made_up_to_fit_prove_nothing(graded):
    source = changed(TRIALS, "min(free, key=lambda r: (len(domains[r]), -degree(r)))", "free[0]")
    made_up = "trace(region, color, domains={**domains, region: [color, *order[1:2]]})"
    assert rules(graded, changed(source, CALL, made_up))["mrv"].verdict == "violated"


def test_domains_that_are_never_pruned_do_not_show_forward_checking(graded):
    full = "trace(region, color, domains=dict.fromkeys(neighbors, colors))"
    found = rules(graded, changed(TRIALS, CALL, full))
    assert "still hold colours that clash" in found["forward_checking"].message


def test_a_value_that_was_wrongly_lost_is_named(graded):
    never_undone = (ROOT / "near_misses" / "forward_not_undone.py").read_text(encoding="utf-8")
    source = changed(never_undone, "trace(zones[0], paint)", "trace(zones[0], paint, domains=cans)")
    [task] = graded("coloring", EVERY_RULE, source).tasks
    assert task.rules["backtracking"].verdict == "violated"
    assert "had lost" in task.rules["backtracking"].message


@pytest.mark.parametrize(
    "source",
    [
        DROPS,
        changed(DROPS, "domains = propagate(neighbors, {**domains, region: rest})",
                "return search(propagate(neighbors, {**domains, region: rest}), depth)"),
    ],
    ids=["loop", "recursion"],
)  # fmt: skip
def test_dropping_a_failed_value_is_no_fault(graded, source):
    assert with_verdict("violated", rules(graded, source)) == set()
    told = changed(source, CALL, "trace(region, color, depth=depth)")
    assert len(with_verdict("used", rules(graded, told))) == 6


@pytest.mark.parametrize(
    "source", [IN_ASSIGN, changed(IN_ASSIGN, "pass  # Or at once.", AT_ONCE)], ids=["later", "once"]
)
def test_a_trace_line_that_also_reports_forced_values_is_named(graded, source):
    found = rules(graded, source)
    assert with_verdict("violated", found) == set()
    [message] = {found[rule].message for rule in with_verdict("unproven", found)}
    assert f"line {line_of(source, CALL)} of s.py" in message
