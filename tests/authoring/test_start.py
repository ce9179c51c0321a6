import json
import subprocess
import sys

from tests.authoring.commands import judge
from tests.authoring.problems import TOWN, TOWN_MAP, write

WITHOUT_UNIX = """
import os, sys
del os.fork
sys.modules.update(dict.fromkeys(["resource", "fcntl", "pwd", "grp", "termios", "django"]))
from judge.cli import main
main()
"""


def test_start_needs_neither_fork_nor_resource(tmp_path):
    command = [sys.executable, "-c", WITHOUT_UNIX, "start", "queens"]
    ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    written = {path.name for path in (tmp_path / "queens").iterdir()}
    assert written == {"statement.md", "statement.html", "solver.py", "judge_trace.py"}


def test_start_keeps_a_students_work_and_restores_what_is_missing(tmp_path):
    judge("start", "queens", tmp_path)
    (tmp_path / "solver.py").write_text("my work")
    (tmp_path / "judge_trace.py").unlink()
    again = judge("start", "queens", tmp_path)
    assert again.returncode == 0
    assert (tmp_path / "solver.py").read_text() == "my work"
    assert [line.split()[0] for line in again.stdout.splitlines()] == ["Wrote", "Kept", "Begin"]
    assert (tmp_path / "judge_trace.py").exists()


def test_start_stays_out_of_a_problem_and_keeps_to_its_languages(tmp_path):
    write(tmp_path / "town", TOWN + "languages: [go, cpp]\n", {"town.col": TOWN_MAP})
    inside = judge("start", "town", "town", cwd=tmp_path)
    assert (inside.returncode, "holds a problem" in inside.stderr) == (2, True)
    refused = judge("start", "town", "--language", "python", cwd=tmp_path)
    assert (refused.returncode, "accepts only go and cpp" in refused.stderr) == (2, True)
    assert judge("start", "town", cwd=tmp_path).returncode == 0
    assert (tmp_path / "town-go" / "solver.go").exists()
    assert sorted(path.name for path in (tmp_path / "town").iterdir()) == [
        "problem.yaml",
        "town.col",
    ]


def test_the_statements_command_checks_a_students_work(tmp_path):
    judge("new", "queens", "own", cwd=tmp_path)
    judge("start", "own", cwd=tmp_path)
    folder = tmp_path / "own-starter"
    lines = (folder / "statement.md").read_text().splitlines()
    [command] = [line.split()[1:] for line in lines if line.startswith("judge check")]

    untouched = judge(*command, "--json", "-", cwd=folder)
    assert (untouched.returncode, json.loads(untouched.stdout)["score"]) == (1, 0)
    (folder / "solver.py").write_bytes((tmp_path / "own/samples/right.py").read_bytes())
    assert judge(*command, cwd=folder).returncode == 0
