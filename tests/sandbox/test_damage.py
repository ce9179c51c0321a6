"""Damaged files, full disks and killed compilers are repaired or refused, and never a verdict."""

import json
import os
import shutil
import tarfile
import tempfile
from contextlib import closing, suppress
from pathlib import Path

import pytest
from docker.errors import APIError

from judge.core.errors import JudgeError
from judge.core.runs import Status
from judge.core.terms import Language
from judge.sandbox import cache, doctor, rootfs
from judge.sandbox.backends import engine, images
from judge.sandbox.inside import integrity, limits
from judge.sandbox.inside.records import REJECTED
from judge.sandbox.outcome import Outcome
from judge.sandbox.session import ProgramSession
from judge.sandbox.toolchains import host_precompiled
from tests.sandbox.backends import new_owner, opened
from tests.sandbox.solvers import HONEST, call, program, run_once, solver
from tests.support import unavailable

MODULE = str(Path(json.__file__).resolve().with_name("decoder.py"))[1:]
USES_MODULE = "import json\ndef solve(n): return json.loads('[4]')"
FORGIVING = """
    def solve(n):
        try:
            import json
            return json.loads("[4]")
        except Exception:
            return None
"""


def overwrite(path):
    """Other bytes of the same length."""
    path.write_bytes(bytes(path.stat().st_size))


def spoil_module(root):
    for path in (root / MODULE).parent.rglob("decoder.*"):
        overwrite(path)


@pytest.fixture(scope="module")
def own_cache(tmp_path_factory):
    """Other tests, which may be running, must not meet the damage."""
    with pytest.MonkeyPatch.context() as patch:
        folder = tmp_path_factory.mktemp("cache")
        patch.setattr(cache, "location", lambda: folder)
        yield folder


@pytest.fixture
def root(own_cache):
    return rootfs.folder(Language.PYTHON)


@pytest.mark.parametrize(
    "damage",
    [
        lambda top: (top / "lib/a").unlink(),
        lambda top: (top / "lib/a").write_text("he"),
        lambda top: overwrite(top / "lib/a"),
        lambda top: (top / "lib/a").chmod(0),
        lambda top: (top / "lib").chmod(0o700),
        lambda top: (top / "link").unlink(),
        lambda top: (top / "empty").rmdir(),
        lambda top: (top / cache.MANIFEST).write_bytes(b""),
        lambda top: (top / cache.MANIFEST).unlink(),
        lambda top: (shutil.rmtree(top), top.touch()),
    ],
)
def test_a_cached_folder_is_made_again_after_any_damage_and_only_then(own_cache, damage):
    made = []

    def fill(top):
        made.append(top)
        (top / "empty").mkdir()
        (top / "lib").mkdir()
        (top / "lib").chmod(0o755)
        (top / "lib/a").write_text("hello")
        (top / "link").symlink_to("lib/a")

    name = new_owner()
    top = cache.cached_folder(name, fill)
    cache.cached_folder(name, fill, repair=True)
    assert len(made) == 1
    damage(top)
    assert cache.cached_folder(name, fill, repair=True) == top
    assert (len(made), (top / "link").read_text()) == (2, "hello")
    assert not list(own_cache.glob("draft-*"))


@pytest.mark.parametrize(
    ("backend", "damage", "source"),
    [
        ("bubblewrap", lambda root: (root / MODULE).unlink(), FORGIVING),
        ("bubblewrap", spoil_module, USES_MODULE),
        ("unprivileged", shutil.rmtree, USES_MODULE),
    ],
    ids=["missing", "overwritten", "all gone"],
)
def test_damage_between_two_submissions_is_repaired(root, backend, damage, source):
    with opened(backend) as sandbox:
        for _ in range(2):  # The second starts spare sandboxes.
            assert run_once(sandbox, HONEST).answer == [4]
        damage(root)
        assert run_once(sandbox, source).answer == [4]


def test_a_mount_with_a_mode_of_its_own_is_no_damage(tmp_path):
    """For a user other than root, the supervisor sets the scratch folder to mode 700."""
    manifest = tmp_path / "manifest"
    (tmp_path / "plain").mkdir()
    (tmp_path / "plain").chmod(0o755)
    for folder, damaged in (("/proc", False), (tmp_path / "plain", True)):
        entries = {os.path.relpath(folder, tmp_path): integrity.entry(0o40700)}
        manifest.write_bytes(integrity.encode(entries))
        assert bool(integrity.first_damaged(str(manifest), thorough=False)) == damaged


def test_an_answer_given_while_files_were_missing_is_no_result(root):
    with opened("bubblewrap") as sandbox:
        with pytest.raises(JudgeError, match="grade it again"), solver(sandbox, FORGIVING) as run:
            assert run().answer == [4]
            (root / MODULE).unlink()
            run()
            run()
        assert run_once(sandbox, FORGIVING).answer == [4]


