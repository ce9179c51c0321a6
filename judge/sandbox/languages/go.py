"""Go, built by its compiler and linker directly, against a precompiled standard library."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from pathlib import PurePosixPath
from typing import Any

from judge.core.messages import NO_MESSAGE, Message
from judge.core.signature import INT, TEXT, DictOf, ListOf, Signature, TupleOf, Type
from judge.sandbox.languages import comments, compiled
from judge.sandbox.languages.declaration import Build, Declaration, WholeProgram
from judge.sandbox.protocol import Crash, Frame, Program

_SUPPORT, _ENTRIES = "judge_trace.go", "judge_entries.go"
_PACKAGE = re.compile(rb"\bpackage[ \t]+(\w+)")
_FUNCTION = re.compile(rb"(?m)^[ \t]*func[ \t]+([A-Za-z]\w*)[ \t]*\(")
_OWN_TRACE = re.compile(rb"(?m)^func trace\(")
_STARTERS_TRACE = re.compile(rb"(?m)^func trace\(\w+, \w+ (?:interface\{\}|any), \w+ \.\.\.int\)")
_NAMED_TRACE = re.compile(rb"(?m)^(?:func|var|const|type) trace\b")
_MAIN = re.compile(rb"(?m)^([ \t]*func[ \t]+)main([ \t]*\([ \t]*\)[ \t]*\{)")
_PANIC = re.compile(r"(?m)^(?:panic|fatal error): (.*)")
_FRAME = re.compile(r"(?m)^main\.(\S+)\(.*\n\t(?:\./)?(.+?):(\d{1,9})\b")


def _find(outline: bytes) -> Iterator[tuple[bytes, int]]:
    return ((found[1], found.start(1)) for found in _FUNCTION.finditer(outline))


def _is_source(path: str) -> bool:
    is_ours = PurePosixPath(path).name in (_SUPPORT, _ENTRIES)
    return path.endswith(".go") and not path.endswith("_test.go") and not is_ours


def _sources(program: Program, pasted_trace: re.Pattern[bytes]) -> dict[str, bytes]:
    """A pasted copy of the starter's `trace` gives way to the judge's."""
    return {
        path: pasted_trace.sub(lambda found: found[0].replace(b"trace", b"_", 1), source)
        for path, source in sorted(program.files.items())
        if _is_source(path)
    }


def _build(program: Program, signature: Signature, precompiled: str) -> Build:
    sources = _sources(program, _OWN_TRACE)
    by_file = compiled.functions_by_file(sources, _find)
    functions = {name: place for found in by_file.values() for name, place in found.items()}
    main = "" if functions.pop("main", None) else "func main() {}"
    functions.pop("init", None)
    table = "".join(f'"{name}": {name}, ' for name in functions)
    blanks = "".join(f"new({_type(each.type)}), " for each in compiled.parameters(signature))
    arguments = f"map[string]any{{{table}}}, {compiled.in_place_bits(signature)}, {blanks}"
    # The last `init` of the last file runs after the solver's own, and before its `main`.
    entries = f"package main\nfunc init() {{ judgeMain({arguments}) }}\n"
    files = {
        _SUPPORT: compiled.support(_SUPPORT),
        **{path: _in_main_package(sources[path]) for path in by_file},
        _ENTRIES: (entries + main).encode(),
    }
    return Build(files, _commands(files, precompiled), functions)


def _is_main(path: str, source: bytes) -> bool:
    return _is_source(path) and bool(_MAIN.search(compiled.outline(source)))


def _build_program(program: Program, main: str, precompiled: str) -> Build:
    files = {_SUPPORT: compiled.support(_SUPPORT)}
    for path, source in _sources(program, _STARTERS_TRACE).items():
        # Go has no hook for the end of a program, so each way out is made to send the last tries.
        source = _MAIN.sub(rb"\1main\2 defer judgeFinish();" if path == main else rb"\1_\2", source)
        files[path] = _in_main_package(re.sub(rb"\bos\.Exit\(", b"judgeExit(os.Exit)(", source))
        if _NAMED_TRACE.search(compiled.outline(source)):  # For a purpose of its own.
            files[_SUPPORT] = files[_SUPPORT].replace(b"func trace(", b"func _(")
    return Build(files, _commands(files, precompiled))


def _commands(files: Mapping[str, bytes], precompiled: str) -> list[list[str]]:
    compile_ = [f"{precompiled}/compile", "-p", "main", "-complete", "-pack", "-dwarf=false"]
    compile_ += ["-trimpath", "{cwd}", "-I", f"{precompiled}/pkg", "-o", "solver.a"]
    link = [
        f"{precompiled}/link",
        "-s",
        "-w",
        "-L",
        f"{precompiled}/pkg",
        "-o",
        "solver.exe",
        "solver.a",
    ]
    return [[*compile_, *(f"./{path}" for path in files)], link]


def _in_main_package(source: bytes) -> bytes:
    clause = _PACKAGE.search(compiled.outline(source))
    if not clause:
        return source
    return re.sub(rb"\bpackage[ \t]+%b\b" % clause[1], b"package main", source)


def _explain_exit(printed: str, program: Program) -> tuple[str, Crash | None]:
    panics = list(_PANIC.finditer(printed))
    if not panics:
        return "", None
    cause, report = panics[-1][1][:300], printed[panics[-1].end() :]
    places = (
        Frame(file, int(line), function)
        for function, file, line in _FRAME.findall(report)
        if file in program.files and PurePosixPath(file).name != _SUPPORT
    )
    frames = tuple(dict.fromkeys(places))[:12][::-1]
    message = Message("compiled.panic", cause=cause)
    if frames:
        message = Message("compiled.panic_at", **asdict(frames[-1]), cause=cause)
    hint = Message("compiled.stack_overflow_hint") if "stack overflow" in cause else NO_MESSAGE
    limit = "memory" if "out of memory" in cause or "cannot allocate" in cause else ""
    return limit, Crash(message, hint, frames)


def _type(type_: Type) -> str:
    match type_:
        case ListOf(item):
            return f"[]{_type(item)}"
        case DictOf(key, value):
            return f"map[{_type(key)}]{_type(value)}"
        case TupleOf(items):
            return f"[{len(items)}]{_type(items[0])}"
    return {INT: "int", TEXT: "string"}[type_]


def _signature(entry: str, signature: Signature) -> str:
    parameters = (f"{each.name} {_type(each.type)}" for each in compiled.parameters(signature))
    return f"func {entry}({', '.join(parameters)}) {_type(signature.result)}"


def _example(signature: Signature) -> str:
    def literal(type_: Type, value: Any) -> str:
        return ("" if type_ in (INT, TEXT) else _type(type_)) + compiled.braces(value, "{}: {}")

    given = compiled.arguments(signature, signature.example)
    literals = [literal(parameter.type, value) for parameter, value in given]
    if len(literals) == 1:
        return literals[0]
    return "".join(f"\n\t\t{each}," for each in literals) + "\n\t"


def _starter(entries: Mapping[str, Signature]) -> dict[str, bytes]:
    first_entry, first = next(iter(entries.items()))
    traced = compiled.trace_arguments(first, "[2]{type}{{{names}}}")
    solver = comments.heading(f"go run solver.go {_SUPPORT}", f"trace({traced})") + "\n"
    for keys in filter(None, (parameter.ordered_keys for parameter in first.parameters)):
        solver += comments.comment(Message("starter.go_map_order", keys=keys)) + "\n"
    solver += 'package main\n\nimport "fmt"\n'
    for entry, signature in entries.items():
        none = "nil" if isinstance(signature.result, ListOf | DictOf) else ""
        solver += f"""
{comments.returns(signature, none)}
{_signature(entry, signature)} {{
	panic("{entry} {compiled.UNWRITTEN}")
}}
"""
    solver += f"""
{comments.main()}
func main() {{
	fmt.Println({first_entry}({_example(first)}))
}}
"""
    trace = f"""\
package main

{comments.trace()}
func trace(variable, value interface{{}}, depth ...int) {{}}
"""
    return {"solver.go": solver.encode(), _SUPPORT: trace.encode()}


GO = Declaration(
    title="Go",
    build=_build,
    encode=compiled.encode,
    signature=_signature,
    self_test={
        "solver.go": b"package main\nfunc first(n int) []int { trace(0, n); return []int{n} }"
    },
    starter=_starter,
    explain_exit=_explain_exit,
    whole_program=WholeProgram(
        _is_main, _build_program, crash_pattern=r"(?ms)^(?:panic|fatal error): .*^goroutine \d"
    ),
    build_memory_mb=1024,
    # More threads would only spin, which counts as CPU time.
    environment={"GOMAXPROCS": "1", "GODEBUG": "randautoseed=0"},
    package="golang-go",
)
