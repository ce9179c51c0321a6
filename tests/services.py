"""A private Redis and a private PostgreSQL, each on a free loopback port.

Import the fixtures `redis_server` and `postgres_server` into a conftest.py, or use the classes as
context managers. Both can be killed and started again, as a fault would have it.
"""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
import uuid
from pathlib import Path

import psycopg
import pytest
import redis

from tests.support import unavailable


class Missing(Exception):
    """The server's program is not installed."""


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for(condition, what, seconds=60, ignoring=(), pause_seconds=0.05):
    """Poll until `condition()` is true, and return its value."""
    deadline = time.monotonic() + seconds
    last_error = None
    while time.monotonic() < deadline:
        try:
            if value := condition():
                return value
        except ignoring as error:
            last_error = error
        time.sleep(pause_seconds)
    raise TimeoutError(f"Waited {seconds} s for {what}.") from last_error


class _Server:
    def __enter__(self):
        # Not under pytest's folder, which the `postgres` user may not enter.
        self.folder = Path(tempfile.mkdtemp(prefix="judge-service-"))
        self.port = free_port()
        self.process = None
        try:
            self._prepare()
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.kill()
        shutil.rmtree(self.folder)

    def _prepare(self):
        pass

    def _launch(self, command, **options):
        with (self.folder / "log").open("ab") as log:
            self.process = subprocess.Popen(
                list(map(str, command)), stdout=log, stderr=log, cwd=self.folder, **options
            )

    def kill(self):
        """Stop without saving anything."""
        if self.process is not None:
            self.process.send_signal(self._fatal_signal)
            self.process.wait()


class RedisServer(_Server):
    _fatal_signal = signal.SIGKILL

    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"

    def start(self):
        if not shutil.which("redis-server"):
            raise Missing("redis-server is not installed")
        self._launch(["redis-server", "--bind", "127.0.0.1", "--port", self.port, "--save", ""])
        with redis.Redis.from_url(self.url) as client:
            wait_for(client.ping, "Redis", ignoring=redis.ConnectionError)

    def flush(self):
        with redis.Redis.from_url(self.url) as client:
            client.flushall()


class PostgresServer(_Server):
    """`durable` keeps fsync on, for measurements."""

    # Its "immediate" shutdown: recovery follows as after a crash, but no child is left behind.
    _fatal_signal = signal.SIGQUIT

    def __init__(self, durable=False):
        self._durable = durable

    @property
    def url(self):
        return self._url("postgres")

    def _url(self, database):
        return f"postgres://judge@127.0.0.1:{self.port}/{database}"

    def _prepare(self):
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
        initdb = debian[-1] if debian else shutil.which("initdb")
        if initdb is None:
            raise Missing("PostgreSQL's initdb is not installed")
        self._programs = Path(initdb).resolve().parent
        self._account = {}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root
            shutil.chown(self.folder, "nobody")
            self._account = {"user": "nobody", "extra_groups": []}
        options = ["--username=judge", "--auth=trust", "--encoding=UTF8", "--no-locale"]
        subprocess.run(
            [initdb, *options, "--no-sync", "data"],
            cwd=self.folder,
            check=True,
            capture_output=True,
            **self._account,
        )

    def start(self):
        command = [self._programs / "postgres", "-D", "data", "-h", "127.0.0.1", "-p", self.port]
        command += ["-k", ""] if self._durable else ["-k", "", "-F"]
        self._launch(command, **self._account)
        wait_for(lambda: self.query("SELECT 1"), "PostgreSQL", ignoring=psycopg.OperationalError)

    def query(self, statement):
        with psycopg.connect(self.url, autocommit=True) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else None

    def new_database(self):
        """The URL of a new, empty database."""
        name = f"judge_{uuid.uuid4().hex}"
        self.query(f"CREATE DATABASE {name}")
        return self._url(name)

    def drop_connections(self):
        self.query(
            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity"
            " WHERE backend_type = 'client backend' AND pid <> pg_backend_pid()"
        )


def _serve(server):
    try:
        with server:
            yield server
    except Missing as missing:
        unavailable(str(missing))


@pytest.fixture
def redis_server():
    yield from _serve(RedisServer())


@pytest.fixture(scope="session")
def postgres_server():
    yield from _serve(PostgresServer())
