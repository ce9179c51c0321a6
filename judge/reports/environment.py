"""The Jinja2 environment of every page that is written to a file."""

import base64
import hashlib
from collections.abc import Sequence
from functools import cache

from jinja2 import ChoiceLoader, Environment, FileSystemLoader, FunctionLoader, StrictUndefined
from markupsafe import Markup, escape

from judge.core import text
from judge.core.jinja import add_translation
from judge.core.messages import translated
from judge.kinds.assets import read_asset
from judge.reports.source import file_label
from judge.resources import TEMPLATES


@cache
def environment() -> Environment:
    """Shared by all callers: pass values to `render`, or take an `overlay`, rather than edit it."""
    env = Environment(
        loader=ChoiceLoader([FunctionLoader(read_asset), FileSystemLoader(TEMPLATES)]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        finalize=_without_controls,
    )
    env.filters.update(
        clip=text.clip,
        counted=text.count,
        duration=text.duration,
        file_label=file_label,
        listing=text.listing,
        near_miss_label=text.near_miss_label,
        part_label=text.part_label,
        points=text.points,
        prose=prose,
        score_tone=text.score_tone,
        shorten=text.shorten,
        tone=text.tone,
        verdict_label=text.verdict_label,
    )
    return add_translation(env)


def _without_controls(value: object) -> object:
    if isinstance(value, str) and not isinstance(value, Markup):
        return text.visible(value)
    return value


def prose(message: str) -> Markup:
    """A message, escaped, with what stands between backticks set as code."""
    pieces = text.visible(translated(message)).split("`")
    if len(pieces) % 2 == 0:
        return escape("`".join(pieces))
    return Markup().join(
        Markup("<code>{}</code>").format(piece) if i % 2 else piece
        for i, piece in enumerate(pieces)
    )


def standalone_page(
    title: str, body: str, *, styles: Sequence[str] = (), scripts: Sequence[str] = ()
) -> str:
    """A whole document that can load nothing, and run nothing but the scripts named.

    `body` is HTML. Styles and scripts are paths under templates/, or a kind's assets;
    base.css always comes first.
    """
    style = Markup("\n").join(map(_asset, ("report/base.css", *styles)))
    code = [_asset(path) for path in scripts]
    script_sources = " ".join(map(_hash_source, code)) or "'none'"
    policy = (
        f"default-src 'none'; style-src {_hash_source(style)}; script-src {script_sources}; "
        "img-src data:; base-uri 'none'; form-action 'none'"
    )
    template = environment().get_template("report/page.html")
    return template.render(
        title=title, body=Markup(body), style=style, scripts=code, policy=Markup(policy)
    )


@cache
def _asset(path: str) -> Markup:
    return Markup(read_asset(path) or (TEMPLATES / path).read_text(encoding="utf-8"))


def _hash_source(content: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(content.encode()).digest()).decode()}'"
