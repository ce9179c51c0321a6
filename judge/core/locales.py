"""The reader's language, and the gettext catalogues that translate into it.

English is the source. Each other language is a folder of `translations/`, with one catalogue for
each file of `wording/`, and in `pages/` those for the fixed text of templates.
"""

import gettext
import io
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path

ENGLISH = "en"
TRANSLATIONS = Path(__file__).with_name("translations")
PAGES = "pages"

_default = ENGLISH
_chosen: ContextVar[str | None] = ContextVar("locale", default=None)


def locales() -> tuple[str, ...]:
    return (ENGLISH, *sorted(path.name for path in TRANSLATIONS.iterdir() if path.is_dir()))


def current_locale() -> str:
    return _chosen.get() or _default


def set_default_locale(locale: str) -> None:
    """For a whole command, in all its threads."""
    global _default
    _default = locale


@contextmanager
def using_locale(locale: str) -> Iterator[None]:
    """For one reader, in this thread only."""
    token = _chosen.set(locale)
    try:
        yield
    finally:
        _chosen.reset(token)


@cache
def catalogue(locale: str, name: str) -> gettext.NullTranslations:
    """That of one area, or of all `PAGES`. What it lacks stays in English."""
    chain = gettext.NullTranslations()
    folder = TRANSLATIONS / locale
    for path in sorted(folder.glob(f"{PAGES}/*.po" if name == PAGES else f"{name}.po")):
        chain.add_fallback(_compiled(path))
    return chain


def _compiled(path: Path) -> gettext.GNUTranslations:
    # Compiled here, so that a corrected translation needs no build step.
    from babel.messages.mofile import write_mo
    from babel.messages.pofile import read_po

    compiled = io.BytesIO()
    with path.open("rb") as file:
        write_mo(compiled, read_po(file))
    compiled.seek(0)
    return gettext.GNUTranslations(compiled)


class PageText:
    """What Jinja2's `{% trans %}` and `_()` look up, in the language of the moment."""

    def gettext(self, text: str) -> str:
        return catalogue(current_locale(), PAGES).gettext(text)

    def ngettext(self, one: str, other: str, count: int) -> str:
        return catalogue(current_locale(), PAGES).ngettext(one, other, count)

    def pgettext(self, context: str, text: str) -> str:
        return catalogue(current_locale(), PAGES).pgettext(context, text)
