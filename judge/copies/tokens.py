"""Source reduced to what renaming, reformatting and commenting leave unchanged.

The source is untrusted and may not even compile. So no parser sees it: one pass of patterns that
never backtrack does the work, in linear time and without recursion.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple


class Token(NamedTuple):
    text: str
    line: int
    is_name: bool = False
    """The author chose this word, and a copier can choose another."""


@dataclass(frozen=True)
class _Dialect:
    pattern: re.Pattern[str]
    keywords: frozenset[str]
    library: frozenset[str]
    """Functions, and methods with their dot: kept where so called, and free names elsewhere."""
    noise: frozenset[str]
    """Words and marks that can come and go without changing the program."""
    idle: frozenset[str]
    """Words that open a statement which is no part of the solving."""
    openers: frozenset[str]
    """Words that open a function; without any, a closing brace ends one."""


def _pattern(skip: str, string: str) -> re.Pattern[str]:
    quoted = r""" "(?:\\.|[^"\\\n])*+"? | '(?:\\.|[^'\\\n])*+'? """
    return re.compile(
        rf"""(?P<skip>[^\S\n]++|\\\n|{skip}) | (?P<string>{string}|(?i:[rbfu]{{0,2}})(?:{quoted}))
        | (?P<word>\w++) | (?P<mark>->|::|[-+*/<>=!:]=|.)""",
        re.VERBOSE | re.DOTALL,
    )


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_C_COMMENT = r"//[^\n]*+|/\*(?:(?!\*/).)*+(?:\*/)?"
_PYTHON = _Dialect(
    _pattern(
        r"\#[^\n]*+",
        r"(?i:[rbfu]{0,2})(?P<quotes>'{3}|\"{3})(?:\\.|(?!(?P=quotes)).)*+(?P=quotes)?",
    ),
    keywords=_words(
        "False None True and as assert break class continue def del elif else except finally for "
        "if in is lambda nonlocal not or raise return try while with yield"
    ),
    library=_words(
        "abs all any deepcopy deque dict enumerate filter frozenset iter len list map max min next "
        "range reversed set sorted sum tuple zip .add .append .clear .copy .deepcopy .discard "
        ".extend .get .index .insert .items .keys .pop .popleft .remove .sort .update .values"
    ),
    noise=_words(", : )"),
    idle=_words("import from pass print trace global"),
    openers=_words("def class"),
)
_GO = _Dialect(
    _pattern(_C_COMMENT, r"`[^`]*+`?"),
    keywords=_words(
        "bool break case continue default defer else false for func if int map nil range return "
        "string struct switch true type var"
    ),
    library=_words("append cap copy delete len make max min new"),
    noise=_words(", : ) { }"),
    idle=_words("import package fmt trace"),
    openers=_words("func type"),
)
_CPP = _Dialect(
    _pattern(_C_COMMENT + r"|\#[^\n]*+", r'R"\((?:(?!\)").)*+(?:\)")?'),
    keywords=_words(
        "auto bool break case char class continue deque do else false for if int long map nullopt "
        "optional pair queue return set size_t string struct switch true unordered_map "
        "unordered_set vector void while"
    ),
    library=_words(
        "abs count find max min sort stable_sort .at .back .begin .clear .count .emplace_back "
        ".empty .end .erase .find .front .insert .pop .pop_back .push .push_back .size"
    ),
    noise=_words(", : ) { } std :: const static inline"),
    idle=_words("using cout cerr printf trace"),
    openers=frozenset(),
)
_JAVA = _Dialect(
    _pattern(_C_COMMENT + r"|@\w++", r'"{3}(?:\\.|(?!"{3}).)*+(?:"{3})?'),
    keywords=_words(
        "ArrayDeque ArrayList Arrays Collections Deque HashMap HashSet Integer LinkedHashMap "
        "LinkedHashSet LinkedList List Map Math Queue Set String TreeMap TreeSet boolean break "
        "case catch char class continue do else false for if int long new null record return "
        "switch throw true try var void while"
    ),
    library=_words(
        ".abs .add .addAll .clear .clone .contains .containsKey .copyOf .entrySet .equals .fill "
        ".get .getKey .getOrDefault .getValue .isEmpty .keySet .max .min .of .poll .pop .push "
        ".put .remove .set .size .sort .stream .values"
    ),
    noise=_words(", : ) { } public private protected static final"),
    idle=_words("import package System JudgeTrace trace"),
    openers=frozenset(),
)
_DIALECTS = {"py": _PYTHON, "go": _GO, "java": _JAVA}
_DIALECTS |= dict.fromkeys(("cpp", "cc", "cxx", "h", "hpp"), _CPP)
_STRING = '"'


