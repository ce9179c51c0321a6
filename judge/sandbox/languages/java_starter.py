"""The files that a student of Java begins with."""

import json
from collections.abc import Mapping
from typing import Any

from judge.core.signature import INT, TEXT, DictOf, ListOf, Signature, TupleOf, Type
from judge.sandbox.languages import comments, compiled

TRACE_CLASS = b"""\
public class JudgeTrace {
    public static void trace(Object variable, Object value) {}

    public static void trace(Object variable, Object value, long depth) {}
}
"""


def signature_line(entry: str, signature: Signature) -> str:
    parameters = ", ".join(f"{_type(each.type)} {each.name}" for each in signature.parameters)
    return f"public static {_result(signature)} {entry}({parameters})"


def trace_line(signature: Signature) -> str:
    return f"JudgeTrace.trace({compiled.trace_arguments(signature, 'List.of({names})')})"


def starter(entries: Mapping[str, Signature]) -> dict[str, bytes]:
    first_entry, first = next(iter(entries.items()))
    # Before Java 18, javac reads the system's encoding unless it is told another.
    command = "javac -encoding UTF-8 Solver.java JudgeTrace.java && java Solver"
    solver = f"""\
{comments.heading(command, trace_line(first))}
import java.util.*;

public class Solver {{
"""
    for entry, signature in entries.items():
        none = "null" if signature.empty_is_none else ""
        solver += f"""\
{comments.returns(signature, none, "    ")}
    {signature_line(entry, signature)} {{
        throw new UnsupportedOperationException("{entry} {compiled.UNWRITTEN}");
    }}

"""
    solver += comments.main("    ") + "\n"
    solver += "    public static void main(String[] args) {\n"
    for parameter, value in zip(first.parameters, first.example, strict=True):
        literal = _literal(parameter.type, value)
        solver += f"        {_type(parameter.type)} {parameter.name} = {literal};\n"
    solver += f"""\
        Object[] answer = {{{first_entry}({first.parameter_list})}};
        System.out.println(Arrays.deepToString(answer));
    }}
}}
"""
    trace = f"{comments.trace()}\n".encode() + TRACE_CLASS
    return {"Solver.java": solver.encode(), "JudgeTrace.java": trace}


def _result(signature: Signature) -> str:
    # How many answers there are is not known beforehand, so they go into a list.
    if isinstance(signature.result, ListOf) and not signature.empty_is_none:
        return f"List<{_type(signature.result.item, boxed=True)}>"
    return _type(signature.result)


def _is_array(type_: Type) -> bool:
    return isinstance(type_, ListOf) and (type_.item is INT or _is_array(type_.item))


def _type(type_: Type, boxed: bool = False) -> str:
    match type_:
        case ListOf(item) if _is_array(type_):
            return f"{_type(item)}[]"
        case ListOf(item) | TupleOf((item, *_)):
            return f"List<{_type(item, boxed=True)}>"
        case DictOf(key, value):
            return f"Map<{_type(key, boxed=True)}, {_type(value, boxed=True)}>"
    simple: dict[Type, str] = {INT: "Integer" if boxed else "int", TEXT: "String"}
    return simple[type_]


def _literal(type_: Type, value: Any) -> str:
    match type_:
        case ListOf() if _is_array(type_):
            return f"new {_type(type_)} {compiled.braces(value, '')}"
        case ListOf(item) | TupleOf((item, *_)):
            return f"List.of({', '.join(_literal(item, each) for each in value)})"
        case DictOf(key, item):
            pairs = (f"{_literal(key, k)}, {_literal(item, v)}" for k, v in value.items())
            entries = ",".join(f"\n            Map.entry({pair})" for pair in pairs)
            return f"Map.ofEntries({entries})"
    return json.dumps(value)
