"""The files of every release still open, whole."""

import json
import subprocess
import sys

import pytest

from judge.grading.result import Result
from judge.reports.html import render_report
from tests.course.operations.keep_release import RELEASES
from tests.support import judge

every_release = pytest.mark.parametrize(
    "release", sorted(RELEASES.iterdir()), ids=lambda folder: folder.name
)


def holds(new, old):
    """All of `old` is in `new`, which may have gained keys."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


@every_release
def test_a_result_opens_whole(release):
    stored = (release / "result.json").read_text()
    result = Result.from_json(stored)
    assert holds(json.loads(result.to_json()), json.loads(stored))

    findings = [finding for task in result.tasks for finding in task.rules.values()]
    assert any(finding.counterexample for finding in findings)
    assert any(task.replay for task in result.tasks)
    assert any(task.speed for task in result.tasks)
    assert "ZeroDivisionError" in render_report(result, staff=True)


@every_release
@pytest.mark.parametrize("database", ["sqlite", "postgres"])
def test_a_backup_has_the_same_submissions_results_overrides_and_comments(
    release, database, new_site
):
    site = new_site(database)
    restored = judge("restore", release / "backup.zip", env=site)
    assert restored.returncode == 0, restored.stderr

    command = [sys.executable, "-m", "tests.course.operations.contents"]
    found = json.loads(subprocess.check_output(command, env=site))
    expected = json.loads((release / "contents.json").read_text())
    assert holds(found, expected)
    assert all(any(each[key] for each in expected) for key in expected[0])
