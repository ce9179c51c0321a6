"""`judge serve` and `judge worker`, as an operator runs them."""

import json
import os
import re
import signal
import socket
from pathlib import Path

import pytest
import yaml

from tests.course.operations.keep_release import RELEASES
from tests.drill.deployment import Command, http, send
from tests.services import free_port, wait_for
from tests.support import judge


@pytest.fixture
def start(tmp_path):
    commands = []

    def start(environment, *arguments):
        log = tmp_path / f"{len(commands)}.log"
        commands.append(Command([*arguments, "--sandbox", "none"], environment, log))
        commands[-1].start()
        return commands[-1]

    yield start
    for command in commands:
        if command.process.poll() is None:
            command.kill()


def printed(command, pattern):
    return wait_for(lambda: re.search(pattern, command.log.read_text()), pattern)[1]


def health(address):
    with http.open(f"{address}health", timeout=30) as response:
        return json.load(response)


def test_serve_alone_is_a_whole_site_that_mends_itself(start, new_site):
    environment = new_site()
    site = start(environment, "serve", "--port", 0, "--jobs", 1)
    address = printed(site, r"The site is at (http://127\.0\.0\.1:\d+/)")
    with http.open(printed(site, r"Create the first account: (\S+)"), timeout=30) as page:
        assert b'type="password"' in page.read()
    wait_for(lambda: health(address)["status"] == "ok", "a worker")
    assert Path(environment["JUDGE_DATA"]).stat().st_mode & 0o077 == 0

    graders, web = site.grader_pids(), site.web_pids()
    send([*graders.values(), *web], signal.SIGKILL)
    assert wait_for(lambda: health(address), "a new server", ignoring=OSError)
    wait_for(lambda: site.log.read_text().count("Ready") == 2, "a new worker")
    assert site.grader_pids().keys() == graders.keys() and site.grader_pids() != graders

    site.process.send_signal(signal.SIGINT)
    assert site.process.wait(60) == 0
    assert "Traceback" not in site.log.read_text()


def test_a_killed_site_leaves_neither_its_port_nor_a_worker_behind(start, new_site):
    port = free_port()
    site = start(new_site(), "serve", "--port", port, "--jobs", 1)
    printed(site, "(Ready)")
    health(f"http://127.0.0.1:{port}/")
    site.process.kill()
    printed(site, "(Stopped)")
    wait_for(
        lambda: socket.create_server(("127.0.0.1", port)), "the port", ignoring=OSError
    ).close()


@pytest.mark.slow
def test_a_worker_that_starts_first_waits_and_then_grades(start, new_site, redis_server):
    site = new_site("postgres") | {"JUDGE_REDIS_URL": redis_server.url}
    worker = start(site | {"JUDGE_DATA": new_site()["JUDGE_DATA"]}, "worker")
    printed(worker, "(The database is empty)")
    # The backup was made while its third submission was in the queue.
    assert judge("restore", RELEASES / "0.1.0" / "backup.zip", env=site).returncode == 0
    printed(worker, r"submission 3 \(.*\): (done)")
    assert worker.stop() == 0


def hiding(folder, code):
    """The variables under which every Python process first runs this code."""
    (folder / "sitecustomize.py").write_text(f"import os, signal, sys\n{code}")
    return {"PYTHONPATH": os.pathsep.join([str(folder), os.environ.get("PYTHONPATH", "")])}


WINDOWS = """
del os.fork, os.setpgrp
del signal.SIGHUP, signal.SIGQUIT, signal.SIGALRM, signal.alarm, signal.pthread_kill
sys.modules["resource"] = sys.modules["gunicorn"] = None
"""


@pytest.mark.slow
def test_the_site_runs_without_fork_and_the_signals_that_windows_lacks(start, new_site, tmp_path):
    environment = new_site() | hiding(tmp_path, WINDOWS)
    assert judge("restore", RELEASES / "0.1.0" / "backup.zip", env=environment).returncode == 0
    site = start(environment, "serve", "--port", 0, "--jobs", 1)
    address = printed(site, r"The site is at (\S+)")
    printed(site, r"submission 3 \(.*\): (done)")
    assert health(address)["waiting"] == 0
    assert "3 submissions" in judge("backup", tmp_path / "b.zip", env=environment).stdout
    assert site.stop() == 0
    assert "Stopped." in site.log.read_text() and "Traceback" not in site.log.read_text()


def test_postgresql_without_its_client_library_is_explained(new_site, tmp_path):
    environment = new_site() | hiding(tmp_path, "sys.modules['psycopg'] = None")
    done = judge("worker", env=environment | {"JUDGE_DATABASE_URL": "postgres://a@127.0.0.1/b"})
    assert done.returncode == 3
    assert "libpq" in done.stderr and "Traceback" not in done.stderr


@pytest.mark.parametrize(
    "command, setting, value, message",
    [
        ("worker", "JUDGE_REDIS_URL", "hunter2@localhost:6379", "JUDGE_REDIS_URL must look like"),
        ("serve", "JUDGE_DATABASE_URL", "postgres://a:hunter2@127.0.0.1:{port}/b", "refused"),
    ],
)
def test_a_wrong_setting_is_named_and_its_password_is_not(
    command, setting, value, message, new_site
):
    port = ["--port", 0] if command == "serve" else []
    done = judge(command, *port, env=new_site() | {setting: value.format(port=free_port())})
    assert done.returncode == 3
    assert setting in done.stderr and message in done.stderr
    assert "hunter2" not in done.stderr and "Traceback" not in done.stderr


def test_a_port_in_use_is_named(new_site):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = judge("serve", "--port", taken.getsockname()[1], env=new_site())
    assert done.returncode == 2
    assert "already in use" in done.stderr and "--port" in done.stderr


def test_the_compose_file_has_no_default_secret_and_no_privilege():
    text = (Path(__file__).parents[3] / "deploy" / "compose.yaml").read_text()
    # Each is required, or empty by default.
    assert set(re.findall(r"\$\{\w*(?:PASSWORD|SECRET)\w*(:\?|[^}]*)", text)) == {":?", ":-"}
    for name, service in yaml.safe_load(text)["services"].items():
        assert not {"privileged", "cap_add", "pid", "network_mode"} & service.keys()
        assert ("docker.sock" in str(service)) == (name == "worker")
        assert all(port.startswith("127.0.0.1:") for port in service.get("ports", []))
