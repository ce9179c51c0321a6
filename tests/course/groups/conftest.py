import pytest


@pytest.fixture
def world(world):
    """Pairs are allowed, and there is a third student."""
    world.set(group_size=2)
    world.third = world.enrol("student3", student_id="1003")
    return world
