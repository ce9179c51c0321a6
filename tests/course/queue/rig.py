"""A real worker with short pauses, whose jobs do what their labels say.

    python -m tests.course.queue.rig NAME FOLDER DATABASE_SETTINGS_AS_JSON

The sandbox is out of order while FOLDER/outage exists, and the disk is full while FOLDER/full
does. Each stored outcome is appended to the job's `link`, so that a second one would show.
"""

import json
import sys
import time
from pathlib import Path

from django.conf import settings
from django.db import OperationalError
from django.db.models import TextField, Value
from django.db.models.functions import Concat

from judge.core.errors import JudgeError
from judge.course.startup import setup


def main(name, folder, database):
    settings.DATABASES["default"] = json.loads(database)
    setup()
    from judge.course import disks
    from judge.course.queue import handlers, leases, reconciler, worker
    from judge.course.queue.models import Job

    folder = Path(folder)
    open_sandbox = worker.open_sandbox

    def require_sandbox():
        if (folder / "outage").exists():
            raise JudgeError("The engine is away.")

    def open_unless_out(*arguments, **options):
        require_sandbox()
        return open_sandbox(*arguments, **options)

    def run(subject_id, _sandbox):
        label = Job.objects.get(subject_id=subject_id).label
        if label == "crash":
            raise KeyError("a bug")
        if label == "hang":
            time.sleep(60)
        (folder / f"running-{name}").touch()
        while label == "hold" and not (folder / f"release-{name}").exists():
            require_sandbox()
            time.sleep(0.02)
        return f"{name};"

    def store(subject_id, outcome):
        link = Concat("link", Value(outcome), output_field=TextField())
        Job.objects.filter(subject_id=subject_id).update(link=link)

    def budget_seconds(subject_id):
        # Takes the queue's spare time away, so that the limit is `subject_id` tenths of a second.
        hangs = Job.objects.get(subject_id=subject_id).label == "hang"
        return subject_id / 10 - worker._SPARE_SECONDS if hangs else 0

    handlers.register("test", handlers.Handler(run, store, store, budget_seconds=budget_seconds))
    disks._shortage = lambda _: disks.Shortage.FULL if (folder / "full").exists() else None
    hand_back = leases.hand_back

    def hand_back_unless_full(*arguments):
        if (folder / "full").exists():
            raise OperationalError("database or disk is full")
        hand_back(*arguments)

    leases.hand_back = hand_back_unless_full
    worker.open_sandbox = open_unless_out
    worker._BEAT_SECONDS = 0.2
    worker.STOP_GRACE_SECONDS = 2
    reconciler._GRACE_SECONDS = 0
    leases.RETRY_DELAYS_SECONDS = (0,) * len(leases.RETRY_DELAYS_SECONDS)
    leases.SERVICE_DELAYS_SECONDS = (0.2,) * 1000
    worker.Grader(name, "none").work()


if __name__ == "__main__":
    main(*sys.argv[1:])
