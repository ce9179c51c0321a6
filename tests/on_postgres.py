"""Runs a command with JUDGE_DATABASE_URL set to a private PostgreSQL.

python -m tests.on_postgres ./run test tests/course
"""

import os
import subprocess
import sys

from tests.services import PostgresServer

if __name__ == "__main__":
    with PostgresServer() as server:
        sys.exit(subprocess.call(sys.argv[1:], env=os.environ | {"JUDGE_DATABASE_URL": server.url}))
