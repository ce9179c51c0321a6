"""Calls the functions of `model.py`. This file runs beside it, in the author's sandbox.

It needs only the standard library. Each entry returns JSON text in pieces, because a sandbox cuts
long strings. A fault is `{"fault": [key of custom.toml, line, values]}`.
"""

from __future__ import annotations

import ast
import dis
import itertools
import json
import math
import random
import reprlib
import time
import traceback
from collections.abc import Callable, Iterable, Mapping
from typing import Any

_MODEL_FILE = "model.py"
_PIECE = 1000
_MAX_DEPTH = 12
# Past either, a batch ends early, so that each instance has the whole limit of a call to itself.
_BATCH_SECONDS = 1.0
_BATCH_CHARACTERS = 2_000_000


class Fault(Exception):
    def __init__(self, key: str, place: str | int, **values: object) -> None:
        """`place` is a line of model.py, or the name of one of its functions."""
        super().__init__(key, place, values)


def build_instances(requests: list[dict[str, Any]], limits: dict[str, int]) -> list[str]:
    """For the first few requests, each of which has `arguments`, or a `seed` and a `size`."""
    start = time.process_time()
    built: list[str] = []
    for request in requests:
        try:
            built.append(json.dumps(_build(request, limits)))
        except Fault as fault:
            built.append(json.dumps({"fault": fault.args}))
            break
        late = time.process_time() - start > _BATCH_SECONDS
        if late or sum(map(len, built)) > _BATCH_CHARACTERS:
            break
    return _pieces(f"[{','.join(built)}]")


def read_answers(answers: list[Any], arguments: str) -> list[str]:
    """For each answer its `pairs` of a variable and a value, or else why it is `unreadable`."""
    try:
        return _pieces(json.dumps([_read(answer, arguments) for answer in answers]))
    except Fault as fault:
        return _pieces(json.dumps([{"fault": fault.args}]))


def _pieces(text: str) -> list[str]:
    return [text[start : start + _PIECE] for start in range(0, len(text), _PIECE)]


def _module() -> Any:
    import model  # type: ignore[import-not-found]

    return model


def _call(place: str | int, function: Callable[..., Any], *arguments: Any) -> Any:
    try:
        return function(*arguments)
    except (MemoryError, Fault):
        raise
    except (Exception, SystemExit) as error:
        raise _raised(error, place) from None


def _raised(error: BaseException, place: str | int) -> Fault:
    frames = traceback.walk_tb(error.__traceback__)
    lines = [line for frame, line in frames if frame.f_code.co_filename == _MODEL_FILE]
    said = f"{type(error).__name__}: {error}".rstrip(": ")
    return Fault("raised", lines[-1] if lines else place, error=said[:300])


def _build(request: dict[str, Any], limits: dict[str, int]) -> dict[str, Any]:
    module, text = _call(1, _module), request.get("arguments")
    if text is None:
        made = _call("generate", module.generate, random.Random(request["seed"]), request["size"])
        if not isinstance(made, tuple):
            raise Fault("not_a_tuple", "generate", given=reprlib.repr(made))
        if limits["arguments"] not in (0, len(made)):
            raise Fault("argument_count", "generate", given=len(made), needed=limits["arguments"])
        text = literal(made)
        if len(text) > limits["characters"]:
            raise Fault("arguments_too_long", "generate", most=limits["characters"])
    # The model sees just what a student's function will, and cannot change that.
    result = _call("model", module.model, *ast.literal_eval(text))
    return {"arguments": text, **_call("model", _tabulate, result, limits)}


def literal(data: Any, depth: int = _MAX_DEPTH) -> str:
    """Python that `ast.literal_eval` turns into the same data."""
    if data is None or type(data) in (bool, int, str):
        return repr(data)
    if type(data) is float and math.isfinite(data):
        return repr(data)
    if not depth or not isinstance(data, (tuple, list, set, dict)):
        raise Fault("not_plain", "generate", given=reprlib.repr(data))
    items = [literal(item, depth - 1) for item in data]
    if isinstance(data, dict):
        values = (literal(value, depth - 1) for value in data.values())
        return "{" + ", ".join(map("{}: {}".format, items, values)) + "}"
    if isinstance(data, set):
        return "{" + ", ".join(sorted(items)) + "}" if data else "set()"
    if isinstance(data, tuple):
        return f"({', '.join(items)}{',' * (len(items) == 1)})"
    return f"[{', '.join(items)}]"


