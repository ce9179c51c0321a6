"""What a pytest task may set in problem.yaml."""

from collections.abc import Iterator, Sequence

from judge.core.messages import Message
from judge.problems.model import STARTER, SUPPORT, Task
from judge.problems.pytest_file import PytestFile
from judge.problems.schema import TaskFile
from judge.sandbox.packages.requirements import names

_PYTEST = "pytest>=7"


def pytest_flaws(
    file: TaskFile, tests: PytestFile | None
) -> Iterator[tuple[str, Message, Message]]:
    """The key, what is wrong with it, and the remedy."""
    for key in ("entry", "cases", "goal", "step", "requires", "speed"):
        if key in file.model_fields_set and getattr(file, key):
            yield key, Message("pytest.idle_key", key=key), Message("problem.remove_it")
    for folder in (STARTER, f"{SUPPORT}/"):
        if tests and tests.path.startswith(folder) and any(case.hidden for case in tests.cases):
            message = Message("pytest.in_handout", folder=folder, name=tests.path)
            yield "tests", message, Message("pytest.in_handout_remedy")


def with_pytest(packages: tuple[str, ...], tasks: Sequence[Task]) -> tuple[str, ...]:
    """Unless the author has chosen a version."""
    is_needed = any(task.tests for task in tasks) and "pytest" not in names(packages)
    return (*packages, _PYTEST) if is_needed else packages
