"""Markdown as instructors write it: with Chinese punctuation, maths, and sections that fold."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline, emphasis
from markdown_it.token import Token

from judge.handout.maths import maths_plugin

_FOLD = re.compile(r"\s*<!--\s*fold\s*-->$", re.IGNORECASE)
_END_FOLD = re.compile(r"<!--\s*end fold\s*-->", re.IGNORECASE)


def parser() -> MarkdownIt:
    """What it renders holds none of the writer's own HTML."""
    markdown = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    markdown.inline.ruler.at("emphasis", _emphasis)
    markdown.core.ruler.after("block", "folds", _folds)
    markdown.core.ruler.push("tables", _tables)
    for name in ("fence", "code_block"):
        markdown.add_render_rule(name, _code_block)
    return markdown.use(maths_plugin)


def _emphasis(state: StateInline, silent: bool) -> bool:
    """CommonMark wants a space after `**注意：**`, and Chinese is written without spaces."""
    start = state.pos
    if not emphasis.tokenize(state, silent):
        return False
    before = state.src[start - 1] if start else " "
    after = state.src[state.pos] if state.pos < state.posMax else " "
    if state.src[start] == "*" and (_is_wide(before) or _is_wide(after)):
        for delimiter in state.delimiters[start - state.pos :]:
            delimiter.open, delimiter.close = not after.isspace(), not before.isspace()
    return True


def _is_wide(character: str) -> bool:
    return unicodedata.east_asian_width(character) in ("W", "F")


def _folds(state: StateCore) -> None:
    """A heading that ends in `<!-- fold -->` hides its section until the reader opens it.

    The marks are comments, so that other Markdown viewers show the whole text without them.
    """
    tokens: list[Token] = []
    open_folds: list[str] = []

    def close_from(heading_tag: str) -> None:
        while open_folds and open_folds[-1] >= heading_tag:
            open_folds.pop()
            tokens.append(Token("details_close", "details", -1, block=True))

    remaining = iter(state.tokens)
    for token in remaining:
        if token.level or token.type not in ("heading_open", "paragraph_open"):
            tokens.append(token)
            continue
        text, end = next(remaining), next(remaining)
        block = [token, text, end]
        if token.type == "heading_open":
            close_from(token.tag)
            text.content, is_folded = _FOLD.subn("", text.content)
            if is_folded:
                open_folds.append(token.tag)
                block = [
                    Token("details_open", "details", 1, block=True),
                    Token("summary_open", "summary", 1, block=True),
                    *block,
                    Token("summary_close", "summary", -1, block=True),
                ]
        elif _END_FOLD.fullmatch(text.content):
            close_from("h1")
            continue
        tokens += block
    close_from("h1")
    state.tokens = tokens


def _code_block(renderer: Any, tokens: Sequence[Token], index: int, *context: Any) -> str:
    html: str = getattr(renderer, tokens[index].type)(tokens, index, *context)
    return html.replace("<pre", '<pre tabindex="0"', 1)


def _tables(state: StateCore) -> None:
    for token in state.tokens:
        if token.type == "table_open":
            # On a phone it scrolls, as code does, so the keyboard must reach it.
            token.attrs["tabindex"] = 0
        # A content security policy forbids inline styles, even a table's alignment.
        if style := token.attrs.pop("style", None):
            token.attrs["align"] = str(style).removeprefix("text-align:")
