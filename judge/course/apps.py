from dataclasses import fields
from importlib import import_module
from typing import Any

from django.apps import AppConfig

from judge.course.queue.handlers import CHORES, PLANNERS, SERVICES, Handler, register

# The kinds are stored in the job table, so they keep their names. Each module has a function for
# each field of Handler.
_JOBS = {
    "submission": "judge.course.submissions.results",
    "regrade": "judge.course.grades.regrades",
    "problem": "judge.course.assignments.versions",
    "practice": "judge.course.practice.runs",
    "copies": "judge.course.reviewing.copy_scans",
}
_SERVICES = {
    "mail": "judge.course.mail.sending",
    "roster": "judge.course.lti.rosters",
    "scores": "judge.course.lti.scores",
}


class CourseConfig(AppConfig):
    name = "judge.course"

    def ready(self) -> None:
        for kind, module in _JOBS.items():
            steps = (_imported_on_use(module, step.name) for step in fields(Handler))
            register(kind, Handler(*steps))
        SERVICES.update({kind: _imported_on_use(name, "run") for kind, name in _SERVICES.items()})
        PLANNERS.append(_imported_on_use("judge.course.lti.changes", "queue_what_is_due"))
        CHORES.append(import_module("judge.course.practice.expiry").delete_expired)
        CHORES.append(import_module("judge.course.lti.changes").delete_expired_launches)


def _imported_on_use(module: str, name: str) -> Any:
    """A backup or a migration needs the models, but not the whole grader."""
    return lambda *arguments: getattr(import_module(module), name)(*arguments)
