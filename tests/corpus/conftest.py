import pytest

from judge.sandbox.choose import open_sandbox


@pytest.fixture(scope="package")
def sandbox():
    """The corpus is the project's own code."""
    with open_sandbox("none") as opened:
        yield opened
