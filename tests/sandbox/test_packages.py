"""The layer of packages, from an index that these tests set up."""

import socket
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest

import reference
from judge.core.errors import JudgeError, ProblemError
from judge.core.runs import Status
from judge.sandbox.packages.requirements import normalized
from tests.intake.hand_ins import tar
from tests.sandbox.backends import opened
from tests.sandbox.solvers import MEMORY_MB, call, program
from tests.sandbox.test_containment import BRIEF, SOURCE
from tests.wheels import publish, use_as_index, wheel

# The misbehaving functions are the package's own, so they are loaded before the calls are forked.
MISCHIEF = SOURCE.replace("from judge_trace import trace", "trace = lambda *_: None")
MISCHIEF += "\nimport needed\nSEEN = []\nUSER = os.geteuid()\n"
SOLVER = """
import mischief
from mischief import *

def change_layer(n):
    folder = os.path.dirname(mischief.__file__)
    return [
        refused(lambda: open(mischief.__file__, "a")),
        refused(lambda: open(folder + "/new", "w")),
        refused(lambda: os.remove(needed.__file__)),
        refused(lambda: os.chmod(folder, 0o777)),
    ]

def remember(n):
    SEEN.append(n)
    return SEEN

def importing_user(n): return USER
"""


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    folder = tmp_path_factory.mktemp("index")
    publish(folder, wheel("mischief", "1.0", MISCHIEF, ["needed"]) | wheel("needed", "2.0", ""))
    with pytest.MonkeyPatch.context() as monkeypatch:
        use_as_index(folder, monkeypatch)
        yield folder


@pytest.fixture(scope="module", params=["docker", "bubblewrap", "unprivileged"])
def sandbox(request, index):
    with opened(request.param) as sandbox:
        yield sandbox


@pytest.fixture(scope="module")
def run(sandbox):
    pins = sandbox.install(["mischief"])
    assert pins == ("mischief==1.0", "needed==2.0")
    with sandbox.open(replace(program(SOLVER), packages=pins), MEMORY_MB) as session:
        yield lambda *arguments, **options: session.run(call(*arguments, **options))


def test_the_layer_is_read_only(run):
    assert run("change_layer").answer == [True] * 4


def test_a_package_keeps_nothing_for_the_next_call(run):
    assert (run("remember", 1).answer, run("remember", 2).answer) == ([1], [2])
    assert run("leave_marks").status is Status.RETURNED
    assert run("find_marks").answer == [False] * 10


def test_the_limits_hold(run):
    assert run("deaf_loop", cpu_seconds=BRIEF).status is Status.TIME_LIMIT
    assert run("memory_hog").status is Status.MEMORY_LIMIT
    assert run("one_huge_file").status is Status.OUTPUT_LIMIT
    assert run("runaway_forks").status in (Status.RUNTIME_ERROR, Status.MEMORY_LIMIT)
    assert run("honest", 5).answer == [5, []]


def test_the_host_is_out_of_reach(run, index):
    assert run("importing_user").answer != 0
    assert run("bother_parent").answer == [True] * 5
    assert str(index) not in str(run("environment").answer)
    for path in (next(index.iterdir()), reference.__file__):
        assert "FileNotFoundError" in run("read_file", str(path)).crash.message
    assert "ModuleNotFoundError" in run("import_package", "pip").crash.message
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        assert run("connect", listener.getsockname()[1]).status is Status.RUNTIME_ERROR
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_another_problem_does_not_get_them(run, sandbox):
    with sandbox.open(program(SOURCE), MEMORY_MB) as session:
        assert "ModuleNotFoundError" in session.run(call("import_package", "needed")).crash.message


@pytest.fixture(scope="module")
def plain(index):
    with opened("none") as sandbox:
        yield sandbox


def test_a_new_release_changes_nothing(plain, index):
    pins = plain.install(["mischief"])
    publish(index, wheel("mischief", "1.1", ""))
    try:
        assert plain.install(["mischief"]) == plain.install(pins) == pins
    finally:
        (index / "mischief-1.1-py3-none-any.whl").unlink()


@pytest.mark.parametrize("wanted", ["source-only", "by-url"])
def test_no_build_script_runs(plain, index, tmp_path, wanted):
    script = f"open({str(tmp_path / 'ran')!r}, 'w')".encode()
    source = "source_only-1.0.tar.gz"
    publish(index, {source: tar({"source_only-1.0/setup.py": script})})
    publish(index, wheel("by_url", "1.0", "", [f"source-only @ {(index / source).as_uri()}"]))
    with pytest.raises(ProblemError) as raised:
        plain.install([wanted])
    assert raised.value.flaws[0].message.code == "packages.no_wheels"
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(("status", "fault"), [(404, ProblemError), (502, JudgeError)])
def test_an_index_that_fails_is_not_the_authors_fault(plain, monkeypatch, status, fault):
    class Index(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_error(status)

    with HTTPServer(("127.0.0.1", 0), Index) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.delenv("PIP_NO_INDEX")
        monkeypatch.delenv("PIP_EXTRA_INDEX_URL", raising=False)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.setenv("PIP_INDEX_URL", f"http://127.0.0.1:{server.server_port}")
        try:
            with pytest.raises(fault):
                plain.install(["absent"])
        finally:
            server.shutdown()


def test_a_package_that_cannot_be_imported_is_never_a_score(plain, index):
    publish(index, wheel("broken", "1.0", "raise ImportError('libGL.so.1')"))
    broken = replace(program("import broken\ndef solve(n): return [n]"), packages=("broken==1.0",))
    with pytest.raises(JudgeError, match="libGL"), plain.open(broken, MEMORY_MB) as session:
        session.run(call())


@pytest.mark.parametrize(
    "text",
    ["-r other.txt", "./here", "a @ file:///a.whl", "a.whl", "a; os_name=='nt'", "a===b", ""],
)
def test_only_a_name_and_versions_reach_pip(text):
    assert normalized(text) is None
    assert normalized(" NetworkX >= 3") == "networkx>=3"
