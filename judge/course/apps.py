from dataclasses import fields
from importlib import import_module
from typing import Any

from django.apps import AppConfig

from judge.course.queue.handlers import CHORES, Handler, register

# The kinds are stored in the job table, so they keep their names. Each module has a function for
# each field of Handler.
_JOBS = {
    "submission": "judge.course.submissions.results",
    "regrade": "judge.course.grades.regrades",
    "problem": "judge.course.assignments.versions",
    "practice": "judge.course.practice.runs",
    "mail": "judge.course.mail.sending",
    "copies": "judge.course.reviewing.copy_scans",
}


class CourseConfig(AppConfig):
    name = "judge.course"

    def ready(self) -> None:
        for kind, module in _JOBS.items():
            steps = (_imported_on_use(module, step.name) for step in fields(Handler))
            register(kind, Handler(*steps))
        CHORES.append(import_module("judge.course.practice.expiry").delete_expired)


def _imported_on_use(module: str, name: str) -> Any:
    """A backup or a migration needs the models, but not the whole grader."""
    return lambda *arguments: getattr(import_module(module), name)(*arguments)
