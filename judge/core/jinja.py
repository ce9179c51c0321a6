"""Makes a Jinja2 environment speak the reader's language."""

from jinja2 import Environment

from judge.core.locales import PageText, current_locale
from judge.core.messages import Message, translated


def add_translation(environment: Environment) -> Environment:
    """`{% trans %}` and `_()` for fixed text, `Message` for a wording, and `locale()`."""
    environment.add_extension("jinja2.ext.i18n")
    environment.policies["ext.i18n.trimmed"] = True
    environment.install_gettext_translations(PageText(), newstyle=True)  # type: ignore[attr-defined]
    environment.globals.update(Message=Message, locale=current_locale)
    finalize = environment.finalize or (lambda value: value)
    environment.finalize = lambda value: finalize(translated(value))
    return environment
