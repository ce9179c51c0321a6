"""Java, built and called by the classes in `support/java/`."""

import re
import shutil
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path, PurePosixPath

from judge.core.signature import INT, TEXT, DictOf, ListOf, Signature, TupleOf, Type
from judge.sandbox.inside import precompile
from judge.sandbox.languages import compiled, java_crashes, java_starter
from judge.sandbox.languages.declaration import Build, Declaration, Runtime, WholeProgram
from judge.sandbox.protocol import Frame, Program

_YOUNG_MB = 24
"""The part of the heap for new objects. A solver has `memory_mb` besides."""
_RUNTIME_MB = _YOUNG_MB + 32 + 104
"""With the call's stack, and the JVM's own code and tables."""
_TRACE_FILE = "JudgeTrace.java"
_NOT_CODE = re.compile(
    rb'''//[^\n]*|/\*.*?(?:\*/|\Z)|""".*?(?:"""|\Z)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n]){1,8}\'''',
    re.DOTALL,
)
# A definition: a type, a name, its parameters, perhaps what it throws, and `{`.
_METHOD = re.compile(
    rb"(?:\b(?!(?:new|else|record|public|private|protected)\b)[\w$]++|[>\]])\s*+"
    rb"(?!(?:if|for|while|switch|catch|try|synchronized)\b)([A-Za-z]\w*+)\s*+"
    rb"\([^(){};]{0,1000}+\)[\w\s.,\[\]]{0,200}+\{"
)
_TEST_FRAMEWORK = re.compile(rb"\bimport\s+(?:static\s+)?(?:org\.junit|junit|org\.testng)\.")
_PACKAGE = re.compile(rb"\bpackage\s+([\w.]+)\s*;")
_IMPORTS_TRACE = re.compile(rb"\bimport\s+(?:static\s+)?([\w.]+)\.JudgeTrace\b")
_DEFINES_TRACE = re.compile(rb"\b(?:class|interface)\s+JudgeTrace\b")
# These need a screen or a loudspeaker, and would bring their libraries into the image.
_DESKTOP = re.compile(r"lib(awt_xawt|atk-wrapper|jawt|splashscreen|jsound|fontmanager)\.so")


def _code(source: bytes) -> bytes:
    """Without comments and strings, on the same lines."""
    return _NOT_CODE.sub(lambda found: b" " + b"\n" * found[0].count(b"\n"), source)


def _find(code: bytes) -> Iterator[tuple[bytes, int]]:
    return ((found[1], found.start(1)) for found in _METHOD.finditer(code))


def _sources(program: Program) -> dict[str, bytes]:
    """Without copies, and without what needs a build tool: unit tests and module descriptors."""
    paths: dict[bytes, str] = {}
    for path, data in sorted(program.files.items()):
        is_descriptor = PurePosixPath(path).name in ("module-info.java", "package-info.java")
        if path.endswith(".java") and not (is_descriptor or _TEST_FRAMEWORK.search(_code(data))):
            paths.setdefault(data.removeprefix(b"\xef\xbb\xbf"), path)
    return {path: data for data, path in paths.items()}


def _with_trace_classes(sources: Mapping[str, bytes]) -> dict[str, bytes]:
    """The starter's class in each package that may name it, in case it was not handed in."""
    wanted, present = set(), set()
    for code in map(_code, sources.values()):
        package = found[1] if (found := _PACKAGE.search(code)) else b""
        if _DEFINES_TRACE.search(code):
            present.add(package)
        elif imported := _IMPORTS_TRACE.findall(code):
            wanted.update(imported)
        elif re.search(rb"\bextends\s+JudgeTrace\b", code):
            wanted.add(package)
    return dict(sources) | {
        f"<{package.decode()}>/{_TRACE_FILE}": (package and b"package %b;" % package)
        + java_starter.TRACE_CLASS
        for package in sorted(wanted - present)
    }


def _build(program: Program, signature: Signature, precompiled: str) -> Build:
    sources = _sources(program)
    by_file = compiled.functions_by_file(sources, _find, _code)
    defined = {name: place for found in by_file.values() for name, place in found.items()}
    defined.pop("main", None)
    # `find_all` may be spelt `findAll`.
    spelt = {re.sub(r"\B([A-Z])", r"_\1", name).lower(): place for name, place in defined.items()}
    # What looks like a starter may be a class that the rest needs.
    used = b"\n".join(_code(sources[path]) for path in by_file)
    kept = {
        path: source
        for path, source in sources.items()
        if path in by_file or _is_needed(source, used)
    }
    return _compilation(kept, _shapes(signature), precompiled, spelt | defined)


