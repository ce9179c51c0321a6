"""Starting Django, in the site, a worker or a command."""

import os
import secrets
import tempfile
from pathlib import Path

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

from judge.core.garbage import collect_seldom


def setup(*, secret: bool = False) -> None:
    """Load the site's models. With `secret`, as for serving pages, make a key if there is none."""
    collect_seldom()
    os.environ["DJANGO_SETTINGS_MODULE"] = "judge.course.settings"
    database = settings.DATABASES["default"]
    if "sqlite" in database["ENGINE"]:
        Path(database["NAME"]).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    if secret:
        try:
            settings.SECRET_KEY  # noqa: B018
        except ImproperlyConfigured:
            settings.SECRET_KEY = _shared_secret(settings.JUDGE_SECRET_FILE)
    django.setup()


def _shared_secret(path: Path) -> str:
    """Of several processes that start at once, all end with the key of the first."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        draft = Path(scratch, "secret")
        draft.touch(mode=0o600)
        draft.write_text(secrets.token_urlsafe(48), "ascii")
        try:
            path.hardlink_to(draft)
        except FileExistsError:
            return path.read_text("ascii").strip()
        return draft.read_text("ascii")
