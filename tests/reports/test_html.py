import re
from dataclasses import fields, is_dataclass, replace

import pytest
from markupsafe import Markup

from judge.audit.findings import Advice, Diagnosis, Replay, Table
from judge.core.messages import Message
from judge.core.terms import CaseVerdict, Rule
from judge.grading.result import Part, Source, Speed
from judge.kinds import KINDS
from judge.kinds.coloring.instance import MapInstance
from judge.kinds.queens.instance import BoardInstance
from judge.reports.environment import _asset
from judge.reports.html import render_body, render_report, styles
from judge.reports.source import line_anchor
from judge.sandbox.protocol import Crash, Frame
from tests.reports.pages import Parsed, text_of
from tests.reports.results import (
    AUSTRALIA,
    MAP_REPLAY,
    SOURCE,
    USED,
    accepted,
    crashed,
    mrv_violation,
    planar_map,
    replay_of,
    result,
    task,
    unproven,
    wrong,
)

FAULTY = result(
    task(
        "search",
        [wrong(output="printed"), crashed("town"), accepted("ok", nodes=1234, reference_nodes=77)],
        {Rule.MRV: mrv_violation(), Rule.LCV: USED, Rule.AC3: unproven()},
        replay=MAP_REPLAY,
        advice=(Advice("ties", "You loop over ties.", "Pick one.", "solver.py", 2),),
    ),
    task(
        "fast", speed=Speed(9, 0.9, 0.1, 4, 20, 3), parts=[Part("speed", 2, 4, "9 times as long")]
    ),
)


def words(html):
    return " ".join(text_of(html).split())


def in_order(text, *phrases):
    return re.search(".*".join(map(re.escape, phrases)), text) is not None


def test_it_opens_with_the_score_and_the_first_fix():
    text = words(render_body(FAULTY, student="Student 1"))
    assert in_order(text[:300], "Student 1", "17 / 39", "Fix this first", "KeyError: 'T'")


def test_a_violation_comes_with_all_that_is_needed_to_check_it():
    assert in_order(
        words(render_body(result(task(rules={Rule.MRV: mrv_violation()})))),
        "You chose V, with 3 colours left; SA had 1.",
        "if domains never shrink",
        "Pick the region with fewest colours.",
        "solver.py, line 2 The variable is chosen here.",
        "for region in neighbors:",
        "WA = red NT = green then V = red",
        "SA1better",
        "V3tried",
        "solve(the_probe)",
    )


def test_the_arithmetic_and_the_reference_are_shown():
    text = words(render_body(FAULTY))
    assert in_order(text, "Answers", "0 / 10", "MRV Violated", "0 / 5", "LCV Used", "5 / 5")
    assert in_order(text, "1,23477", "Speed", "2 / 4", "The reference took 100 ms", "900 ms")


def test_a_load_error_is_said_once():
    cases = [crashed(name, "SyntaxError: no colon", CaseVerdict.LOAD_ERROR) for name in "abc"]
    rules = dict.fromkeys((Rule.MRV, Rule.LCV), unproven("SyntaxError: no colon"))
    text = words(render_body(result(task("a", cases, rules), task("b", cases, rules))))
    assert text.count("SyntaxError") == 1


def test_a_violation_in_two_tasks_is_explained_once():
    html = render_body(result(*(task(name, rules={Rule.MRV: mrv_violation()}) for name in "ab")))
    assert html.count("You chose V") == html.count("<figure>") == 1


def test_how_the_judge_works_is_for_staff_and_for_one_fold():
    graded = result(task(rules={Rule.MRV: mrv_violation()}))
    for staff in (False, True):
        rest, fold = words(render_body(graded, staff=staff)).split("How was this checked?")
        assert "Colours are counted against the path." in fold and "MRV6117" in fold
        assert ("Broken 17 times" in rest) is ("against the path" in rest) is staff


