"""The site's settings for tests: nothing under JUDGE_DATA, and a database of this process."""

import os
import tempfile
from copy import deepcopy
from pathlib import Path

from judge.course.settings import *  # noqa: F403
from judge.course.settings import DATABASES

SECRET_KEY = "for tests only"
JUDGE_REDIS_URL = ""
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# pytest captures the log by itself.
LOGGING_CONFIG = None

DATABASES = deepcopy(DATABASES)
_database, _name = DATABASES["default"], f"judge_test_{os.getpid()}"
_database["CONN_MAX_AGE"] = 0
if "sqlite" in _database["ENGINE"]:
    # A file, since threads and other processes cannot share a database in memory.
    _name = _database["NAME"] = str(Path(tempfile.gettempdir(), f"{_name}.sqlite3"))
_database["TEST"] = {"NAME": _name}
