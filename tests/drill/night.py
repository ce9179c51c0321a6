"""One deadline night: the course, the burst, and the reckoning."""

import re
import statistics
import subprocess
import sys
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path

from django.db import connection
from django.utils import timezone

from judge.core.terms import Language
from judge.course.accounts import tokens
from judge.course.assignments import versions
from judge.course.models import Assignment, Course, Grading, Member, PracticeRun, Submission, User
from judge.course.queue.models import Fault, Job, Worker
from judge.course.submissions.results import full_result
from judge.grading.grader import grade
from judge.grading.samples import sample_submission
from judge.problems.loading import load_problem
from judge.sandbox.choose import open_sandbox
from tests.drill.deployment import WORKERS
from tests.drill.faults import Faults, containers_of
from tests.drill.students import Students, Work
from tests.services import wait_for

_RECOVERY_SECONDS = 60
_PROBLEM_SEED = 1
_LIGHT_MIX = {"solution.py": 4, "crash.py": 3, "names_only.py": 2, "no_trace.py": 1}
"""Samples of map-coloring, in ten submissions: right, crashing, without MRV, and watched."""


def verdicts(result):
    """All of a result that does not depend on the clock."""
    return [
        (
            [case.verdict for case in task.cases],
            {rule: finding.verdict for rule, finding in task.rules.items()},
            [part.score for part in task.parts if part.name != "speed"],
        )
        for task in result.tasks
    ]


