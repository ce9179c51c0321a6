from unittest import mock

import pytest

from judge.core.locales import ENGLISH, TRANSLATIONS, locales
from tools import translations

LOCALES = [locale for locale in locales() if locale != ENGLISH]
REMEDY = "Run `python -m tools.translations`, and fill in what it lists."


@pytest.fixture(scope="module", autouse=True)
def sources_read_once():
    with mock.patch.object(translations, "sources", return_value=translations.sources()):
        yield


@pytest.mark.parametrize("locale", LOCALES)
def test_every_text_is_translated_with_its_own_placeholders(locale):
    assert list(translations.faults(locale)) == [], REMEDY


@pytest.mark.parametrize("locale", LOCALES)
def test_the_catalogues_are_up_to_date(locale):
    wanted = dict(translations.catalogues(locale, translations.read_translations(locale)))
    found = {
        path: path.read_bytes().replace(b"\r\n", b"\n")
        for path in (TRANSLATIONS / locale).rglob("*.po")
    }
    stale = [path.name for path in wanted | found if wanted.get(path) != found.get(path)]
    assert stale == [], REMEDY


@pytest.mark.parametrize(
    ("area", "key", "text", "fault"),
    [
        ("run", ("was_at", "At {line}."), None, "no translation"),
        ("run", ("was_at", "At {line}."), "第 {行} 行", "other placeholders"),
        ("pages", (None, "%(share)s done"), "已完成 %(share)s%", "other placeholders"),
    ],
)
def test_a_faulty_translation_is_found(monkeypatch, area, key, text, fault):
    known = {(area, key): (text,)} if text else {}
    monkeypatch.setattr(translations, "sources", lambda: {area: [key]})
    monkeypatch.setattr(translations, "read_translations", lambda locale: known)
    assert list(translations.faults("zh")) == [(area, key, fault)]
