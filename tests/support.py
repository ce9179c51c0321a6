"""Helpers for tests of every room."""

import os
import subprocess
import sys

import pytest


def unavailable(reason):
    """A missing service fails in CI, and skips elsewhere."""
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


def judge(*arguments, **options):
    """Run the command as a user would."""
    command = [sys.executable, "-m", "judge", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=600, **options)
