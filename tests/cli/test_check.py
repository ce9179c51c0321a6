import json
import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from judge.cli import demo
from judge.resources import PROBLEMS
from tests.support import judge

RIGHT = PROBLEMS / "queens" / "samples" / "solution.py"


@pytest.fixture
def no_sandbox(tmp_path):
    """An environment with no engine and no bubblewrap."""
    return {**os.environ, "DOCKER_HOST": f"unix://{tmp_path}/absent.sock", "PATH": str(tmp_path)}


def test_full_marks_exit_0_with_nothing_but_the_result_on_standard_output(tmp_path):
    report = tmp_path / "new" / "report.html"
    done = judge("check", "queens", RIGHT, "--sandbox", "none", "--json", "-", "--html", report)
    result = json.loads(done.stdout)
    assert done.returncode == 0
    keys = ("format", "problem", "seed", "sandbox", "score", "max_score")
    assert [result[key] for key in keys] == [1, "queens", 0, "none", 100, 100]
    first, every, _ = result["tasks"]
    assert first["cases"][0].keys() >= {"name", "verdict", "cpu_seconds", "message"}
    assert first["rules"]["backtracking"].keys() >= {"verdict", "chances", "violations", "message"}
    assert first["speed"] is None
    assert every["speed"]["ratio"] > 0
    assert "N queens" in report.read_text(encoding="utf-8")


def test_a_damaged_zip_is_the_students_fault(tmp_path):
    (tmp_path / "hw.zip").write_bytes(b"PK")
    done = judge("check", "queens", tmp_path / "hw.zip", "--sandbox", "none")
    assert done.returncode == 1
    assert "not a zip" in " ".join(done.stdout.split())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("queen", RIGHT), "Did you mean 'queens'?"),
        (("queens", "absent.py"), "does not exist"),
        (("queens", RIGHT, "--html", RIGHT), "must be different files"),
    ],
)
def test_a_wrong_call_exits_2(arguments, message):
    done = judge("check", *arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


def test_auto_never_runs_a_submission_unisolated(tmp_path, no_sandbox):
    (tmp_path / "s.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    done = judge("check", "queens", tmp_path / "s.py", "--json", "-", env=no_sandbox)
    assert (done.returncode, done.stdout) == (3, "")
    assert "--sandbox none" in done.stderr
    assert not (tmp_path / "ran").exists()


@pytest.mark.slow
def test_demo_goes_on_without_a_sandbox_and_says_so(tmp_path, no_sandbox, monkeypatch):
    # One problem is enough here: tests/grading grades every sample.
    monkeypatch.setattr(demo, "bundled_problems", lambda: ["csp-steps"])
    done = CliRunner().invoke(demo.command, ["--out", str(tmp_path / "out")], env=no_sandbox)
    assert done.exit_code == 0, done.output
    assert "run without one" in done.stdout
    index = (tmp_path / "out" / "index.html").read_text(encoding="utf-8")
    reports = [path.name for path in (tmp_path / "out").glob("*-py.html")]
    assert len(reports) == len(list(PROBLEMS.glob("csp-steps/samples/*.py")))
    assert all(f'href="{name}"' in index for name in reports)


def test_checking_does_not_import_the_site():
    command = [sys.executable, "-X", "importtime", "-m", "judge", "check", "queens", RIGHT]
    done = subprocess.run([*command, "--sandbox", "none"], capture_output=True, text=True)
    imported = {line.split("|")[-1].strip().split(".")[0] for line in done.stderr.splitlines()}
    assert "pydantic" in imported
    assert not imported & {"django", "rq", "redis", "psycopg", "gunicorn", "docker"}
