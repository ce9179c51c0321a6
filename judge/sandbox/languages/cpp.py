"""C++17, built by g++."""

import re
import subprocess
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath

from judge.core.errors import JudgeError
from judge.core.messages import Message
from judge.core.signature import INT, TEXT, DictOf, ListOf, Parameter, Signature, TupleOf, Type
from judge.sandbox.languages import comments, compiled
from judge.sandbox.languages.declaration import Build, Declaration, WholeProgram
from judge.sandbox.protocol import Crash, Frame, Program

_SUPPORT, _MAIN = "judge_trace.hpp", "judge_main.cpp"
_UNITS = (".cpp", ".cc", ".cxx")
_COMPILER = ("g++", "-std=gnu++17", "-O2", "-pipe", "-pthread", "-D_GLIBCXX_ASSERTIONS")
_HEADERS = (
    "bits/stdc++.h", "arpa/inet.h", "fcntl.h", "malloc.h", "memory.h", "sys/mman.h",
    "sys/resource.h", "sys/stat.h", "sys/time.h", "sys/wait.h", "unistd.h",
)  # fmt: skip
# A definition in an outline: a type, a name without a scope, `()`, perhaps more, and `{`.
_FUNCTION = re.compile(rb"[\w>&*\]]\s{0,200}?(?<![\w:])([A-Za-z]\w*)\s*\(\s*\)[^;{}()=]{0,200}\{")
_INCLUDE = re.compile(rb'(?m)^[ \t]*#[ \t]*include[ \t]*"(?:[^"\n]*/)?([^"/\n]+)"')
_HAS_MAIN = re.compile(rb"\bmain\s*\(\s*\)[^;{}()=]{0,200}\{")
_CALLS_TRACE = re.compile(rb"(?<![\w.>:])trace\s*\(")
_THROWN = re.compile(r"after throwing an instance of '(.*)'\n(?:  what\(\):  (.*))?")
_ASSERTION = re.compile(
    r"(?m)^(?:solver\S*: (?:\./)?(.+?):(\d{1,9}): )?.*Assertion [`'](.*)' failed"
)


def _find(outline: bytes) -> Iterator[tuple[bytes, int]]:
    for found in _FUNCTION.finditer(outline):
        before = re.split(rb"[;}]", outline[max(0, found.start() - 500) : found.start(1)])[-1]
        # Trying a template on the problem's arguments could itself fail to compile.
        if not re.search(rb"\b(template|operator|else)\b", before) and found[1] != b"operator":
            yield found[1], found.start(1)


def _build(program: Program, signature: Signature, _precompiled: str) -> Build:
    files = {path: data for path, data in program.files.items() if path != _MAIN}
    supports = {_SUPPORT, *(path for path in files if PurePosixPath(path).name == _SUPPORT)}
    sources = {
        path: files[path]
        for path in sorted(files.keys() - supports)
        if path.lower().endswith((*_UNITS, ".h", ".hpp"))
    }
    by_file = compiled.functions_by_file(sources, _find)
    included = {name for path in by_file for name in _INCLUDE.findall(sources[path])}
    shared: dict[str, Frame] = {}
    own: dict[str, dict[str, Frame]] = {}
    for path, found in by_file.items():
        found.pop("main", None)
        if PurePosixPath(path).name.encode() in included:
            shared |= found
        elif path.lower().endswith(_UNITS):
            own[path] = found
    for path, found in own.items():
        offers = "".join(f"JUDGE_OFFER({name})\n" for name in shared | found)
        files[path] += f"\n\n{offers}".encode()
    functions = shared | {name: place for found in own.values() for name, place in found.items()}
    units = [f"./{path}" for path in own]
    types = ", ".join(_type(parameter.type) for parameter in compiled.parameters(signature))
    filled_in = f"{compiled.in_place_bits(signature)}, {types}".removesuffix(", ")
    files |= _support_files(files, filled_in)
    return Build(files, _commands(files, units, [], ["-include", _SUPPORT]), functions)