def test_right_cases_do_not_stand_beside_a_call_for_right_answers():
    untimed = Part("speed", 0, 4, Message("scoring.not_timed"))
    missed = mrv_violation(step=None, solution=(0,) * 7)
    text = words(render_body(result(task(rules={Rule.BACKTRACKING: missed}, parts=[untimed]))))
    assert untimed.reason[1:] not in text
    assert in_order(text, "costs 9 points", "This happened on another input", "was not timed")


def test_a_student_whose_hidden_cases_are_released_gets_no_staff_copy():
    graded = result(task(cases=[crashed("h", "KeyError: 'Mu'", hidden=True)]))
    html = render_body(graded, hidden_cases=True)
    assert "Mu" in html and "Staff copy" not in html


def test_endless_recursion_is_folded():
    frames = (Frame("solver.py", 2, "solve"),) * 900 + (Frame("solver.py", 4, "solve"),)
    html = render_body(result(task(cases=[crashed(crash=Crash("RecursionError", frames=frames))])))
    assert "line 2 in solve, 900 times over" in words(html)


@pytest.mark.parametrize("render", [render_report, render_body])
def test_only_staff_see_hidden_cases_and_the_seed(render):
    secret = MapInstance.named({"Atlantis": ["Mu"], "Mu": ["Atlantis"]}, ["ochre"])
    cases = [
        wrong("a", hidden=True, instance=secret, shown=(0, 0), marked=(0, 1), message="Both ochre"),
        crashed("b", "KeyError: 'Lemuria'", hidden=True, output="Hyperborea", nodes=4242),
    ]
    graded = result(task(cases=cases))
    for text in ("Atlantis", "ochre", "Lemuria", "Hyperborea", "4,242", "8675309"):
        assert text not in render(graded)
        assert text in render(graded, staff=True)
    assert in_order(words(render(graded)), "aWrong answer hidden", "bRuntime error hidden")


@pytest.mark.parametrize(
    ("graded", "notice"),
    [
        (result(task(), sandbox="none"), "Run without a sandbox"),
        (result(task(watched=True)), "Judged by watching"),
        (result(task(rules={Rule.AC3: USED})), "What a trace cannot show"),
    ],
)
def test_notices_appear_only_where_they_apply(graded, notice):
    assert notice in render_report(graded)
    assert notice not in render_report(result(task()))


def test_a_part_marked_by_staff_has_no_verdict():
    marked = replace(task("by staff", []), parts=(Part("lab report", -2, 0, "late"),), max_score=0)
    assert "Lab report Late -2 / 0" in words(render_body(result(marked)))


def test_every_link_leads_somewhere_in_the_page():
    page = Parsed(render_report(FAULTY))
    ids = page.values("id")
    assert len(ids) == len(set(ids))
    links = {href for href in page.values("href") if not href.startswith("data:")}
    assert links <= {f"#{name}" for name in ids}
    assert all(source.startswith("data:") for source in page.values("src"))


def test_the_fragment_suits_a_strict_policy_and_styles_nothing_outside_itself():
    fragment = Parsed(render_body(FAULTY))
    for tag, attributes in fragment.elements:
        assert tag != "style"
        assert tag != "script" or attributes == {"type": "application/json"}
        assert not any(name == "style" or name.startswith("on") for name in attributes)
    css = re.sub(r"/\*.*?\*/|\([^()]*\)", "", "".join(map(_asset, styles(KINDS.values()))))
    selectors = [each for group in re.findall(r"([^{}]+)\{", css) for each in group.split(",")]
    assert all(
        selector.strip().startswith((".report", "@media", "@container")) for selector in selectors
    )


def test_comments_follow_their_line_even_where_the_listing_is_cut():
    long = Source("solver.py", "".join(f"x = {i}\n" for i in range(1, 20_001)))
    comments = {("solver.py", 15_000): [Markup("<b>Why?</b>")], ("gone.py", 1): [Markup("Lost")]}
    html = render_body(result(task(), sources=(long,)), comments=comments)
    assert in_order(
        words(html), "to 14999 are left out", "x = 15000", "Why?", "Lines 15001 to 20000"
    )
    assert "<b>Why?</b>" in html
    assert line_anchor("solver.py", 15_000) in Parsed(html).values("id")


