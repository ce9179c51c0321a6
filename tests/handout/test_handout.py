import base64
import re
import subprocess
import sys
from dataclasses import replace

import pytest

from judge.core.terms import Language, Rule
from judge.handout.handout import handout, starter, statement, statement_html
from judge.problems.loading import bundled_problems, load_problem, problem_from_files, with_tasks
from tests.authoring.problems import problem, town, write

SECRETIVE = """
    title: Islands  # the remark of an author
    kind: coloring
    tasks:
      - name: open
        points: 10
        requires: [backtracking, mrv]
        speed: {full: 4, half: 9, go: {full: 1, half: 2}}
        weights: {mrv: 3}
        limits: {cpu_seconds: 3, memory_mb: 100}
        cases:
          - {name: codes, map: codes.yaml, colors: [red, "NO", "01"]}
          - {name: drawn, random_map: {regions: 9, solvable: false}, colors: 3}
          - {name: secret-name, map: secret-file.yaml, colors: [secret-colour], hidden: true}
      - name: closed
        goal: all
        points: 5
        cases: [{map: secret-file.yaml, colors: 2, hidden: true}]
    samples: [{path: secret-sample.py, description: secret-description}]
"""
SECRETIVE_FILES = {
    "codes.yaml": "NO: [ON, 01]\nON: [顺德]\n01: []\n顺德: ['a\"b']\n'a\"b': []\n",
    "secret-file.yaml": "secret-region: []\nsecret-other: []\nsecret-third: []\n",
    "secret-sample.py": "secret_code = 1\n",
}


def practice_of(original):
    given = handout(original).items()
    own = {name: data for name, data in given if name.startswith("practice/")}
    return problem_from_files("practice", own)


def test_the_statement_follows_from_the_tasks():
    text = statement(town())
    assert text.startswith("# Colour the town\n")
    assert "`solve(neighbors, colors)`" in text
    assert "Public cases: oz (7 regions, 3 colours)." in text
    assert "There is 1 hidden case" in text
    assert "2 s of CPU time and 256 MB" in text
    assert "All within 4 times the reference's time, half within 20 times." in text
    assert "trace(region, color)" in text
    assert "looks ahead as well as forward checking" in text
    assert "AC-3" not in text and "Fixed order" not in text


def test_a_problem_without_rules_or_timing_asks_for_neither():
    plain = problem("{title: Q, kind: queens, tasks: [{name: q, points: 1, cases: [{n: 5}]}]}")
    assert not re.search("trace|Speed|heuristic", statement(plain))
    assert b"trace" not in starter(plain)["solver.py"]


@pytest.mark.parametrize("rule", list(Rule))
def test_each_required_rule_is_defined(rule):
    chosen = with_tasks(town(), {"search": (10, [rule])})
    definitions = statement(chosen).partition("What your search must do")[2].split("\n\n")[0]
    assert re.findall(r"^\| ([^|]+) \|", definitions, re.MULTILINE) == [rule.label]


def test_the_points_are_those_that_the_grader_gives():
    thirds = with_tasks(town(), {"search": (10, [Rule.BACKTRACKING, Rule.MRV])})
    rows = statement(thirds).partition("How to earn them")[2].partition("Total")[0]
    shown = [float(points) for points in re.findall(r"\| ([\d.]+) \|", rows)]
    assert shown == list(thirds.tasks[0].points_by_part.values())
    assert sum(shown) == pytest.approx(10)


def test_bands_that_differ_by_language_are_told_apart():
    text = statement(problem(SECRETIVE, SECRETIVE_FILES))
    assert "half within 9 times. In Go, all within 1 times" in text


@pytest.mark.parametrize("name", bundled_problems())
def test_a_bundled_statement_stays_true_when_tasks_change(name):
    bundled = load_problem(name)
    assert f"judge check {name} . " in statement(bundled)
    assert not any(path.startswith("practice/") for path in handout(bundled))

    first, *others = bundled.tasks
    changed = with_tasks(bundled, {first.name: (77, first.requires)})
    text = statement(changed)
    assert "**77**" in text and "judge check practice . " in text
    assert not any(f"`{task.entry}(" in text for task in others)
    assert practice_of(changed).max_score == 77


