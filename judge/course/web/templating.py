"""The Jinja2 environment of the site's pages."""

from functools import lru_cache
from typing import Any

from django.conf import settings
from django.contrib.messages import get_messages
from django.http import HttpRequest
from django.template.defaultfilters import filesizeformat
from django.templatetags.static import static
from django.urls import reverse
from django.utils import timezone
from jinja2 import Environment, StrictUndefined
from markupsafe import Markup

from judge.core.jinja import add_translation
from judge.core.message_json import restored
from judge.course.grades.gradebook import out_of
from judge.course.marking.marks import signed
from judge.course.web.access import is_any_staff
from judge.course.web.languages import language_names
from judge.course.web.times import when
from judge.handout.markdown import parser
from judge.kinds import KINDS
from judge.reports import html
from judge.reports.environment import environment as report_environment
from judge.sandbox.inside.cells import notebook_of


def environment(**options: Any) -> Environment:
    shared = report_environment()
    options["undefined"] = StrictUndefined
    env = Environment(**options, finalize=shared.finalize, trim_blocks=True, lstrip_blocks=True)
    env.filters.update(shared.filters, when=when, markdown=_markdown, restored=restored)
    # Django's is translated, and Jinja2's is not.
    env.filters["filesizeformat"] = filesizeformat
    env.filters["signed"] = signed
    env.filters["whole_file"] = lambda name: notebook_of(name) or name
    env.globals.update(
        url=_url,
        languages=language_names(),
        query=_query,
        static=static,
        now=timezone.now,
        out_of=out_of,
        get_messages=get_messages,
        is_any_staff=is_any_staff,
        site_has=_site_has,
        report_styles=html.styles(KINDS.values()),
        report_scripts=html.scripts(KINDS.values()),
    )
    return add_translation(env)


def _site_has(option: str) -> bool:
    names = {"passwords": "JUDGE_PASSWORDS", "provider": "JUDGE_OIDC_ISSUER", "mail": "EMAIL_HOST"}
    return bool(getattr(settings, names[option]))


def _url(name: str, *arguments: object) -> str:
    return reverse(name, args=arguments)


def _query(request: HttpRequest, **changes: object) -> str:
    """The request's query string with some values set, or removed by None."""
    values = request.GET.copy()
    for name, value in changes.items():
        values.pop(name, None)
        if value is not None:
            values[name] = str(value)
    return f"?{values.urlencode()}" if values else ""


@lru_cache(maxsize=64)
def _markdown(text: str) -> Markup:
    return Markup(parser().disable("image").render(text))
