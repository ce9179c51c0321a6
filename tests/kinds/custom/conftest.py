import pytest

from judge.sandbox.choose import open_sandbox


@pytest.fixture(scope="package")
def sandbox():
    """These models and solvers are ours; isolation has tests of its own."""
    with open_sandbox("none") as opened:
        yield opened