def test_the_doctor_finds_damage_that_its_own_solver_does_not_meet(root):
    spoil_module(root)
    with opened("bubblewrap") as sandbox:
        files, runs = doctor.examine_language(sandbox, Language.PYTHON)
    assert (files.health, runs.health) == (doctor.Health.REPAIRED, doctor.Health.OK)
    assert "decoder" in files.note
    assert not integrity.first_damaged(str(root / cache.MANIFEST), thorough=True)


@pytest.mark.slow
def test_a_damaged_or_removed_image_is_loaded_again(monkeypatch):
    monkeypatch.setattr(images, "_HOST_REPOSITORY", f"judge-{new_owner()}")
    monkeypatch.setattr(images, "PINNED_TAG", f"judge-{new_owner()}")
    add = tarfile.TarFile.addfile

    def misplace_module(tar, member, data=None):
        if member.name == MODULE:  # Under a name of its own, so that no other image is the same.
            member.name += new_owner()
        add(tar, member, data)

    with opened("docker"), closing(engine.connect()) as api:
        with monkeypatch.context() as patch:
            patch.setattr(tarfile.TarFile, "addfile", misplace_module)
            tag = images.host_image(api, Language.PYTHON).id
        made = [api.inspect_image(tag)["Id"]]
        try:
            with opened("docker") as sandbox:
                assert run_once(sandbox, FORGIVING).answer == [4]
                made.append(api.inspect_image(tag)["Id"])
                api.remove_image(tag, force=True)
                assert run_once(sandbox, FORGIVING).answer == [4]
        finally:
            for image in (tag, *made):
                with suppress(APIError):
                    api.remove_image(image, force=True)


def test_a_damaged_go_library_is_no_compile_error(own_cache, monkeypatch):
    if not shutil.which("go"):
        unavailable("Go is not installed")
    with monkeypatch.context() as patch:
        patch.setattr(
            cache, "location", lambda: Path(os.environ["XDG_CACHE_HOME"], "judge/sandbox")
        )
        sound = host_precompiled(Language.GO)
    # Copying the usual one is much quicker than compiling it twice more.
    copy = lambda folder, _sources: shutil.copytree(  # noqa: E731
        sound, folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns(cache.MANIFEST)
    )
    monkeypatch.setitem(rootfs.precompile.MAKERS, "go", copy)
    overwrite(Path(host_precompiled(Language.GO), "pkg/container/heap.a"))
    source = 'package main\nimport _ "container/heap"\nfunc solve(n int) []int { return []int{n} }'
    with opened("none") as sandbox:
        assert run_once(sandbox, {"a.go": source}, language=Language.GO).answer == [4]


@pytest.mark.parametrize("backend", ["none", "portable"])
def test_a_failure_on_a_full_disk_is_not_the_students(backend, monkeypatch, tmp_path):
    with opened(backend) as sandbox:
        monkeypatch.setattr(limits, "NEEDED_DISK_BYTES", 1 << 60)
        with pytest.raises(JudgeError, match="is full"):
            run_once(sandbox, "def solve(n): raise OSError(28, 'No space left on device')")
        assert [finding.health for finding in doctor.examine(sandbox)] == [doctor.Health.FAILED]
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "gone"))
    with opened(backend) as sandbox, pytest.raises(JudgeError, match="cannot use its files"):
        run_once(sandbox, HONEST)


class Scripted:
    """An executor whose jobs end as told, and then succeed."""

    precompiled = ""

    def __init__(self, *endings):
        self.endings = list(endings)

    def execute(self, job, cpu_seconds, data, deadline):
        records = b"ready\nanswer [4]\n" if job["job"] == "call" else b""
        code, limit, printed = self.endings.pop(0) if self.endings else (0, "", b"")
        return Outcome(code, limit, 0.0, 0, 0, b"" if code else records, printed)

    def check(self, thorough):
        pass


@pytest.mark.parametrize(
    "ending",
    [
        (-9, "", b""),
        (-9, "host", b""),
        (REJECTED, "", b"g++: fatal error: Killed signal terminated program cc1plus\n"),
        (REJECTED, "", b"collect2: fatal error: ld terminated with signal 9 [Killed]\n"),
    ],
)
def test_a_killed_compiler_is_tried_again_and_is_never_a_compile_error(ending):
    source = program({"a.cpp": "std::vector<int> solve(int n) { return {n}; }"}, Language.CPP)
    assert ProgramSession(source, Scripted(ending)).run(call()).answer == [4]
    session = ProgramSession(source, Scripted(ending, ending))
    with pytest.raises(JudgeError, match="killed the program twice"):
        session.run(call())
    assert session.run(call()).answer == [4], "The fault is not remembered."


def test_a_student_who_quotes_a_killed_compiler_still_gets_the_compile_error():
    printed = b"./a.cpp:1:2: error: #error g++: fatal error: Killed\n"
    source = program({"a.cpp": "#error g++: fatal error: Killed"}, Language.CPP)
    run = ProgramSession(source, Scripted((REJECTED, "", printed))).run(call())
    assert run.status is Status.LOAD_ERROR
