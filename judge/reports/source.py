"""A student's source, highlighted line by line."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import groupby
from pathlib import PurePosixPath

from markupsafe import Markup, escape
from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.token import Token, _TokenType, is_token_subtype

from judge.core.messages import Message
from judge.core.text import clip, shorten, visible
from judge.grading.result import Source
from judge.sandbox.inside.cells import in_order, notebook_of

LINE_CHARACTERS = 400
# Lexers are slow, and on odd input quadratic, so text past this point is shown plain.
_HIGHLIGHTED_CHARACTERS = 40_000

_LEXERS = {".py": "python", ".go": "go", ".java": "java"} | dict.fromkeys(
    (".cpp", ".cc", ".cxx", ".h", ".hpp"), "cpp"
)
_CLASSES = (
    (Token.Comment.Preproc, "tk"),
    (Token.Comment, "tc"),
    (Token.String.Doc, "tc"),
    (Token.String, "ts"),
    (Token.Number, "tn"),
    (Token.Keyword, "tk"),
    (Token.Operator.Word, "tk"),
    (Token.Name.Function, "tf"),
    (Token.Name.Class, "tf"),
    (Token.Name.Builtin, "tn"),
)


def file_label(name: str) -> str:
    """A file's name for a reader. A notebook's cell is named in their language."""
    if notebook := notebook_of(name):
        return Message("summary.cell", notebook=shorten(notebook, 60), number=in_order(name)[1])
    return shorten(name, 60)


def line_anchor(file: str, line: int) -> str:
    """The id of a line in the listing. It depends on nothing else, so links to it last."""
    return f"f{hashlib.sha256(ascii(file).encode()).hexdigest()[:6]}-L{line}"


def plain_lines(source: Source) -> list[str]:
    """The lines as a compiler counts them; `str.splitlines` would also break at a form feed."""
    lines = re.split(r"\r\n?|\n", source.text.removeprefix("\ufeff"))
    return lines if lines[-1] else lines[:-1]


def excerpt(lines: Sequence[str], line: int, first: int, last: int) -> range:
    """The numbers from `first` to `last` that hold `line`, without empty lines at either end."""
    numbers = range(max(1, first or line), min(len(lines), last or line) + 1)
    filled = [number for number in numbers if number == line or lines[number - 1].strip()]
    return range(filled[0], filled[-1] + 1) if line in filled else range(0)


def highlighted_lines(source: Source) -> list[Markup]:
    """One escaped piece of HTML for each line, to be set inside an element of class `code`."""
    return list(_highlight(source))


@lru_cache(maxsize=4)
def _highlight(source: Source) -> tuple[Markup, ...]:
    lines = plain_lines(source)
    # An overlong line is lexed by its two ends, which is where its quotes open and close.
    half = LINE_CHARACTERS // 2
    text = "".join(
        visible(line if len(line) <= LINE_CHARACTERS else line[:half] + line[-half:]) + "\n"
        for line in lines[:_HIGHLIGHTED_CHARACTERS]
    )
    text = text[: text.rfind("\n", 0, _HIGHLIGHTED_CHARACTERS) + 1]
    suffix = ".py" if notebook_of(source.name) else PurePosixPath(source.name).suffix.lower()
    language = _LEXERS.get(suffix, "text")
    marked = "".join(_spans(text, _lexer(language))).split("\n")[:-1]
    return tuple(
        Markup(marked[i])
        if i < len(marked) and len(line) <= LINE_CHARACTERS
        else escape(visible(clip(line, LINE_CHARACTERS)))
        for i, line in enumerate(lines)
    )


def _spans(text: str, lexer: Lexer) -> Iterator[str]:
    """HTML in which no element crosses the end of a line."""
    tokens = lexer.get_tokens_unprocessed(text)
    for name, run in groupby(tokens, key=lambda token: _class_of(token[1])):
        html = str(escape("".join(token[2] for token in run)))
        if name:
            lines = html.split("\n")
            html = "\n".join(line and f'<span class="{name}">{line}</span>' for line in lines)
        yield html


@cache
def _class_of(token: _TokenType) -> str:
    return next((name for family, name in _CLASSES if is_token_subtype(token, family)), "")


@cache
def _lexer(language: str) -> Lexer:
    return get_lexer_by_name(language)