def is_source(name: str) -> bool:
    return _suffix(name) in _DIALECTS


def _suffix(name: str) -> str:
    return name.rpartition(".")[2].lower()


def functions(name: str, text: str) -> list[list[Token]]:
    """The tokens of a file, cut where its parts could be put in another order."""
    dialect = _DIALECTS.get(_suffix(name), _PYTHON)
    found: list[list[Token]] = [[]]
    braces = 0
    for statement in _statements(text, dialect):
        if dialect is _PYTHON:
            statement = list(_without_annotations(statement))
        tokens = list(_essentials(statement, dialect))
        if tokens and tokens[0].text in dialect.openers:
            found.append([])
        if tokens and tokens[0].text not in dialect.idle and tokens[0].text != _STRING:
            found[-1] += tokens
        if not dialect.openers:
            braces += {"{": 1, "}": -1}.get(statement[-1].text, 0)
            # Java's functions lie inside a class.
            if statement[-1].text == "}" and braces <= int(dialect is _JAVA):
                found.append([])
    return [tokens for tokens in found if tokens]


def _statements(text: str, dialect: _Dialect) -> Iterator[list[Token]]:
    opening, closing = ("([{", ")]}") if dialect is _PYTHON else ("([", ")]")
    ends = {";"} if dialect in (_CPP, _JAVA) else {";", "\n"}
    statement: list[Token] = []
    line, depth = 1, 0
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    for match in dialect.pattern.finditer(text):
        kind, lexeme = match.lastgroup, match[0]
        if kind != "skip" and lexeme not in ("\n", ";"):
            is_name = kind == "word" and not lexeme[0].isdigit() and lexeme not in dialect.keywords
            statement.append(Token(_STRING if kind == "string" else lexeme, line, is_name))
            depth = max(0, depth + (lexeme in opening) - (lexeme in closing))
        line += lexeme.count("\n")
        is_block = dialect is not _PYTHON and lexeme in ("{", "}")
        if statement and depth == 0 and (lexeme in ends or is_block):
            yield statement
            statement = []
    if statement:
        yield statement


def _without_annotations(statement: list[Token]) -> Iterator[Token]:
    is_def = statement[0].text == "def"
    if not is_def and not statement[0].is_name:
        yield from statement
        return
    depth, annotation_at = 0, None
    for token in statement:
        if depth == annotation_at and token.text in (",", "=", ")", ":"):
            annotation_at = None
        elif annotation_at is None and (token.text, depth) in (("->", 0), (":", int(is_def))):
            annotation_at = depth
        depth += (token.text in "([{") - (token.text in ")]}")
        if annotation_at is None:
            yield token


def _essentials(statement: list[Token], dialect: _Dialect) -> Iterator[Token]:
    blank = Token("", 0)
    for before, token, after in zip(
        [blank, *statement], statement, [*statement[1:], blank], strict=False
    ):
        only_groups = token.text == "(" and not (before.is_name or before.text in (")", "]"))
        if only_groups or token.text in dialect.noise:
            continue
        call = f".{token.text}" if before.text == "." else token.text
        is_library = call in dialect.library and after.text == "("
        yield token._replace(is_name=False) if is_library else token