def _is_main(path: str, source: bytes) -> bool:
    return path.endswith(".java") and bool(re.search(rb"\bvoid\s+main\s*\(", _code(source)))


def _build_program(program: Program, main: str, precompiled: str) -> Build:
    others = {path: data for path, data in _sources(program).items() if path != main}
    own = program.files[main].removeprefix(b"\xef\xbb\xbf")
    sources = {main: own} | {path: data for path, data in others.items() if data != own}
    return _compilation(sources, main, precompiled, {})


def _is_needed(source: bytes, rest: bytes) -> bool:
    classes = rb"\b(?:class|interface|enum|record)\s+(\w+)"
    own = set(re.findall(classes, _code(source))) - set(re.findall(classes, rest))
    return not own.isdisjoint(re.findall(rb"\w+", rest))


def _compilation(
    sources: Mapping[str, bytes], target: str, precompiled: str, functions: Mapping[str, Frame]
) -> Build:
    """`target` is as in `Program.java`."""
    # One file holds all the sources, since a JVM with no locale opens only ASCII names.
    sources = _with_trace_classes(sources)
    texts = [text for path, source in sources.items() for text in (path.encode(), source)]
    listing = b"%d\n%b%d\n" % (len(target.encode()), target.encode(), len(sources))
    listing += b"".join(b"%d\n%b" % (len(text), text) for text in texts)
    ready = precompile.java_classes(precompiled, _support())
    classes = f"{ready}{{pathsep}}classes"
    builder = [*_java(precompiled, 512), "-Xss16m", "-cp", classes, "judge_support.Builder"]
    # An image that another release of the judge built has other classes.
    support = [*_java(precompiled, 512), *precompile.java_support_arguments("classes", _support())]
    files = {"sources": listing, **{name: text.encode() for name, text in _support().items()}}
    return Build(files, [builder], functions, unless_present={ready: support})


def _shapes(signature: Signature) -> str:
    """The parameters, as `Shape.java` reads them."""

    def letters(type_: Type) -> str:
        match type_:
            case ListOf(item):
                return f"L{letters(item)}"
            case DictOf(key, value):
                return f"D{letters(key)}{letters(value)}"
            case TupleOf(items):
                return f"P{letters(items[0])}"
        return {INT: "i", TEXT: "s"}[type_]

    keys = {parameter.ordered_keys for parameter in signature.parameters}
    return "".join(
        "!" * each.in_place + "?" * (each.name in keys) + letters(each.type)
        for each in compiled.parameters(signature)
    )


def _java(precompiled: str, heap_mb: int) -> list[str]:
    archive = f"-XX:SharedArchiveFile={precompiled}/{precompile.JAVA_ARCHIVE}"
    heap = [f"-Xmx{heap_mb + _YOUNG_MB}m", f"-Xms{_YOUNG_MB + 8}m", f"-Xmn{_YOUNG_MB}m"]
    return ["java", *precompile.JVM_OPTIONS, archive, *heap]


def _command(precompiled: str, memory_mb: int) -> list[str]:
    # The verifier would ask for the guard of Sharing.java at once. Only javac's code is loaded.
    unverified = ["-XX:+UnlockDiagnosticVMOptions", "-XX:-BytecodeVerificationRemote"]
    main = ["-cp", "{program}", "judge_support.Runner"]
    return [*_java(precompiled, memory_mb), *unverified, *main]


@cache
def _support() -> dict[str, str]:
    folder = Path(__file__).parent / "support" / "java"
    return {path.name: path.read_text("utf-8") for path in sorted(folder.glob("*.java"))}


def _host_files() -> Iterator[str]:
    javac = shutil.which("javac")
    if not javac:
        return
    home = Path(javac).resolve().parents[1]
    yield from (f"{home}/bin/java", f"{home}/release")
    for folder in ("lib", "conf"):
        for path in (home / folder).rglob("*"):
            is_bulk = path.suffix in (".jsa", ".sym", ".zip") or path.name == "cacerts"
            if not is_bulk and not _DESKTOP.fullmatch(path.name):
                yield str(path)


JAVA = Declaration(
    title="Java",
    build=_build,
    encode=compiled.encode,
    signature=java_starter.signature_line,
    self_test={
        "Solver.java": b"class Solver { int[] first(int n) { trace(0, n); return new int[] {n}; } }"
    },
    starter=java_starter.starter,
    read_crash=java_crashes.read_crash,
    whole_program=WholeProgram(_is_main, _build_program),
    runtime=Runtime(_command, _RUNTIME_MB),
    build_memory_mb=768,
    package="default-jdk-headless",
    host_files=_host_files,
    precompiled_sources=_support,
)
