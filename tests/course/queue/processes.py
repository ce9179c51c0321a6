"""Starts the workers of `rig`, on the database of the test."""

import json
import os
import subprocess
import sys

import pytest
from django.db import connection


@pytest.fixture
def start(tmp_path):
    started = []

    def start(name, redis_url=""):
        database = json.dumps(connection.settings_dict, default=str)
        command = [sys.executable, "-m", "tests.course.queue.rig", name, tmp_path, database]
        environment = {
            "JUDGE_REDIS_URL": redis_url,
            "DJANGO_SETTINGS_MODULE": "judge.course.settings",
        }
        started.append(subprocess.Popen(command, env=os.environ | environment))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()
