import pytest

from tests.course.lti.campus import Campus
from tests.course.lti.platform import Platform


@pytest.fixture
def platform():
    running = Platform()
    yield running
    running.stop()


@pytest.fixture
def campus(platform, db):
    return Campus(platform)
