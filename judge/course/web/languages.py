"""The language of a page: what the person chose, or else what their browser asks for."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.http import HttpRequest
from django.utils import translation
from django.utils.functional import lazy

from judge.core.locales import PageText, current_locale, locales, using_locale

_ = lazy(PageText().gettext, str)
"""For the labels of forms and choices, which are made once and read in many languages."""


def locale_of(request: HttpRequest) -> str:
    """From the cookie, or else from the browser's list."""
    return translation.get_language_from_request(request).partition("-")[0]


@contextmanager
def speaking(locale: str) -> Iterator[None]:
    """Our words and Django's own, such as "This field is required". Empty changes nothing."""
    locale = locale if locale in locales() else current_locale()
    with using_locale(locale), translation.override(django_code(locale)):
        yield


def django_code(locale: str) -> str:
    return translation.get_supported_language_variant(locale)


def language_names() -> dict[str, str]:
    """Each in its own language."""
    return {
        code.partition("-")[0]: translation.get_language_info(code)["name_local"]
        for code, _name in settings.LANGUAGES
    }