def _is_main(path: str, source: bytes) -> bool:
    return path.lower().endswith(_UNITS) and bool(_HAS_MAIN.search(compiled.outline(source)))


def _build_program(program: Program, main: str, _precompiled: str) -> Build:
    files = {path: data for path, data in program.files.items() if path != _MAIN}
    sources = [
        data
        for path, data in files.items()
        if path.lower().endswith((*_UNITS, ".h", ".hpp")) and PurePosixPath(path).name != _SUPPORT
    ]
    included = {name for source in sources for name in _INCLUDE.findall(source)}
    units = []
    for path in sorted(files):
        if path != main and _is_main(path, files[path]):
            hidden = b"#define main static judge_unused_main\n#line 1\n%b\n#undef main\n"
            files[path] = hidden % files[path].removeprefix(b"\xef\xbb\xbf")
        if path.lower().endswith(_UNITS) and PurePosixPath(path).name.encode() not in included:
            units.append(f"./{path}")
    # A program that was not written for the judge may have a `trace` for a purpose of its own.
    has_own = any(re.search(rb"\btrace\b", compiled.outline(source)) for source in sources)
    forced = ["-include", _SUPPORT] if any(map(_CALLS_TRACE.search, sources)) else []
    files |= _support_files(files, "0")
    mode = ["-DJUDGE_WHOLE_PROGRAM"]
    return Build(files, _commands(files, units, mode, [] if has_own else forced))


def _support_files(files: Mapping[str, bytes], parameters: str) -> dict[str, bytes]:
    """The judge's own files, also in the place of each copy of the starter's header."""
    copies = [path for path in files if PurePosixPath(path).name == _SUPPORT]
    header = compiled.support(_SUPPORT).replace(b"JUDGE_PARAMETERS", parameters.encode())
    return dict.fromkeys([_SUPPORT, *copies], header) | {_MAIN: compiled.support(_MAIN)}


def _commands(
    files: Mapping[str, bytes], units: list[str], macros: list[str], includes: list[str]
) -> list[list[str]]:
    folders = sorted({f"-I./{PurePosixPath(path).parent}" for path in files})
    options = ["-fmax-errors=10", "-fdiagnostics-color=never", "-w", *folders, *macros, *includes]
    return [
        [*_COMPILER, *macros, "-O0", "-c", _MAIN, "-o", "judge_main.o"],
        [*_COMPILER, *options, "-s", "judge_main.o", "-x", "c++", *units, "-o", "solver.exe"],
    ]


def _explain_exit(printed: str, program: Program) -> tuple[str, Crash | None]:
    end = printed[-2000:]
    if thrown := _THROWN.search(end):
        code = "compiled.exception_with_text" if thrown[2] else "compiled.exception"
        return "", Crash(Message(code, name=thrown[1][:100], text=(thrown[2] or "")[:300]))
    if failed := _ASSERTION.search(end):
        file, line, condition = failed.groups()
        if file in program.files:
            message = Message("compiled.assertion", file=file, line=int(line), condition=condition)
            return "", Crash(message, frames=(Frame(file, int(line)),))
        return "", Crash(
            Message("compiled.library_check", condition=condition),
            Message("compiled.library_check_hint"),
            detail=failed[0],
        )
    return "", None


def _host_files() -> Iterator[str]:
    """Whatever the compiler says that it reads for a program that includes every header."""
    with tempfile.TemporaryDirectory() as scratch:

        def words(*command: str) -> list[str]:
            done = subprocess.run(command, cwd=scratch, capture_output=True, encoding="utf-8")
            if done.returncode:
                raise JudgeError(
                    Message("compiled.compiler_broken", compiler="g++", output=done.stderr)
                )
            return re.findall(r"(?<![\w.])/[^\s()]+", done.stdout)

        Path(scratch, "all.cpp").write_text("".join(f"#include <{name}>\n" for name in _HEADERS))
        Path(scratch, "one.cpp").write_text("int main() { delete new int; }")
        for header in words(*_COMPILER, "-M", "all.cpp"):
            yield header
            if header.endswith(("/vector", "/stdarg.h")):  # The library's and the compiler's own.
                yield from map(str, Path(header).parent.rglob("*"))
        yield from words(*_COMPILER, "one.cpp", "-Wl,--trace,--trace,--no-as-needed")
        yield from words("ldd", "a.out")
        for name in ("cc1plus", "collect2", "lto-wrapper", "as", "ld"):
            yield from words("g++", f"-print-prog-name={name}")
        yield from words("g++", "-print-file-name=liblto_plugin.so")


