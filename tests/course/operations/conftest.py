import os

import pytest

from tests.services import postgres_server, redis_server  # noqa: F401


@pytest.fixture
def new_site(tmp_path_factory, request):
    """Makes the environment of a site that does not exist yet."""

    def new_site(database="sqlite"):
        url = ""
        if database == "postgres":
            url = request.getfixturevalue("postgres_server").new_database()
        return os.environ | {
            "DJANGO_SETTINGS_MODULE": "judge.course.settings",
            "JUDGE_DATA": str(tmp_path_factory.mktemp("site") / "data"),
            "JUDGE_DATABASE_URL": url,
            "JUDGE_REDIS_URL": "",
        }

    return new_site