class Night:
    def __init__(self, options, deployment, random):
        self._options, self._deployment, self._random = options, deployment, random
        self._problem_name = options.problem or str(Path(__file__).with_name("problem"))
        problem = load_problem(self._problem_name)
        solvers = _python_samples(problem if options.problem else load_problem("map-coloring"))
        self._mix = list(solvers if options.problem else Counter(_LIGHT_MIX).elements())
        with open_sandbox("docker") as sandbox:
            self._expected = {
                name: verdicts(grade(problem, solvers[name], sandbox, seed=_PROBLEM_SEED))
                for name in set(self._mix)
            }
        assignment, keys = open_course(problem, options.students)
        self._works = [self._work(number, keys, solvers) for number in range(options.submissions)]
        self._practice = [
            replace(self._work(number, keys, solvers), route="practice", after_seconds=0)
            for number in range(options.submissions, options.submissions + options.practice)
        ]
        self._students = Students(deployment.url, assignment.pk)
        self._faults = Faults(deployment, random)
        self.failures = []

    def _work(self, number, keys, solvers):
        name = self._mix[number % len(self._mix)]
        # No two are the same, so that nothing can be skipped as graded already.
        files = {
            path: f"{data.decode()}\n# {number}\n" for path, data in solvers[name].files.items()
        }
        after_seconds = self._random.uniform(0, self._options.seconds)
        return Work(number, keys[number % len(keys)], name, files, after_seconds)

    def _check(self, claim, offenders):
        offenders = list(offenders)
        print(f"{'FAILED' if offenders else 'ok    '}  {claim}", flush=True)
        for offender in offenders[:5]:
            print(f"          {offender}")
        self.failures += [claim] if offenders else []

    def run(self):
        ready = Worker.objects.alive().filter(trouble="")
        wait_for(lambda: ready.count() == WORKERS, "the workers", seconds=120)
        if self._practice:
            self._students.submit_all(self._practice, time.time())
        options, start, enough = self._options, time.time(), threading.Event()
        with ThreadPoolExecutor(3) as pool:
            try:
                looking = pool.submit(
                    self._students.keep_looking, self._works, self._random, enough
                )
                sending = pool.submit(self._students.submit_all, self._works, start)
                if options.rounds:
                    self._faults.inject(options.rounds, start, options.seconds)
                sending.result()
                connection.close()
                self._await_results()
            finally:
                enough.set()
            looking.result()
        self._check_results()
        self._check_practice()
        self._check_requests()
        self._check_recovery()
        self._check_stop()

    def _await_results(self):
        """For as long as the queue moves."""
        unfinished = Job.objects.unfinished()
        with suppress(TimeoutError):
            while left := unfinished.count():
                moved = lambda left=left: unfinished.count() < left  # noqa: E731
                wait_for(moved, "a result", _RECOVERY_SECONDS, pause_seconds=1)

    def _check_results(self):
        works = self._works
        self._check(
            f"all {len(works)} submissions got a receipt",
            (f"number {work.number}" for work in works if work.receipt is None),
        )
        stored = Submission.objects.in_bulk()
        received = [work for work in works if work.receipt in stored]
        receipts = Counter(work.receipt for work in works if work.receipt)
        self._check(
            "receipts and stored submissions match one to one",
            (
                f"submission {pk}"
                for pk in {*stored, *receipts}
                if receipts[pk] != 1 or pk not in stored
            ),
        )
        results = Counter(Grading.objects.values_list("submission", flat=True))
        self._check(
            "each has exactly one result",
            (f"submission {pk} has {results[pk]}" for pk in stored if results[pk] != 1),
        )
        self._check(
            "with the verdicts of an undisturbed run",
            (
                f"submission {work.receipt}, of {work.solver}: {verdicts(result)}"
                for work in received
                if (result := full_result(stored[work.receipt]))
                and verdicts(result) != self._expected[work.solver]
            ),
        )
        self._check(
            "and its student can fetch it",
            (
                f"submission {work.receipt}"
                for work in received
                if not (self._students.look_at(work) or {}).get("result")
            ),
        )
        logs = self._worker_logs()
        self._check(
            "the workers' logs name every submission",
            (f"submission {pk}" for pk in stored if f"submission {pk} (" not in logs),
        )

    def _check_practice(self):
        if not self._practice:
            return
        graded = set(PracticeRun.objects.filter(state="graded").values_list("id", flat=True))
        self._check(
            f"all {len(self._practice)} practice runs were graded",
            (f"number {each.number}" for each in self._practice if each.receipt not in graded),
        )
        logs, jobs = self._worker_logs(), Job.objects.values_list("subject_id", "id")
        ends = [_signs_of_life(logs, pk, "done") for _, pk in jobs.filter(kind="practice")]
        job_of = dict(jobs.filter(kind="submission"))
        ahead = {}
        for work in (work for work in self._works if work.receipt):
            started = min(_signs_of_life(logs, job_of[work.receipt]), default=float("inf"))
            ahead[work.receipt] = sum(work.received_at < at < started for e in ends for at in e)
        first = min(work.received_at for work in self._works)
        waiting = sum(max(each, default=first) > first for each in ends)
        self._check(
            f"with {waiting} of them unfinished at the first receipt, no submission waited for "
            f"more than one on each worker (the most: {max(ahead.values())})",
            (f"submission {pk}: {count}" for pk, count in ahead.items() if count > WORKERS),
        )

    def _worker_logs(self):
        return "".join(command.log.read_text() for command in self._deployment.graders)

    def _check_requests(self):
        def excused(exchange):
            return (exchange.status or 500) >= 500 and any(
                exchange.started <= ended and started <= exchange.ended
                for started, ended in self._faults.outages
            )

        exchanges = self._students.exchanges
        failed = [exchange for exchange in exchanges if exchange.status not in (200, 201)]
        self._check(
            f"of {len(exchanges)} requests, the {len(failed)} that failed met the site or the "
            "database down",
            (exchange for exchange in failed if not excused(exchange)),
        )

    def _check_recovery(self):
        if not self._options.rounds:
            self._check("no try was lost", Fault.objects.values_list("cause", flat=True))
            return
        logs = self._worker_logs()
        seconds = {
            pk: min((at - hit for at in _signs_of_life(logs, pk) if at > hit), default=0)
            for pk, hit in self._faults.last_hit.items()
        }
        lost = Fault.objects.count()
        self._check(
            f"{len(self._faults.injected)} faults ended {lost} tries early",
            [] if lost else ["no fault met a running job, so this run proves nothing"],
        )
        self._check(
            f"every job that a fault met was done or running again within {_RECOVERY_SECONDS} s "
            f"(the slowest: {max(seconds.values(), default=0):.0f} s)",
            (f"job {pk}" for pk, taken in seconds.items() if taken > _RECOVERY_SECONDS),
        )

    def _check_stop(self):
        commands = list(self._deployment.commands)
        with ThreadPoolExecutor(len(commands)) as pool:
            codes = list(pool.map(lambda command: command.stop(), commands))
        self._check("everything stops cleanly", (f"exit code {code}" for code in codes if code))
        names = self._deployment.worker_names()
        with suppress(TimeoutError):
            wait_for(lambda: not containers_of(names), "the containers to go", seconds=20)
        self._check("no container is left", containers_of(names))

    def measure(self, folder):
        """The time to a receipt, and the throughput beside that of `judge grade`."""
        posts = [each for each in self._students.exchanges if each.method == "POST"]
        times_ms = [1000 * (post.ended - post.started) for post in posts]
        last = max(Job.objects.values_list("finished_at", flat=True)).timestamp()
        site_seconds = last - min(post.started for post in posts)
        count, p95_ms = len(self._works), statistics.quantiles(times_ms, n=20)[-1]
        print(
            f"receipt: median {statistics.median(times_ms):.0f} ms, p95 {p95_ms:.0f} ms, "
            f"slowest {max(times_ms):.0f} ms"
        )
        print(f"site:        {60 * count / site_seconds:.0f} a minute ({site_seconds:.0f} s)")
        sys.stdout.flush()

        for work in self._works:
            for path, text in work.files.items():
                file = folder / "class" / f"student-{work.number}" / path
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_text(text)
        command = [sys.executable, "-m", "judge", "grade", self._problem_name, folder / "class"]
        command += ["--out", folder / "graded", "--jobs", WORKERS, "--sandbox", "docker"]
        started = time.time()
        subprocess.run(
            [*map(str, command), "--seed", str(_PROBLEM_SEED)], check=True, capture_output=True
        )
        grade_seconds = time.time() - started
        print(f"judge grade: {60 * count / grade_seconds:.0f} a minute ({grade_seconds:.0f} s)")
        print(f"throughput over that of judge grade: {grade_seconds / site_seconds:.2f}")
        if grade_seconds < self._options.seconds:
            print("The arrivals held the site back: lower --seconds for a fair ratio.")


def _python_samples(problem):
    samples = {Path(each.path).name: sample_submission(problem, each) for each in problem.samples}
    return {name: each for name, each in samples.items() if each.language is Language.PYTHON}


def _signs_of_life(logs, job_id, words="started|done"):
    lines = re.findall(rf"^(\S+ \S+) .*\(job {job_id}\): (?:{words})$", logs, re.MULTILINE)
    return [datetime.fromisoformat(f"{moment}Z").timestamp() for moment in lines]


def open_course(problem, students):
    """The assignment, and a token for each student."""
    course = Course.objects.create(name="Drill", time_zone="UTC")
    now = timezone.now()
    assignment = Assignment.objects.create(
        course=course,
        title=problem.title,
        seed=_PROBLEM_SEED,
        published=True,
        opens_at=now,
        due_at=now + timedelta(days=1),
        closes_at=now + timedelta(days=1),
    )
    versions.post(assignment, problem)
    keys = []
    for number in range(1, students + 1):
        user = User.objects.create(username=f"student{number}", name=f"Student {number}")
        Member.objects.create(course=course, user=user, name=user.name)
        keys.append(tokens.issue(user))
    return assignment, keys