def _tabulate(result: Any, limits: dict[str, int]) -> dict[str, Any]:
    """It stops just past a limit, or at an unknown variable, and leaves the words to the judge."""
    if not (_is_row(result) and len(result) == 2 and isinstance(result[0], Mapping)):
        raise Fault("not_a_model", "model", given=reprlib.repr(result))
    if not _is_collection(result[1]) or isinstance(result[1], Mapping):
        raise Fault("not_a_model", "model", given=reprlib.repr(result))
    domains = {
        _label(name, "model"): _domain(name, values, limits["domain"])
        for name, values in itertools.islice(result[0].items(), limits["variables"] + 1)
    }
    constraints, rows = [], 0
    for constraint in itertools.islice(result[1], limits["constraints"] + 1):
        constraints.append(last := _constraint(constraint, domains, limits["table"]))
        rows += len(last["rows"] or ())
        if last["rows"] is None or rows > limits["rows"]:
            break
    sizes = {"variables": len(result[0]), "constraints": len(constraints)}
    return {"domains": list(domains.items()), "constraints": constraints, "sizes": sizes}


def _domain(name: Any, values: Any, most: int) -> list[Any]:
    if not isinstance(values, Iterable):
        raise Fault("not_a_domain", "model", name=repr(name), given=reprlib.repr(values))
    listed = [_label(value, "model") for value in itertools.islice(values, most + 1)]
    if len(listed) > most:
        raise Fault("large_domain", "model", name=repr(name), most=most)
    return sorted(listed, key=_order) if isinstance(values, (set, frozenset)) else listed


def _order(value: Any) -> tuple[int, str]:
    return (value, "") if isinstance(value, int) else (0, repr(value))


def _constraint(given: Any, domains: dict[Any, list[Any]], most: int) -> dict[str, Any]:
    if not (_is_row(given) and len(given) in (2, 3) and _is_collection(given[0])):
        raise Fault("not_a_constraint", "model", given=reprlib.repr(given))
    scope, allowed, text = (*given, "")[:3]
    code = getattr(allowed, "__code__", None)
    place = code.co_firstlineno if code and code.co_filename == _MODEL_FILE else "model"
    scope = [_label(name, place) for name in scope]
    different = isinstance(allowed, str) and allowed == "different"
    if not isinstance(text, str) or not (different or callable(allowed) or _is_collection(allowed)):
        raise Fault("not_a_constraint", place, given=reprlib.repr(given))
    rows: list[Any] | None
    if any(name not in domains for name in scope):
        rows = None
    elif different:
        rows = []
    elif not callable(allowed):
        listed = itertools.islice(allowed, most + 1)
        rows = sorted((_row(row, scope, domains) for row in listed), key=repr)
    elif math.prod(len(domains[name]) for name in scope) > most:
        rows = None
    else:
        combinations = itertools.product(*(domains[name] for name in scope))
        rows = _call(place, lambda: [row for row in combinations if allowed(*row)])
    table = not different and not callable(allowed)
    return {
        "scope": scope,
        "rows": rows,
        "different": different,
        "table": table,
        "text": text,
        "place": place,
    }


def _row(row: Any, scope: list[Any], domains: dict[Any, list[Any]]) -> Any:
    """A constraint on one variable may list plain values."""
    bare = not _is_row(row) or (len(scope) == 1 and row in domains[scope[0]])
    return _label((row,) if bare else row, "model")


def _label(name: Any, place: str | int) -> Any:
    if _is_row(name):
        return tuple(_label(part, place) for part in name)
    if type(name) not in (str, int):
        raise Fault("not_a_label", place, given=reprlib.repr(name))
    return name


def _is_row(data: Any) -> bool:
    return isinstance(data, (tuple, list))


def _is_collection(data: Any) -> bool:
    return isinstance(data, Iterable) and not isinstance(data, str)


def _read(answer: Any, arguments: str) -> dict[str, Any]:
    module = _call(1, _module)
    try:
        values = module.read(answer, *ast.literal_eval(arguments))
    except MemoryError:
        raise
    except (Exception, SystemExit) as error:
        # No answer can cause these, so they must not cost a student anything.
        if type(error) is NameError or isinstance(error, (ImportError, OSError)):
            raise _raised(error, "read") from None
        return {"unreadable": _authors_words(error)}
    if not isinstance(values, Mapping):
        if values is None or values is answer:
            return {"unreadable": ""}
        raise Fault("read_no_dict", "read", given=type(values).__name__)
    return {"pairs": [[_plain(name), _plain(value)] for name, value in values.items()]}


def _authors_words(error: BaseException) -> str:
    """The text of a ValueError that model.py raised on purpose. Python's own would only confuse."""
    last = error.__traceback__
    while last and last.tb_next:
        last = last.tb_next
    if not last or not isinstance(error, ValueError):
        return ""
    code = last.tb_frame.f_code
    on_purpose = dis.opname[code.co_code[last.tb_lasti]] == "RAISE_VARARGS"
    return str(error)[:300] if on_purpose and code.co_filename == _MODEL_FILE else ""


def _plain(data: Any) -> Any:
    if _is_row(data):
        return [_plain(item) for item in data]
    known = data is None or type(data) in (bool, int, float, str)
    return data if known else {"$repr": reprlib.repr(data)}
