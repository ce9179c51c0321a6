import io
import subprocess
import sys

import pytest
from rich.cells import cell_len
from rich.console import Console

from judge.core.locales import using_locale
from judge.core.terms import CaseVerdict, Rule
from judge.reports.terminal import print_result, progress_line
from tests.reports.results import (
    USED,
    accepted,
    crashed,
    mrv_violation,
    result,
    task,
    unproven,
    wrong,
)


def printed(graded, width=100, **options):
    console = Console(file=io.StringIO(), width=width)
    print_result(graded, console, **options)
    return console.file.getvalue()


def test_it_gives_the_arithmetic_the_first_fix_and_the_score():
    graded = result(task(rules={Rule.MRV: mrv_violation(), Rule.LCV: USED}), sandbox="none")
    assert [" ".join(line.split()) for line in printed(graded).splitlines() if line.strip()] == [
        "Colour the town",
        "search 15 / 20 Used: LCV",
        "MRV 0 / 5 Violated",
        "Fix this first: The choice of variable does not follow MRV (search; costs 5 points)",
        "You chose V, with 3 colours left; SA had 1.",
        "Your order is what MRV gives if domains never shrink.",
        "solver.py:2 The variable is chosen here.",
        "1 | def solve(neighbors, colors):",
        "> 2 | for region in neighbors:",
        "3 | trace(region, colors[0])",
        "4 | return {}[region]",
        "What to do: Pick the region with fewest colours.",
        "Run without a sandbox: the code was not isolated.",
        "Score: 15 / 20",
    ]


def test_a_load_error_is_said_once():
    cases = [crashed(name, "SyntaxError: no colon", CaseVerdict.LOAD_ERROR) for name in "abc"]
    graded = result(*(task(name, cases, {Rule.MRV: unproven()}) for name in "ab"))
    assert printed(graded).count("SyntaxError") == 1


def test_a_hidden_case_speaks_only_to_staff():
    graded = result(task(cases=[accepted(), crashed("h", "KeyError: 'secret'", hidden=True)]))
    assert "secret" not in printed(graded)
    assert "secret" in printed(graded, staff=True)


def test_text_cannot_drive_the_terminal_or_rich():
    nasty = "[/bold][link=x]:smile:\x1b[2J\x9b\r\x07"
    cases = [wrong(nasty, message=nasty, hint=nasty), crashed(message=nasty)]
    text = printed(result(task(nasty, cases), title=nasty), width=300)
    assert text.count(r"[/bold][link=x]:smile:\x1b[2J\x9b\r\x07") >= 4
    assert not set(text) & set("\x1b\x9b\r\x07")


def test_wide_characters_line_up_and_wrap_at_the_edge():
    long = wrong(message="相邻的两个区域颜色相同，" * 9)
    graded = result(
        task("回溯法", [long], {Rule.LCV: USED}), task("b", rules={Rule.AC3: unproven()})
    )
    with using_locale("zh"):
        lines = printed(graded, width=60).splitlines()
    assert len({cell_len(line.partition(" / ")[0]) for line in lines[2:6]}) == 1
    assert max(map(cell_len, lines)) in (59, 60)
    assert not any(line.strip().startswith("，") for line in lines)


@pytest.mark.parametrize("encoding", ["gbk", "cp1252", "ascii"])
def test_a_console_of_another_encoding_gets_all_of_it(encoding):
    file = io.TextIOWrapper(io.BytesIO(), encoding)
    with using_locale("zh"):
        print_result(result(task("😀", [wrong(message="é😀")])), Console(file=file))
    file.seek(0)
    text = file.read()
    assert text.count(r"\U0001f600") == 3 and text.endswith("0 / 10\n")
    assert ("先修复" in text) is (encoding == "gbk")


def test_progress_shows_in_a_terminal_only():
    for terminal in (True, False):
        console = Console(file=io.StringIO(), force_terminal=terminal, _environ={"TERM": "xterm"})
        with progress_line(console) as show:
            show("case [bold]oz\x07")
        assert (r"case [bold]oz\x07" in console.file.getvalue()) is terminal
        assert bool(console.file.getvalue()) is terminal


def test_the_short_report_does_not_load_the_page_machinery():
    code = "import sys, judge.reports.terminal; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "judge.reports.summary" in loaded.split()
    assert not {"jinja2", "django", "docker", "judge.reports.drawing"} & set(loaded.split())


def test_a_task_that_never_answered_has_one_row():
    text = printed(result(task(cases=[crashed()], rules={Rule.MRV: unproven()})))
    assert " ".join(text.splitlines()[2].split()) == "search 0 / 15 Runtime error"
    assert "Unproven" not in text
