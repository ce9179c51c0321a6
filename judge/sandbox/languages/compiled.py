"""What the compiled languages share: the input of a call, and finding a program's functions."""

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from judge.core.signature import TEXT, DictOf, ListOf, Parameter, Signature, TupleOf, Type
from judge.sandbox.protocol import Call, Frame

UNWRITTEN = "is not written yet"
"""What the starter's functions fail with."""

# An unclosed comment or string runs to the end, so that no text is scanned twice.
_NOT_CODE = re.compile(
    rb"""//[^\n]*|/\*.*?(?:\*/|\Z)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n]){1,8}'|`[^`]*`?"""
    rb"""|^[ \t]*\#(?:\\\r?\n|[^\n])*""",
    re.DOTALL | re.MULTILINE,
)


def support(name: str) -> bytes:
    return (Path(__file__).parent / "support" / name).read_bytes()


def parameters(signature: Signature) -> list[Parameter]:
    """Those of the Go or C++ function: a dict whose order matters follows a list of its keys."""
    found = []
    for parameter in signature.parameters:
        if parameter.ordered_keys and isinstance(parameter.type, DictOf):
            found.append(Parameter(parameter.ordered_keys, ListOf(parameter.type.key)))
        found.append(parameter)
    return found


def in_place_bits(signature: Signature) -> int:
    """Bit i is set if argument i is to be sent back. Such a function may return nothing."""
    return sum(parameter.in_place << i for i, parameter in enumerate(parameters(signature)))


def arguments(signature: Signature, given: Sequence[Any]) -> list[tuple[Parameter, Any]]:
    """Each of `parameters(signature)`, with its argument."""
    values = []
    for parameter, value in zip(signature.parameters, given, strict=True):
        values += [list(value), value] if parameter.ordered_keys else [value]
    return list(zip(parameters(signature), values, strict=True))


def trace_arguments(signature: Signature, pair: str) -> str:
    """As a starter shows them. `pair` writes a tuple, from its `{type}` and its `{names}`."""
    shown = []
    for traced in (signature.variable, signature.value):
        if isinstance(traced.type, TupleOf) and traced.type.names:
            item = "string" if traced.type.items[0] is TEXT else "int"
            shown.append(pair.format(type=item, names=", ".join(traced.type.names)))
        else:
            shown.append(traced.name)
    return ", ".join(shown)


def braces(value: Any, entry: str) -> str:
    """A literal without its type. `entry` writes one key and value of a map."""
    if isinstance(value, dict):
        items = [entry.format(braces(k, entry), braces(v, entry)) for k, v in value.items()]
    elif isinstance(value, list | tuple):
        items = [braces(item, entry) for item in value]
    else:
        return json.dumps(value, ensure_ascii=False)
    return "{" + ", ".join(items) + "}"


def encode(call: Call) -> bytes:
    """The input of a call, in which each number is followed by a line break.

    First come `max_events`, `cut_off` and `exact_types`. Then the arguments: text is its length
    and its UTF-8, a list or a dict its length and its items (a key, then its value), and a tuple
    just its items.
    """
    given = arguments(call.signature, call.arguments)
    settings = (call.max_events, call.cut_off, call.signature.exact_types)
    parts = [b"%d\n" % number for number in settings]

    def add(type_: Type, value: Any) -> None:
        match type_:
            case ListOf(item_type):
                parts.append(b"%d\n" % len(value))
                for item in value:
                    add(item_type, item)
            case DictOf(key_type, item_type):
                parts.append(b"%d\n" % len(value))
                for key, item in value.items():
                    add(key_type, key)
                    add(item_type, item)
            case TupleOf(types):
                for item_type, item in zip(types, value, strict=True):
                    add(item_type, item)
            case _ if type_ is TEXT:
                data = value.encode()
                parts.append(b"%d\n%b" % (len(data), data))
            case _:
                parts.append(b"%d\n" % value)

    for parameter, value in given:
        add(parameter.type, value)
    return b"".join(parts)


def outline(source: bytes) -> bytes:
    """Only the top level of the code, on the same lines: no comments, strings or bodies."""
    code = _NOT_CODE.sub(lambda found: b" " + b"\n" * found[0].count(b"\n"), source)
    kept, depth = [], 0
    for piece in re.split(rb"([{}()])", code.removeprefix(b"\xef\xbb\xbf")):
        depth = max(0, depth - (piece in (b"}", b")")))
        kept.append(b"\n" * piece.count(b"\n") if depth else piece)
        depth += piece in (b"{", b"(")
    return b"".join(kept)


def functions_by_file(
    sources: Mapping[str, bytes],
    find: Callable[[bytes], Iterator[tuple[bytes, int]]],
    outline: Callable[[bytes], bytes] = outline,
) -> dict[str, dict[str, Frame]]:
    """Where each file defines its functions.

    A starter is left out if all its functions are written in another file.
    `find` gives each name in an outline, with its offset.
    """
    found: dict[str, dict[str, Frame]] = {path: {} for path in sources}
    for path, source in sources.items():
        top, line, counted = outline(source), 1, 0
        for name, offset in find(top):
            line, counted = line + top.count(b"\n", counted, offset), offset
            found[path][name.decode()] = Frame(path, line, name.decode())
    for path in sorted(sources, key=lambda path: -sources[path].count(UNWRITTEN.encode())):
        elsewhere = {name for other in found if other != path for name in found[other]}
        if UNWRITTEN.encode() in sources[path] and found[path].keys() <= elsewhere | {"main"}:
            del found[path]
    return found
