"""Opens each back end for a test, and fails the test if it leaves a container behind."""

import os
import secrets
from contextlib import ExitStack, closing, contextmanager

import pytest

from judge.core.errors import JudgeError
from judge.sandbox.backends import engine
from judge.sandbox.backends.portable import PortableSandbox
from judge.sandbox.choose import open_sandbox, open_unprivileged
from tests.support import unavailable


def containers(owner):
    with closing(engine.connect()) as api:
        return api.containers(all=True, filters={"label": f"{engine.OWNER_LABEL}={owner}"})


def new_owner():
    return f"test-{secrets.token_hex(6)}"


@contextmanager
def opened(name, owner=None):
    owner = owner or new_owner()
    if name == "unprivileged" and os.geteuid():
        pytest.skip("Only root can change user.")
    with ExitStack() as stack:
        try:
            if name == "portable":
                sandbox = stack.enter_context(closing(PortableSandbox()))
            elif name == "unprivileged":
                sandbox = stack.enter_context(open_unprivileged())
            else:
                sandbox = stack.enter_context(open_sandbox(name, owner))
        except JudgeError as error:
            unavailable(str(error))
        yield sandbox
    if name == "docker":
        assert containers(owner) == []