def _type(type_: Type) -> str:
    match type_:
        case ListOf(item):
            return f"std::vector<{_type(item)}>"
        case DictOf(key, value):
            return f"std::map<{_type(key)}, {_type(value)}>"
        case TupleOf(items):
            return f"std::pair<{', '.join(map(_type, items))}>"
    return {INT: "int", TEXT: "std::string"}[type_]


def _parameter(parameter: Parameter) -> str:
    if parameter.type is INT:
        return f"int {parameter.name}"
    return f"{'' if parameter.in_place else 'const '}{_type(parameter.type)}& {parameter.name}"


def _signature(entry: str, signature: Signature, *, wrapped: bool = False) -> str:
    parameters = [_parameter(parameter) for parameter in compiled.parameters(signature)]
    listed = ", ".join(parameters)
    if wrapped and len(parameters) > 1:
        listed = ",".join(f"\n    {parameter}" for parameter in parameters)
    return f"{_type(signature.result)} {entry}({listed})"


def _starter(entries: Mapping[str, Signature]) -> dict[str, bytes]:
    first_entry, first = next(iter(entries.items()))
    traced = compiled.trace_arguments(first, "{{{names}}}")
    solver = f"""\
{comments.heading("g++ -std=c++17 solver.cpp -o solver && ./solver", f"trace({traced})")}
#include <iostream>
#include <stdexcept>

#include "{_SUPPORT}"
"""
    for entry, signature in entries.items():
        none = "{}" if isinstance(signature.result, ListOf | DictOf) else ""
        solver += f"""
{comments.returns(signature, none)}
{_signature(entry, signature, wrapped=True)} {{
    throw std::logic_error("{entry} {compiled.UNWRITTEN}");
}}
"""
    solver += f"\n{comments.main()}\nint main() {{\n"
    given = compiled.arguments(first, first.example)
    for parameter, value in given:
        literal = compiled.braces(value, "{{{}, {}}}")
        solver += f"    {_type(parameter.type)} {parameter.name} = {literal};\n"
    names = ", ".join(parameter.name for parameter, _ in given)
    solver += f"    auto answer = {first_entry}({names});\n"
    if isinstance(first.result, ListOf | DictOf):
        solver += '    std::cout << "The answer has " << answer.size() << " items.\\n";\n'
    trace = _STARTER_TRACE % (comments.trace(), comments.comment(Message("starter.trace_pair")))
    return {"solver.cpp": _encoded(f"{solver}}}\n"), _SUPPORT: _encoded(trace)}


def _encoded(source: str) -> bytes:
    """Without a BOM, Visual C++ reads the system's code page, and a comment can eat a line."""
    return source.encode("utf-8" if source.isascii() else "utf-8-sig")


_STARTER_TRACE = """\
#ifndef JUDGE_TRACE_HPP
#define JUDGE_TRACE_HPP

#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

%s
template <class Variable, class Value>
void trace(const Variable&, const Value&, long long /* depth */ = 0) {}

%s
template <class Value>
void trace(std::pair<long long, long long>, const Value&, long long /* depth */ = 0) {}

#endif
"""

CPP = Declaration(
    title="C++",
    build=_build,
    encode=compiled.encode,
    signature=_signature,
    self_test={"solver.cpp": b"std::vector<int> first(int n) { trace(0, n); return {n}; }"},
    starter=_starter,
    explain_exit=_explain_exit,
    whole_program=WholeProgram(_is_main, _build_program),
    build_memory_mb=1024,
    package="g++",
    helpers=("as", "ld"),
    host_files=_host_files,
)
