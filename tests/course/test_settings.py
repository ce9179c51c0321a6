"""The site as it is deployed."""

import os
import stat
import subprocess
import sys

import pytest
from django.core.management import call_command

from judge.course.accounts import links
from judge.course.demo import create_demo
from judge.course.models import Course, Submission
from tests.course.world import Visitor


def python(code, data, **variables):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("JUDGE_")}
    return subprocess.run(
        [sys.executable, "-c", f"from judge.course.startup import setup\n{code}"],
        env=inherited | {"JUDGE_DATA": str(data)} | variables,
        capture_output=True,
        text=True,
    )


def test_the_migrations_match_the_models(db):
    call_command("makemigrations", check=True, dry_run=True)


def test_check_deploy_is_clean_behind_tls_and_the_secret_is_private(tmp_path):
    code = """
setup(secret=True)
from django.core.management import call_command
call_command("check", deploy=True, fail_level="WARNING")
"""
    done = python(code, tmp_path / "data", JUDGE_PUBLIC_URL="https://judge.example.edu/")
    assert done.stdout == "System check identified no issues (0 silenced).\n", done.stderr
    assert stat.S_IMODE((tmp_path / "data" / "secret").stat().st_mode) == 0o600


def test_a_worker_needs_neither_the_secret_nor_a_folder(tmp_path):
    done = python("setup()", tmp_path / "data", JUDGE_DATABASE_URL="postgres://u@localhost/judge")
    assert (done.returncode, (tmp_path / "data").exists()) == (0, False)


@pytest.mark.parametrize(
    "variable",
    [
        {"JUDGE_PUBLIC_URL": "judge.example.edu"},
        {"JUDGE_DATABASE_URL": "postgres://u:hunter2#@h/j"},
    ],
)
def test_a_bad_setting_is_named_without_its_password(tmp_path, variable):
    stderr = python("setup()", tmp_path, **variable).stderr
    assert f"JudgeError: {next(iter(variable))}" in stderr
    assert "hunter2" not in stderr


def test_the_demo_is_made_once_and_its_links_last_until_the_next_start(db):
    create_demo()
    submissions = Submission.objects.count()
    sign_ins = dict(create_demo())
    course = Course.objects.get()
    assert Submission.objects.count() == submissions > 0
    reached = {}
    for role, link in sign_ins.items():
        visitor = Visitor()
        visitor.post(link)
        pages = ("course", "gradebook", "roster")
        reached[role] = sum(visitor.open(page, course).status_code == 200 for page in pages)
    assert reached == {"student": 1, "TA": 2, "instructor": 3}
    assert links.first_account_link()
    assert Visitor().post(sign_ins["TA"]).status_code == 404