def test_a_page_can_do_without_the_heading_and_the_source():
    html = render_body(FAULTY, heading=False, source=False)
    assert "<h1>" not in html
    assert "data-file" not in html


def with_every_text(value, change):
    if isinstance(value, Message):
        return Message.restore(change(value), value.code, value.values)
    if type(value) is str:
        return change(value)
    if isinstance(value, tuple):
        return tuple(with_every_text(item, change) for item in value)
    if isinstance(value, dict):
        return {key: with_every_text(item, change) for key, item in value.items()}
    if is_dataclass(value):
        return replace(
            value,
            **{
                f.name: with_every_text(getattr(value, f.name), change)
                for f in fields(value)
                if f.name != "kind"
            },
        )
    return value


@pytest.mark.parametrize("nasty", ["<u a='\">", "</script><u>", "\x1b\x00\u202e\ud800", "`<u>`{{"])
def test_every_text_in_a_result_stays_text(nasty):
    hostile = with_every_text(FAULTY, lambda text: nasty + text)
    html = render_report(hostile, student=nasty, staff=True)
    page = Parsed(html)
    assert "u" not in {tag for tag, _ in page.elements}
    assert not page.values("a")
    assert html.count("</script>") == html.count("<script")
    assert not set(html) & set("\x1b\x00\u202e\ud800")


def enormous(text, tasks):
    """Everything as large and as dear to escape as it can be, and no two faults alike."""
    big, board = planar_map(500), BoardInstance(40)
    named = replace(AUSTRALIA, regions=tuple(f"{i}{text}" for i in range(7)))
    (step,) = replay_of(board, [(0, 0, 0)], broken=[0]).steps
    replay = Replay(board, (replace(step, broken=()),) * 600 + (step,), complete=True)
    frames = tuple(Frame("0.py", line, text) for line in range(1, 300))
    table = Table((text,) * 20, ((text,) * 20,) * 100, 90, (91,))

    def one(n):
        cases = [
            crashed(f"{i}", f"{n}.{i}{text}", crash=Crash(text, text, frames, text))
            for i in range(2)
        ]
        cases += [wrong("big", instance=big, shown=(0,) * 500, hint=f"{n}{text}", output=text)]
        cases += [wrong(f"{i}{text}", message=f"{i}{text}") for i in range(50)]
        finding = mrv_violation(instance=named, table=table, reproduce=text, reading=text)
        rules = dict.fromkeys(Rule, replace(finding, diagnosis=Diagnosis(f"{n}", text)))
        advice = (Advice(f"{n}", text, text, "0.py", n + 1),)
        return task(f"{n}{text}", cases, rules, replay=replay, advice=advice)

    sources = tuple(Source(f"{i}.py", f"{text[:500]}\n" * 400) for i in range(60))
    return result(*map(one, range(tasks)), sources=sources, title=text)


@pytest.mark.parametrize(("character", "tasks"), [("x", 6), ('"', 40), ("\u202e", 6), ("😀", 2)])
def test_a_report_stays_under_500_kb_and_says_what_is_cut(character, tasks):
    html = render_report(enormous(character * 5000, tasks), student="x" * 9000, staff=True)
    assert len(html.encode()) < 500_000
    assert "Fix this first" in html
    assert "left out to keep this report small" in html


def test_six_long_replays_all_fit():
    instance = planar_map(16)
    replay = replay_of(instance, [(i, i % 3, i) for i in range(16)], broken=[9])
    replay = replace(replay, steps=replay.steps * 25)
    html = render_report(result(*(task(name, replay=replay) for name in "abcdef")))
    assert html.count('class="replay"') == 6
    assert "Later steps are left out" in html


def test_a_file_of_data_does_not_crowd_out_the_solver():
    data = Source("a_table.py", "x = [1, 2, 3]\n" * 50_000)
    assert "return {}[region]" in words(render_body(result(task(), sources=(data, SOURCE))))
