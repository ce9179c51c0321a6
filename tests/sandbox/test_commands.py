"""`judge doctor`, `judge image build`, and `judge check` on a laptop."""

import json
import os
import subprocess
import sys
import tarfile
from contextlib import closing, suppress
from pathlib import Path

import pytest
from docker.errors import APIError

from judge.core.terms import Language
from judge.resources import PROBLEMS
from judge.sandbox import boot, doctor, rootfs
from judge.sandbox.backends import engine
from tests.sandbox.backends import new_owner, opened
from tests.support import judge

NO_UNIX = """
import os, sys
import platformdirs  # It goes by sys.platform, and would miss getuid on Linux.
del os.fork, os.wait4, os.killpg, os.geteuid, os.getuid
for name in ("resource", "fcntl", "pwd", "grp", "termios"):
    sys.modules[name] = None
"""


@pytest.fixture
def tag():
    with opened("docker"):
        name = f"judge-{new_owner()}:1"
    yield name
    with closing(engine.connect()) as api, suppress(APIError):
        api.remove_image(name)


@pytest.mark.slow
def test_the_doctor_passes_docker_in_every_language(tag):
    done = judge("doctor", "--sandbox", "docker")
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.count("  ok ") >= 1 + len(doctor.LIMITS + doctor.ISOLATION)


def test_the_doctor_notices_missing_isolation():
    harmless = {"host_file", "network", "threads", "disk"}
    trials = [trial for trial in doctor.ISOLATION if trial.entry in harmless]
    with opened("none") as sandbox:
        findings = list(doctor.try_all(sandbox, trials))
    assert [finding.health for finding in findings] == [doctor.Health.FAILED] * len(harmless)
    assert all(trial.remedy in found.note for trial, found in zip(trials, findings, strict=True))


def test_the_doctor_says_how_to_get_a_sandbox(tmp_path):
    absent = {"DOCKER_HOST": f"unix://{tmp_path}/no-engine", "PATH": str(tmp_path)}
    done = judge("doctor", env=os.environ | absent)
    assert done.returncode == 3
    assert "start Docker" in done.stderr


@pytest.mark.slow
def test_an_image_is_built_from_a_root_filesystem_and_used(tag, tmp_path):
    archive = tmp_path / "root.tar"
    with archive.open("wb") as file:
        rootfs.write_tar(Language.PYTHON, file)
    with tarfile.open(archive, "a") as tar:
        if boot.host_python() != "/usr/local/bin/python3":
            link = tarfile.TarInfo("usr/local/bin/python3")
            link.type, link.linkname = tarfile.SYMTYPE, boot.host_python()
            tar.addfile(link)
        tar.addfile(tarfile.TarInfo("pinned"))
    built = judge("image", "build", "--rootfs", archive, "--tag", tag)
    assert built.returncode == 0, built.stdout + built.stderr

    script = """
from tests.sandbox.backends import opened
from tests.sandbox.solvers import Language, run_once
with opened("docker") as sandbox:
    print(run_once(sandbox, "import os\\ndef solve(n): return os.listdir('/')").answer)
    run_once(sandbox, {"a.go": ""}, language=Language.GO)
"""
    used = subprocess.run(
        [sys.executable, "-c", script],
        env=os.environ | {"JUDGE_IMAGE": tag},
        cwd=Path(__file__).parents[2],
        capture_output=True,
        text=True,
    )
    assert "'pinned'" in used.stdout
    assert f"NoToolchain: The image {tag} cannot run Go" in used.stderr


@pytest.mark.parametrize(("content", "words"), [("folder", "python3"), ("text", "tar file")])
def test_an_unfit_root_filesystem_is_explained(tag, tmp_path, content, words):
    (tmp_path / "file").write_text("not an archive\n" * 100)
    source = tmp_path if content == "folder" else tmp_path / "file"
    done = judge("image", "build", "--rootfs", source, "--tag", tag)
    assert (done.returncode, "Traceback" in done.stderr) == (2, False)
    assert words in done.stderr


def test_a_named_image_that_is_missing_is_explained(tag):
    done = judge("doctor", "--sandbox", "docker", env=os.environ | {"JUDGE_IMAGE": tag})
    assert done.returncode == 3
    assert "judge image build" in done.stderr


def test_check_works_without_fork_and_resource(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(NO_UNIX)
    solution = PROBLEMS / "queens/samples/solution.py"
    options = ["--sandbox", "none", "--json", "-"]
    done = judge("check", "queens", solution, *options, env=os.environ | {"PYTHONPATH": tmp_path})
    assert done.returncode == 0, done.stdout + done.stderr
    assert json.loads(done.stdout)["sandbox"] == "none"
