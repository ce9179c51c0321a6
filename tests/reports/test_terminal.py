import io
import subprocess
import sys

from rich.console import Console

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
        "search 15 / 20",
        "Answers 10 / 10 the cases",
        "MRV 0 / 5 violated",
        "LCV 5 / 5 used",
        "Fix this first: The choice of variable does not follow MRV (search)",
        "You chose V, with 3 colours left; SA had 1.",
        "solver.py:3 trace(region, colors[0])",
        "Your order is what MRV gives if domains never shrink.",
        "Pick the region with fewest colours.",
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
    assert text.count(r"[/bold][link=x]:smile:\x1b[2J\x9b\r\x07") >= 5
    assert not set(text) & set("\x1b\x9b\r\x07")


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
