"""Chooses the source files to grade, where a hand-in holds a starter or several versions.

Files are taken in order of how plainly they were handed in: named as source before renamed, and
loose before packed. A later file joins the program unless it is another version of a file that is
in it already. A starter gives way to work, wherever each of them lies.
"""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from judge.core.errors import SubmissionError
from judge.core.messages import Message
from judge.core.terms import Language
from judge.files.archives import ArchiveError
from judge.intake.sources import SOURCE_LIMITS, SourceFile

_TEST = re.compile(r"(?i:^tests?[_.]|_tests?\.)|^Test[A-Z]\w*\.java|Test(?:s|er)?\.java")


@dataclass
class Selection:
    sources: list[SourceFile] = field(default_factory=list)
    unread: list[Message] = field(default_factory=list)
    notes: list[Message] = field(default_factory=list)
    passed_over: set[str] = field(default_factory=set)
    """The paths of the archives and files that hold another version."""

    @property
    def work(self) -> list[SourceFile]:
        return [source for source in self.sources if source.is_work]

    def add(self, sources: list[SourceFile]) -> None:
        """Consider these, after all that were added before."""
        ranks: dict[tuple[int, bool], list[SourceFile]] = defaultdict(list)
        for source in sources:
            ranks[len(source.file.archives), source.is_renamed].append(source)
        for rank in sorted(ranks):
            self._add_rank(ranks[rank])

    def _add_rank(self, sources: list[SourceFile]) -> None:
        sources = [s for s in sources if self.passed_over.isdisjoint(s.file.archives)]
        copies = {(source.name, source.file.data) for source in self.sources if source.file.data}
        new = [source for source in sources if (source.name, source.file.data) not in copies]
        try:
            SOURCE_LIMITS.enforce((s.file.path, len(s.file.data)) for s in self.sources + new)
        except ArchiveError as error:
            if not self.work:
                raise
            for origin in sorted({_origin(source) for source in new}):
                self._pass_over(
                    origin, Message("intake.not_graded", name=origin, reason=error.message)
                )
            return
        texts = {source.text for source in self.work}
        new = [source for source in new if source.text not in texts or self._is_imported(source)]
        earlier = self.sources
        self.sources = earlier + new
        self._drop_starters()
        earlier_work = [source for source in earlier if source in self.work]
        for source in new:
            rival = next((other for other in earlier_work if _compete(source, other)), None)
            if rival and source in self.sources and not self._is_imported(source):
                origin = _origin(source)
                message = Message("intake.other_version", name=origin, graded=rival.file.path)
                self._pass_over(origin, message)

    def _pass_over(self, origin: str, message: Message) -> None:
        self.unread.append(message)
        self.passed_over.add(origin)
        self.sources = [source for source in self.sources if _origin(source) != origin]

    def _drop_starters(self) -> None:
        for source in list(self.sources):
            others = [other for other in self.work if other is not source]
            if self._is_imported(source):
                continue
            better = next((other for other in others if _gives_way(source, other)), None)
            if better is None:
                continue
            self.sources.remove(source)
            name, graded = source.file.path, better.file.path
            same = all(source.functions[f] == better.functions.get(f) for f in source.written)
            if source.is_work and not same:
                self.unread.append(Message("intake.other_version", name=name, graded=graded))
            elif source.holds_code:
                self.notes.append(Message("intake.starter_left_out", name=name, graded=graded))

    def _is_imported(self, source: SourceFile) -> bool:
        """Some work needs it, and no other work of that name could be meant."""
        name = source.name.lower()
        others = [other for other in self.sources if other is not source]
        stem = name.rpartition(".")[0]
        return all(other.name.lower() != name for other in others if other.is_work) and any(
            stem in other.imported_names
            for other in others
            if other.language is source.language and not _TEST.search(other.name)
            if other.is_work or other.name == "__init__.py"
        )

    def require_one_language(self) -> None:
        own = self.work or [s for s in self.sources if s.holds_code and not s.is_trace_module]
        examples = {source.language: source.file.name for source in own}
        if len(examples) > 1:
            message = Message("intake.mixed_languages", names=list(examples.values()))
            raise SubmissionError(message, unread=bool(self.work))
        self.sources = [source for source in self.sources if source.language in examples]


def _gives_way(source: SourceFile, work: SourceFile) -> bool:
    """The source is a starter, or an earlier state, of the work."""
    if source.is_trace_module:
        return False
    if source.language is not work.language:
        return not source.is_work
    if not source.is_work:
        same = source.path == work.path or not work.written.isdisjoint(source.functions)
        return same or (_is_unused_starter(source) and not _TEST.search(work.name))
    stubs = source.functions.keys() - source.written
    return bool(stubs & work.written) and source.written <= work.written


def _is_unused_starter(source: SourceFile) -> bool:
    """It would hide that the work's function is misspelt. Only Python's files stand alone."""
    unwritten = bool(source.functions) and not source.written
    has_classes = any("." in name for name in source.functions)
    is_module = source.language is Language.PYTHON and source.name != "__init__.py"
    return unwritten and is_module and not has_classes


def _compete(source: SourceFile, other: SourceFile) -> bool:
    """They are two versions, not two parts of one program."""
    if not source.is_work or source.language is not other.language:
        return source.is_work
    if source.name.lower() == other.name.lower():
        return True
    if _TEST.search(source.name) or _TEST.search(other.name):
        return False
    return not source.written.isdisjoint(other.written)


def _origin(source: SourceFile) -> str:
    """What is graded or passed over as a whole: its archive, or else the file itself."""
    return source.file.archives[-1] if source.file.archives else source.file.path
