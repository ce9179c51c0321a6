"""Engines other than a plain Docker on Linux: Podman, snap's Docker, and Windows' named pipe."""

import socket
import threading

import docker
import pytest
import requests
from docker.errors import APIError

from judge.core.errors import JudgeError
from judge.sandbox import cache
from judge.sandbox.backends import containers, engine, images
from judge.sandbox.choose import NoSandbox, open_sandbox
from tests.sandbox.backends import opened
from tests.sandbox.solvers import HONEST, run_once, solver


def change_containers(monkeypatch, change):
    """Pass each new container's HostConfig to `change` first."""
    create = docker.APIClient.create_container_from_config

    def changed(api, config):
        change(config["HostConfig"])
        return create(api, config)

    monkeypatch.setattr(docker.APIClient, "create_container_from_config", changed)


def test_no_new_privileges_holds_without_asking_the_engine(monkeypatch):
    asked = []
    change_containers(monkeypatch, lambda config: asked.extend(config.get("SecurityOpt", ())))
    with opened("docker") as sandbox:
        run = run_once(sandbox, "def solve(n): return open('/proc/self/status').readlines()")
    assert "NoNewPrivs:\t1\n" in run.answer
    assert not asked


@pytest.fixture
def podman(monkeypatch):
    """Docker, which says that it is Podman and takes mounts as Podman does."""
    version = docker.APIClient.version
    named = {"Components": [{"Name": "Podman Engine"}]}
    monkeypatch.setattr(docker.APIClient, "version", lambda *a, **k: version(*a, **k) | named)

    def mount(config):
        assert "nr_inodes" not in str(config["Tmpfs"])
        mounts = dict.fromkeys(("/run", "/tmp", "/var/tmp"), "mode=1777") | config["Tmpfs"]
        config["Tmpfs"] = {at: how.replace(",notmpcopyup", "") for at, how in mounts.items()}

    change_containers(monkeypatch, mount)


@pytest.fixture
def no_rebuild(monkeypatch):
    """Other tests are using the image."""
    host_image = images.host_image
    monkeypatch.setattr(images, "host_image", lambda api, language, _: host_image(api, language))


def test_podman_has_a_limit_on_files_and_no_other_writable_folder(podman, no_rebuild):
    source = """
        import os, itertools
        def solve(n): return os.access("/run", os.W_OK)
        def files(n):
            for name in itertools.count(): open(str(name), "w").close()
    """
    with opened("docker") as sandbox, solver(sandbox, source) as run:
        assert run().answer is False
        assert run("files").status == "output_limit"


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda config: config.update(Memory=0, MemorySwap=0), "enable the memory cgroup"),
        (lambda config: config["Tmpfs"].update({"/extra": "mode=1777"}), "could write in /extra"),
    ],
    ids=["limit dropped", "folder added"],
)
def test_an_engine_that_silently_weakens_the_sandbox_is_refused(
    podman, no_rebuild, monkeypatch, change, words
):
    change_containers(monkeypatch, change)
    with opened("docker") as sandbox, pytest.raises(JudgeError, match=words):
        run_once(sandbox, HONEST)


def test_auto_passes_over_an_engine_that_runs_nothing(monkeypatch, tmp_path, caplog, no_rebuild):
    def refuse(_config):
        raise APIError("", explanation="no such runtime")

    change_containers(monkeypatch, refuse)
    monkeypatch.setattr(cache, "location", lambda: tmp_path)
    with opened("docker"), opened("bubblewrap"), open_sandbox() as sandbox:
        assert sandbox.name == "bubblewrap"
    assert "no such runtime" in caplog.text
    monkeypatch.setattr("shutil.which", lambda _: None)
    with pytest.raises(NoSandbox, match="no such runtime"), open_sandbox():
        pass


class PipeError(Exception):
    """Like pywintypes.error, it is no OSError."""


class NamedPipe:
    """As the library's: only `recv_into` and `sendall` keep the timeout, so it has no `recv`."""

    def __init__(self, connection):
        self.settimeout, self.recv_into = connection.settimeout, connection.recv_into

    def sendall(self, data):
        raise PipeError("The pipe has been ended.")


def test_a_silent_or_broken_named_pipe_is_an_os_error(monkeypatch):
    monkeypatch.setattr(engine, "CONNECTION_ERRORS", (OSError, PipeError))
    ours, theirs = socket.socketpair()
    with ours, theirs:
        container = object.__new__(containers._Container)
        container._socket, container._pending = NamedPipe(ours), bytearray()
        container._block = memoryview(bytearray(16))
        with pytest.raises(OSError, match="timed out"):
            container.receive(0.01)
        with pytest.raises(OSError, match="has been ended"):
            container.send(b"x")


def test_a_request_that_the_library_lets_wait_for_ever_has_a_deadline(monkeypatch):
    monkeypatch.setattr(engine, "_LONGEST_SILENCE_SECONDS", 0.05)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        give_up = threading.Timer(20, silent.close)
        give_up.start()
        api = engine._Client(f"tcp://127.0.0.1:{silent.getsockname()[1]}", version="1.41")
        api.trust_env = False
        try:
            with pytest.raises(requests.Timeout):
                api.wait("container", timeout=None)
        finally:
            give_up.cancel()
