"""The site and its workers as real commands, with their services, all on loopback.

Signals go only to processes that were started here, and to their children.
"""

import os
import re
import signal
import subprocess
import sys
import threading
import urllib.request
from contextlib import ExitStack, suppress
from pathlib import Path

from tests.services import PostgresServer, RedisServer, free_port, wait_for

WORKERS = 2
http = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def children(pid):
    with suppress(OSError):
        return [
            int(child) for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        ]
    return []


def send(pids, number):
    for pid in pids:
        with suppress(ProcessLookupError):
            os.kill(pid, number)


class Command:
    """`judge serve` or `judge worker`. A fault holds `lock` while it acts on it."""

    def __init__(self, arguments, environment, log):
        self._call = [sys.executable, "-m", "judge", *map(str, arguments)]
        self._environment = os.environ | environment
        self.log = log
        self.lock = threading.Lock()
        self.process = None

    def start(self):
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                self._call, env=self._environment, stdout=log, stderr=log, start_new_session=True
            )

    def _started(self, what):
        return re.findall(rf"Started {what}, pid (\d+)\.", self.log.read_text())

    def worker_names(self):
        """Of all its workers so far, the dead too."""
        return {name for name, _ in self._started(r"worker (\S+)")}

    def grader_pids(self):
        """The pids of its living grading processes, by name."""
        own = children(self.process.pid)
        return {name: int(pid) for name, pid in self._started(r"worker (\S+)") if int(pid) in own}

    def web_pids(self):
        own = children(self.process.pid)
        masters = [int(pid) for pid in self._started("the web server") if int(pid) in own]
        return masters + [pid for master in masters for pid in children(master)]

    def kill(self):
        send([self.process.pid, *self.grader_pids().values(), *self.web_pids()], signal.SIGKILL)
        self.process.wait()

    def stop(self):
        """As an operator would; returns the exit code."""
        self.process.terminate()
        return self.process.wait(60)


class Deployment(ExitStack):
    """Either RQ, PostgreSQL and separate workers, or `judge serve` alone."""

    def __init__(self, folder, embedded):
        super().__init__()
        self._folder, self.embedded = folder, embedded
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.environment = {
            "JUDGE_DATA": str(folder / "site"),
            "JUDGE_DATABASE_URL": "",
            "JUDGE_REDIS_URL": "",
            "JUDGE_PUBLIC_URL": "",
        }

    def start(self):
        if not self.embedded:
            self.postgres = self.enter_context(PostgresServer(durable=True))
            self.redis = self.enter_context(RedisServer())
            self.environment["JUDGE_DATABASE_URL"] = self.postgres.new_database()
            self.environment["JUDGE_REDIS_URL"] = self.redis.url
        jobs = ["--jobs", WORKERS] if self.embedded else []
        self.site = self._run("site", ["serve", "--port", self.port, *jobs])
        self.await_site()
        if self.embedded:
            self.graders = [self.site]
        else:
            names = [f"worker-{number}" for number in range(WORKERS)]
            self.graders = [self._run(name, ["worker"]) for name in names]
        self.commands = {self.site, *self.graders}

    def _run(self, name, arguments):
        # Each has a folder of its own, as it would on a host of its own.
        environment = self.environment | {"JUDGE_DATA": str(self._folder / name)}
        arguments = [*arguments, "--sandbox", "docker"]
        command = Command(arguments, environment, self._folder / f"{name}.log")
        command.start()
        self.callback(lambda: command.process.poll() is None and command.kill())
        return command

    def await_site(self):
        def answers():
            # As a service manager would: the site does not start while its database is down.
            if self.site.process.poll() is not None:
                self.site.start()
            with http.open(f"{self.url}/health", timeout=300):
                return True

        wait_for(answers, "the site", seconds=300, ignoring=OSError)

    def worker_names(self):
        return {name for command in self.graders for name in command.worker_names()}
