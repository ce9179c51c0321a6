from tests.grading.conftest import graded, sandbox  # noqa: F401
