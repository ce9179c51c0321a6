"""Finds the source files of a hand-in, under whatever name and in whatever encoding."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePosixPath

from judge.core.messages import Message
from judge.core.terms import Language
from judge.files.archives import ArchiveLimits
from judge.files.source_text import as_python_reads, source_text
from judge.files.text import decode
from judge.intake import functions
from judge.intake.formats import Format
from judge.intake.unpacking import HandedFile

SOURCE_LIMITS = ArchiveLimits(files=100, file_bytes=256 * 2**10, total_bytes=2**20)
"""For what enters the sandbox."""

SUFFIXES = {
    ".py": Language.PYTHON,
    ".go": Language.GO,
    ".cpp": Language.CPP,
    ".cc": Language.CPP,
    ".cxx": Language.CPP,
    ".java": Language.JAVA,
}
HEADERS = {".h", ".hpp", ".hh", ".hxx", ".inl", ".ipp", ".tpp"}
OTHER_LANGUAGES = {".c", ".cs", ".rs", ".js", ".ts", ".kt", ".rb", ".m", ".jl", ".hs"}
_SYNONYMS = {".pyw": ".py", ".py3": ".py", ".python": ".py", ".c++": ".cpp"}
# What Notepad, a browser or a course system appends: `solver.py.txt`, `solver.py (1)`.
_NAME = re.compile(
    r"(?P<stem>.*?)(?P<suffix>{})(?:[ _-]?\(?\d+\)?)?(?:\.txt|\.text|(?P=suffix))*[ .]*".format(
        "|".join(map(re.escape, [*_SYNONYMS, *SUFFIXES, *HEADERS]))
    ),
    re.IGNORECASE,
)
_IMPORT_LINE = re.compile(r"(?m)^[ \t]*(?:from|import|#[ \t]*include)\b(.*?\([^()]*\)|.*)")
_CODING_LINE = re.compile(r"\A((?:[^\n]*\n)??[ \t\f]*#[^\n]*?coding[:=][ \t]*)[-\w.]+")


@dataclass(frozen=True, eq=False)
class SourceFile:
    file: HandedFile
    path: str
    """With the ending that its language needs."""
    language: Language
    known_starters: frozenset[str] = field(default=frozenset(), repr=False)
    """As `without_layout` gives them."""

    @cached_property
    def text(self) -> str:
        return source_text(self.file.data)

    @cached_property
    def functions(self) -> dict[str, str]:
        return functions.functions(self.text, self.language)

    @cached_property
    def written(self) -> set[str]:
        return {name for name, body in self.functions.items() if body != functions.STUB}

    @cached_property
    def imported_names(self) -> set[str]:
        """Every word of its import and include lines, in lower case. Java needs no such line."""
        if self.language is Language.JAVA:
            return functions.java_classes_used(self.text)
        return set(re.findall(r"\w+", " ".join(_IMPORT_LINE.findall(self.text)).lower()))

    @cached_property
    def holds_code(self) -> bool:
        return functions.holds_code(self.text, self.language)

    @cached_property
    def is_handed_out(self) -> bool:
        """It is one of the problem's own files, untouched."""
        return without_layout(self.text) in self.known_starters

    @cached_property
    def is_trace_module(self) -> bool:
        """`judge_trace`, or a copy of it. The sandbox has its own."""
        stem = PurePosixPath(self.path).stem.lower()
        name = "judgetrace" if self.language is Language.JAVA else "judge_trace"
        return stem == name or (name in stem and [*self.functions] == ["trace"])

    @cached_property
    def is_work(self) -> bool:
        """It holds code that the student wrote."""
        only_stubs = self.functions and not self.written
        return self.holds_code and not (only_stubs or self.is_handed_out or self.is_trace_module)

    @cached_property
    def name(self) -> str:
        return PurePosixPath(self.path).name

    @property
    def is_renamed(self) -> bool:
        return self.path.lower() != self.file.path.lower()

    def notes(self) -> Iterator[Message]:
        """What the judge assumed in order to read it."""
        if self.is_renamed:
            yield Message("intake.renamed", name=self.file.name, used=self.name)
        if as_python_reads(self.file.data) is None:
            decoded = decode(self.file.data, errors="replace")
            if decoded.guessed:
                yield Message("intake.encoding", name=self.file.name, encoding=decoded.encoding)

    def program_files(self) -> dict[str, bytes]:
        return {self.path: self.for_sandbox()}

    def for_sandbox(self) -> bytes:
        """As it came if its compiler reads that rightly, and otherwise as UTF-8."""
        if self.language is not Language.PYTHON:
            return as_utf8(self.file.data)
        return python_for_sandbox(self.file.data)


def python_for_sandbox(data: bytes) -> bytes:
    if as_python_reads(data) is not None and not data.endswith(b"\x1a"):
        return data
    return _CODING_LINE.sub(r"\1utf-8", source_text(data)).encode()


def as_utf8(data: bytes) -> bytes:
    text = source_text(data).encode()
    return data if data.replace(b"\r\n", b"\n") == text else text


def without_layout(text: str) -> str:
    """The same for a file that an editor has only saved again."""
    return "".join(text.split())


def meant_path(path: str) -> str | None:
    """`solver.py` for `solver.PY` or `solver.py.txt`; None if the name is not that of source."""
    folder, slash, name = path.rpartition("/")
    if found := _NAME.fullmatch(name):
        suffix = found["suffix"].lower()
        return f"{folder}{slash}{found['stem'] or 'solver'}{_SYNONYMS.get(suffix, suffix)}"
    return None


def by_name(file: HandedFile, known_starters: frozenset[str]) -> SourceFile | None:
    path = meant_path(file.path)
    language = SUFFIXES.get(PurePosixPath(path or "").suffix)
    if path and language and file.format in (Format.TEXT, Format.EMPTY):
        return SourceFile(file, path, language, known_starters)
    return None


def by_content(file: HandedFile, known_starters: frozenset[str]) -> SourceFile | None:
    """For a text such as `homework` or `solution.txt`."""
    if file.format is not Format.TEXT or len(file.data) > SOURCE_LIMITS.file_bytes:
        return None
    if file.suffix in OTHER_LANGUAGES or file.suffix == ".md":
        return None
    # Keywords are ASCII, so the slow detection of an encoding can wait until this is source.
    encoding = None if b"\0" in file.data else "utf-8"
    text = decode(file.data, encoding, errors="replace").text
    language = functions.language_of(text.replace("\r", "\n"))
    if language is None:
        return None
    suffix = next(suffix for suffix in SUFFIXES if SUFFIXES[suffix] is language)
    path = PurePosixPath(file.path)
    stem = path.stem.removesuffix(suffix).removesuffix(f"_{suffix[1:]}") or "solver"
    return SourceFile(file, str(path.with_name(stem + suffix)), language, known_starters)
