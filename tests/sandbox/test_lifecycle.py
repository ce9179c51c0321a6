"""Sandboxes that are killed, starved or abandoned. No container or process may be left."""

import signal
import subprocess
import sys
import threading
from contextlib import closing, suppress
from pathlib import Path

import docker
import pytest

from judge.core.errors import JudgeError
from judge.core.runs import Status
from judge.core.terms import Language
from judge.sandbox.backends import engine, images
from judge.sandbox.choose import NoSandbox, open_sandbox, reap
from tests.sandbox.backends import containers, new_owner, opened
from tests.sandbox.solvers import HONEST, call, program, run_once, solver
from tests.services import wait_for

# It takes a name by which the host can find it.
MARKED = """
def spin(name):
    open("/proc/self/comm", "w").write(name)
    while True: pass
def solve(n): return [n]
"""

JUDGE = f"""
import sys
from judge.sandbox.choose import open_sandbox
from tests.sandbox.solvers import run_once
with open_sandbox(sys.argv[1], sys.argv[2]) as sandbox:
    run_once(sandbox, {MARKED!r})
    run_once(sandbox, {MARKED!r}, "spin", sys.argv[3], cpu_seconds=100)
"""


def new_name():
    return new_owner()[:15]


def named(name):
    found = []
    for status in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            if f"({name}) " in (text := status.read_text()) and ") Z " not in text:
                found.append(int(status.parent.name))
    return found


def descendants(pid):
    children = []
    for path in Path(f"/proc/{pid}/task").glob("*/children"):
        with suppress(OSError):
            children += map(int, path.read_text().split())
    return children + [below for child in children for below in descendants(child)]


def alive(pid):
    with suppress(OSError):
        return ") Z " not in Path(f"/proc/{pid}/stat").read_text()


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL], ids=["Ctrl-C", "kill"])
@pytest.mark.parametrize("backend", ["docker", "bubblewrap", "none"])
def test_nothing_outlives_the_judge(backend, ending):
    with opened(backend):
        owner, name = new_owner(), new_name()
    root = Path(__file__).parents[2]
    command = [sys.executable, "-c", JUDGE, backend, owner, name]
    restore = ["env", "--default-signal=INT"]  # A shell's background job ignores it.
    with subprocess.Popen([*restore, *command], cwd=root, stderr=subprocess.DEVNULL) as judge:
        try:
            started = wait_for(lambda: named(name), "the solver") + descendants(judge.pid)
            judge.send_signal(ending)
            judge.wait(60)
        finally:
            judge.kill()
    wait_for(lambda: not any(map(alive, started)), "its processes to end")
    if backend == "docker":
        assert containers(owner) == []


def test_a_container_that_was_never_started_goes_with_a_killed_judge():
    owner = new_owner()
    script = f"""
import os, docker
docker.APIClient.start = lambda *_: os.kill(os.getpid(), 9)
{JUDGE}"""
    with opened("docker"):
        command = [sys.executable, "-c", script, "docker", owner, ""]
        assert subprocess.run(command, cwd=Path(__file__).parents[2]).returncode == -9
    wait_for(lambda: not containers(owner), "the janitor")


def test_a_killed_container_is_replaced_once_and_is_never_a_verdict():
    owner, name = new_owner(), new_name()
    with opened("docker", owner) as sandbox, solver(sandbox, MARKED) as run:

        def remove_all():
            with closing(engine.connect()) as api:
                for container in containers(owner):
                    engine.remove(api, container["Id"])

        def remove_twice():
            for _ in range(2):
                wait_for(lambda: named(name), "the solver")
                remove_all()

        assert run().answer == [4]
        remove_all()
        assert run().answer == [4]
        remover = threading.Thread(target=remove_twice)
        remover.start()
        with pytest.raises(JudgeError, match="stopped answering"):
            run("spin", name, cpu_seconds=100)
        remover.join()


def test_each_submission_has_its_own_container_and_reap_spares_them():
    owner = new_owner()
    source = "import os\ndef solve(n): return os.getpid()"
    with opened("docker", owner) as sandbox, closing(engine.connect()) as api:
        resident = sandbox.resident(program(HONEST))
        assert resident is sandbox.resident(program(HONEST))
        assert resident.run(call()).answer == [4]
        with solver(sandbox, source) as run:
            last_pid = max(run().answer for _ in range(20))
        assert run_once(sandbox, source).answer < last_pid, "A new container counts afresh."

        image = images.host_image(api, Language.PYTHON)
        labels = {engine.OWNER_LABEL: owner}
        orphan = api.create_container(image.id, [image.python, "-c", ""], labels=labels)["Id"]
        api.start(orphan)
        api.wait(orphan)
        reap(owner)
        left = {container["Id"]: container["State"] for container in containers(owner)}
        assert orphan not in left
        assert "running" in left.values()


def test_a_limit_that_the_engine_drops_is_refused(monkeypatch):
    create = docker.APIClient.create_container_from_config
    warning = "Your kernel does not support swap limit capabilities."
    monkeypatch.setattr(
        docker.APIClient,
        "create_container_from_config",
        lambda *arguments: create(*arguments) | {"Warnings": [warning]},
    )
    with opened("docker") as sandbox, pytest.raises(JudgeError, match="swap limit"):
        run_once(sandbox, HONEST)


def test_a_starved_solver_is_not_taken_for_a_sleeping_one():
    """Its children, which are outside the session that is metered, take its core."""
    source = """
        import os, time
        def solve(n):
            os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
            end = time.monotonic() + 2
            for _ in range(3):
                if not os.fork():
                    os.setsid()
                    while time.monotonic() < end: pass
                    os._exit(0)
            os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))
            while time.monotonic() < end: pass
    """
    with opened("none") as sandbox:
        run = run_once(sandbox, source, cpu_seconds=0.8)
    assert run.status is Status.RETURNED


def test_auto_falls_back_on_bubblewrap_and_never_on_none(monkeypatch, tmp_path):
    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/no-engine")
    with opened("bubblewrap"), open_sandbox() as sandbox:
        assert sandbox.name == "bubblewrap"
    reap("anyone")
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(NoSandbox) as raised, open_sandbox():
        pass
    for choice in ("--sandbox docker", "apt install bubblewrap", "--sandbox none"):
        assert choice in str(raised.value)