def test_an_authors_statement_replaces_all_but_the_marked_part():
    assert statement(town({"statement.md": "# Mine\n"})) == "# Mine\n"
    saved_on_windows = "\ufeff# Mine\r\n\r\n<!--TASKS-->  \r\n\r\nGood luck.\r\n"
    text = statement(town({"statement.md": saved_on_windows}))
    assert text.startswith("# Mine\n\n## What to write") and text.endswith("\n\nGood luck.\n")


def test_html_holds_no_markup_of_the_author_and_loads_nothing():
    source = (
        "<script>alert(1)</script>\n\n<img src=x onerror=alert(1)>\n\n[a](javascript:alert(1))\n\n"
        "![far <b>away](https://example.org/a.png) ![near](pictures/map.png) ![map](town.col)\n\n"
        "<!-- tasks -->"
    )
    html = statement_html(town({"statement.md": source, "pictures/map.png": b"PNG"}))
    assert not re.search("<script|<b>|href=|style=|example.org", html)
    assert "far &lt;b&gt;away" in html
    data = base64.b64encode(b"PNG").decode()
    assert re.findall("<img[^>]*>", html) == [
        f'<img src="data:image/png;base64,{data}" alt="near" />'
    ]


def test_only_the_pictures_shown_are_handed_out():
    pictures = {"pictures/map.png": b"1", "pictures/solution.png": b"2"}
    given = handout(town({"statement.md": "![](pictures/map.png)", **pictures}))
    assert [name for name in given if name.endswith(".png")] == ["pictures/map.png"]


def test_names_stay_text():
    name = "a|b *c* _d_ [e](f) `g` <h>"
    original = town()
    renamed = replace(original, title=name, tasks=(replace(original.tasks[0], name=name),))
    assert statement_html(renamed).count(">a|b *c* _d_ [e](f) `g` &lt;h&gt;</") == 3


@pytest.mark.parametrize("language", list(Language))
def test_nothing_hidden_is_handed_out(language):
    given = handout(problem(SECRETIVE, SECRETIVE_FILES), language)
    assert not re.search(b"secret|remark", b"".join(given.values()) + "".join(given).encode())


def test_the_practice_copy_is_the_problem_without_its_hidden_cases():
    original = problem(SECRETIVE, SECRETIVE_FILES)
    practice = practice_of(original)
    for mine, theirs in zip(practice.tasks, original.tasks, strict=True):
        assert replace(mine, cases=(), line=None) == replace(theirs, cases=(), line=None)
    assert [(case.name, case.source) for case in practice.tasks[0].cases] == [
        (case.name, case.source) for case in original.tasks[0].cases[:2]
    ]
    assert [case.name for case in practice.tasks[1].cases] == ["example"]


def test_the_starter_runs_as_it_is(tmp_path):
    write(tmp_path, "", starter(problem(SECRETIVE, SECRETIVE_FILES)))
    ran = subprocess.run([sys.executable, "-I", "-c", RUN], cwd=tmp_path, capture_output=True)
    assert ran.stdout.decode().splitlines() == [
        "open is not written yet",
        "closed is not written yet",
        "['NO', 'ON', '01', '\\u987a\\u5fb7', 'a\"b']",
    ]


RUN = """
import runpy, sys
sys.path.append(".")
names = runpy.run_path("solver.py", run_name="__main__")
names["trace"]("NO", "red", depth=0)
print(ascii(list(names["neighbors"])))
"""


def test_an_authors_starter_replaces_that_of_its_language_only():
    own = town({"starter/mine.py": "def solve(): ...", "starter/notes.txt": "Read me"})
    assert sorted(starter(own)) == ["judge_trace.py", "mine.py", "notes.txt"]
    assert starter(own, Language.GO) == starter(town(), Language.GO)
    assert b"func solve(" in starter(own, Language.GO)["solver.go"]
