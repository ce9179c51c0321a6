"""Every page in the pseudo-locale. The routes are those of test_access, so new ones are covered."""

import re

from django.apps import apps
from django.db import models

from judge.problems.loading import bundled_problems
from tests.course.web.test_access import scene, walk  # noqa: F401
from tests.course.world import HIDDEN_REGION, PROBLEM
from tests.pseudo_locale import page_text, pseudo_locale, stray_words

NAMES = """judge English Python Java MRV LCV CSV PDF API SHA UTC KeyError Canvas Moodle
    UTF GBK Big5 EUC Shift JIS Windows"""
"""The same in every language."""
TYPED = {"name", "username", "title", "section", "text", "reason", "notes", "time_zone", "origins"}
"""The fields that hold what people typed."""
IDENTIFIERS = re.compile(r'<select name="time_zone".*?</select>|\b[0-9a-f]{12,}\b', re.DOTALL)
"""The names of time zones, and checksums."""


def users_own_text():
    yield from re.findall(r"(?:title|name): ([\w ]+)", PROBLEM["problem.yaml"].decode())
    yield from (HIDDEN_REGION, "solve", "NSW", *bundled_problems())
    for model in apps.get_app_config("course").get_models():
        for field in model._meta.fields:
            if field.name in TYPED and isinstance(field, models.CharField | models.TextField):
                yield from filter(None, model.objects.values_list(field.name, flat=True))


def test_no_page_has_english_that_cannot_be_translated(scene):  # noqa: F811
    people, ids = scene
    own = " ".join([NAMES, *users_own_text()])
    stray, read = {}, set()
    with pseudo_locale() as locale:
        for who in ("instructor", "owner", "admin", "stranger"):
            for name, _, response, _ in walk(people[who], ids, HTTP_ACCEPT_LANGUAGE=locale):
                if response.get("Content-Type", "").startswith("text/html") and response.content:
                    read.add(name)
                    if words := stray_words(page_text(IDENTIFIERS.sub("", response.text)), own):
                        stray.setdefault(name, set()).update(words)
    assert {"assignment", "submission", "insights", "sign-in"} <= read
    assert not stray, "\n".join(f"{name}: {' '.join(sorted(w))}" for name, w in stray.items())
