from unittest import mock

import pytest

from judge.course.queue.handlers import HANDLERS, Handler
from tests.services import postgres_server, redis_server  # noqa: F401


@pytest.fixture
def handler(monkeypatch):
    """The kind "test", whose functions record their calls."""
    handler = Handler(mock.Mock(), mock.Mock(), mock.Mock(), mock.Mock())
    monkeypatch.setitem(HANDLERS, "test", handler)
    return handler
