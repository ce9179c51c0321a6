"""The things that die. Each fault ends with whatever it killed running again."""

import signal
import sqlite3
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from django.db import Error as DatabaseFailure
from django.db import connection
from docker.errors import APIError

from judge.course.queue.models import Job, State
from judge.sandbox.backends import engine
from tests.drill.deployment import send
from tests.services import wait_for

_SLACK_SECONDS = 1


def containers_of(worker_names):
    with closing(engine.connect()) as api:
        listed = api.containers(all=True, filters={"label": engine.OWNER_LABEL})
    return [each["Id"] for each in listed if each["Labels"][engine.OWNER_LABEL] in worker_names]


def running_jobs():
    """Their ids by worker; none while the database is down."""
    try:
        return dict(Job.objects.filter(state=State.RUNNING).values_list("worker", "pk"))
    except DatabaseFailure:
        connection.close()
        return {}


class Faults:
    def __init__(self, deployment, random):
        self._deployment, self._random = deployment, random
        self._redis_lock, self._database_lock = threading.Lock(), threading.Lock()
        self._struck_a_job = False
        self.injected = []
        self.outages = []
        """When the site or the database was itself down."""
        self.last_hit = {}
        """When a fault last met each job while it ran."""

    def inject(self, rounds, start, seconds):
        """Every kind, `rounds` times, at random moments. They overlap."""
        kinds = [self.kill_grader, self.kill_sandbox, self.kill_site, self.kill_web_server]
        if self._deployment.embedded:
            kinds += [self.lock_database]
        else:
            kinds += [self.kill_worker, self.flush_redis, self.kill_redis]
            kinds += [self.drop_connections, self.kill_database]
        plan = kinds * rounds
        # Once, as it takes a whole lease. Under SQLite it could freeze the one write lock too.
        plan += [] if self._deployment.embedded else [self.freeze_grader]
        moments = [start + self._random.uniform(0.05, 0.9) * seconds for _ in plan]

        def strike(fault, moment):
            time.sleep(max(0, moment - time.time()))
            print(f"  {time.time() - start:5.1f} s  {fault.__name__.replace('_', ' ')}", flush=True)
            fault()
            self.injected.append(fault.__name__)
            connection.close()

        with ThreadPoolExecutor(len(plan)) as pool:
            list(pool.map(strike, plan, moments))

    def kill_grader(self):
        with self._busy_grader() as (_, _, pid):
            send([pid], signal.SIGKILL)

    def kill_worker(self):
        with self._busy_grader() as (command, _, _):
            command.kill()
            self._pause(1, 3)
            command.start()

    def freeze_grader(self):
        """Until it has lost its job, so that it comes back with a late result."""
        with self._busy_grader() as (_, name, pid):
            send([pid], signal.SIGSTOP)
            try:
                held = Job.objects.filter(state=State.RUNNING, worker=name)

                def lost():
                    connection.close()
                    return not held.exists()

                wait_for(lost, "a frozen worker to lose its job", 120, DatabaseFailure, 0.5)
            finally:
                send([pid], signal.SIGCONT)

    def kill_sandbox(self):
        """The one in use, the spares and the reference's alike, and then their replacements."""
        with self._busy_grader(ends_try=False) as (_, name, _), closing(engine.connect()) as api:
            deadline = time.time() + self._random.uniform(1, 4)
            while time.time() < deadline:
                for container in containers_of({name}):
                    with suppress(APIError):  # it has just ended, or not yet started
                        api.kill(container)
                time.sleep(0.05)

    def kill_site(self):
        site = self._deployment.site
        with site.lock, self._outage():
            site.kill()
            self._pause(1, 2)
            self._deployment.await_site()

    def kill_web_server(self):
        site = self._deployment.site
        with site.lock, self._outage():
            send(site.web_pids(), signal.SIGKILL)
            self._deployment.await_site()

    def flush_redis(self):
        with self._redis_lock:
            self._deployment.redis.flush()

    def kill_redis(self):
        with self._redis_lock:
            self._deployment.redis.kill()
            self._pause(4, 8)
            self._deployment.redis.start()

    def drop_connections(self):
        with self._database_lock, self._outage():
            self._deployment.postgres.drop_connections()

    def kill_database(self):
        with self._database_lock, self._outage():
            self._deployment.postgres.kill()
            self._pause(1, 4)
            self._deployment.postgres.start()

    def lock_database(self):
        """Not an outage: requests must wait for it."""
        file = Path(self._deployment.environment["JUDGE_DATA"], "judge.sqlite3")
        with self._database_lock, closing(sqlite3.connect(file, timeout=60)) as hog:
            hog.execute("BEGIN IMMEDIATE")
            self._pause(2, 4)

    @contextmanager
    def _busy_grader(self, ends_try=True):
        """The command, name and pid of a grading process: one with a job, if one gets any."""
        started = time.time()

        def choose():
            # An early outage of the site must not leave every fault to strike an idle worker.
            patience = started + (5 if self._struck_a_job else 60)
            jobs = running_jobs()
            graders = self._deployment.graders
            for command in self._random.sample(graders, len(graders)):
                if command.lock.acquire(blocking=False):
                    pids = command.grader_pids()
                    busy = [name for name in pids if name in jobs]
                    if names := busy or (list(pids) if time.time() > patience else []):
                        name = self._random.choice(names)
                        if busy:
                            self.last_hit[jobs[name]] = time.time()
                            self._struck_a_job |= ends_try
                        return command, name, pids[name]
                    command.lock.release()
            return None

        command, name, pid = wait_for(choose, "a worker to strike", seconds=180)
        try:
            yield command, name, pid
        finally:
            command.lock.release()

    @contextmanager
    def _outage(self):
        started, jobs = time.time(), running_jobs()
        yield
        self.outages.append((started, time.time() + _SLACK_SECONDS))
        self.last_hit.update(dict.fromkeys(jobs.values(), started))

    def _pause(self, least_seconds, most_seconds):
        time.sleep(self._random.uniform(least_seconds, most_seconds))
