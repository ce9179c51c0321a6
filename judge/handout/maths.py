"""`$...$` and `$$...$$` as MathML, which a browser shows without a script."""

import html
import re
from collections.abc import Sequence
from typing import Any
from xml.etree.ElementTree import Element, tostring

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin

_LONGEST_FORMULA = 4000
# A few short macros can expand without limit.
_DEFINES_MACRO = re.compile(r"\\(def|(re)?new(command|environment)|DeclareMathOperator)(?![a-z])")
_UNKNOWN_COMMAND = re.compile(r"\\[A-Za-z]")
_TAG = re.compile(r"m[a-z]+|none")
# Layout only: LaTeX can also ask for a link, a style, a class or an id.
_ATTRIBUTE = re.compile(
    r"accent(under)?|(column|row)(align|lines|spacing)|depth|display(style)?|fence|form|height"
    r"|largeop|linebreak|linethickness|[lr]space|math(color|size|variant)|(max|min)size"
    r"|movablelimits|notation|scriptlevel|separator|stretchy|symmetric|voffset|width"
)


def maths_plugin(markdown: MarkdownIt) -> None:
    # As in Pandoc: with no space inside the dollars and no digit beside them, prices stay text.
    markdown.use(
        dollarmath_plugin,
        allow_labels=False,
        allow_space=False,
        allow_digits=False,
        allow_blank_lines=False,
        double_inline=True,
    )
    for name in ("math_inline", "math_inline_double", "math_block"):
        markdown.add_render_rule(name, _render)


def _render(_renderer: Any, tokens: Sequence[Token], index: int, *_: Any) -> str:
    token = tokens[index]
    is_inline = token.type == "math_inline"
    dollars = "$" if is_inline else "$$"
    shown = _mathml(token.content.strip(), is_inline)
    shown = shown or f"<code>{dollars}{html.escape(token.content)}{dollars}</code>"
    return f"<p>{shown}</p>\n" if token.type == "math_block" else shown


def _mathml(latex: str, is_inline: bool) -> str | None:
    """None for what is not a formula that the library knows."""
    # Its table of symbols takes a moment to load, and most statements have no maths.
    from latex2mathml.converter import convert_to_element

    if len(latex) > _LONGEST_FORMULA or _DEFINES_MACRO.search(latex):
        return None
    try:
        root = convert_to_element(latex, display="inline" if is_inline else "block")
        if all(map(_clean, root.iter())):
            return tostring(root, encoding="unicode", short_empty_elements=False)
    except Exception:  # The library's errors have no common base.
        return None
    return None


def _clean(element: Element) -> bool:
    """Leaves only layout and text in it. False if it cannot be shown as meant."""
    element.attrib = {k: v for k, v in element.attrib.items() if _ATTRIBUTE.fullmatch(k)}
    # The library writes symbols as entities, and its own serialiser escapes nothing at all.
    element.text = html.unescape(element.text or "")
    has_parts = len(element) >= {"mfrac": 2, "msub": 2, "msup": 2, "mroot": 2}.get(element.tag, 0)
    is_known = element.tag == "mtext" or not _UNKNOWN_COMMAND.match(element.text)
    return bool(_TAG.fullmatch(element.tag)) and has_parts and is_known
