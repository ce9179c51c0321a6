from importlib import import_module
from typing import Any

from django.apps import AppConfig

from judge.course.queue.handlers import Handler, register

# Stored in the job table, so a kind keeps its name.
_JOBS = {
    "submission": "judge.course.submissions.results",
    "regrade": "judge.course.grades.regrades",
    "problem": "judge.course.assignments.versions",
    "copies": "judge.course.reviewing.copy_scans",
}


class CourseConfig(AppConfig):
    name = "judge.course"

    def ready(self) -> None:
        for kind, module in _JOBS.items():
            steps = (
                _imported_on_use(module, step) for step in ("run", "store", "give_up", "reopen")
            )
            register(kind, Handler(*steps))


def _imported_on_use(module: str, name: str) -> Any:
    """A backup or a migration needs the models, but not the whole grader."""
    return lambda *arguments: getattr(import_module(module), name)(*arguments)
