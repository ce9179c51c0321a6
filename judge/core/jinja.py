"""Makes a Jinja2 environment speak the reader's language."""

from collections.abc import Callable
from typing import Any

from jinja2 import Environment, pass_context
from jinja2.runtime import Context

from judge.core.locales import PageText, current_locale
from judge.core.messages import Message, translated


def add_translation(environment: Environment) -> Environment:
    """`{% trans %}` and `_()` for fixed text, `Message` for a wording, and `locale()`."""
    environment.add_extension("jinja2.ext.i18n")
    environment.policies["ext.i18n.trimmed"] = True
    environment.install_gettext_translations(PageText(), newstyle=True)  # type: ignore[attr-defined]
    environment.globals.update(Message=Message, locale=current_locale)
    earlier = environment.finalize or (lambda value: value)
    environment.finalize = finalize = lambda value: earlier(translated(value))
    for name in ("gettext", "ngettext", "pgettext"):
        environment.globals[name] = _finalizing(environment.globals[name], finalize)
    return environment


def _finalizing(gettext: Any, finalize: Callable[[Any], Any]) -> Any:
    """Jinja2 finalizes what a template prints, but not the values inside a translation."""

    @pass_context
    def call(context: Context, /, *texts: Any, **values: Any) -> Any:
        return gettext(context, *texts, **{name: finalize(each) for name, each in values.items()})

    return call
