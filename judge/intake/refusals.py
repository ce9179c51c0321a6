"""Says what a file that cannot be read really is, and why a hand-in holds no program."""

from judge.core.errors import SubmissionError
from judge.core.messages import Message, sentences
from judge.core.terms import Language
from judge.intake.formats import ARCHIVES, Format
from judge.intake.functions import parse_python
from judge.intake.notebooks import is_notebook
from judge.intake.sources import OTHER_LANGUAGES, SourceFile, by_name, meant_path
from judge.intake.unpacking import HandedFile

_ARCHIVE_SUFFIXES = {".zip", ".tar", ".tgz", ".gz", ".bz2", ".xz", ".rar", ".7z", ".zst", ".zipx"}
_NAMED_IN_A_REFUSAL = 3


def why_unreadable(file: HandedFile, work: list[SourceFile]) -> Message | None:
    """A message if the file may hold a program, but the judge cannot read it."""
    name, found = file.path, file.format
    if file.refusal:
        return Message("intake.archive_refused", name=name, reason=file.refusal)
    if file.is_packed or found is Format.EMPTY:
        return None
    if found is Format.TEXT:
        if file.suffix in _ARCHIVE_SUFFIXES:
            return Message("intake.not_an_archive", name=name)
        # Beside real work, JavaScript is part of a saved web page.
        if file.suffix in OTHER_LANGUAGES and not (work and file.suffix == ".js"):
            return Message("intake.other_language", name=name)
        return None
    if not (found in ARCHIVES or file.suffix in _ARCHIVE_SUFFIXES or meant_path(name)):
        # `solver.py.docx` may be the work, but beside a real program it is a printout.
        named_after_source = meant_path(name.rpartition(".")[0])
        if work or not named_after_source:
            return None
    return Message(f"intake.is_{found}", name=name)


def refusal(handed: list[HandedFile], unreadable: list[Message]) -> SubmissionError:
    """Why none of these files is a program."""
    if unreadable:
        return SubmissionError(sentences(*unreadable[:_NAMED_IN_A_REFUSAL]), unread=True)
    files = [file for file in handed if not file.is_packed]
    if not files:
        return SubmissionError(Message("intake.no_files"))
    sources = [(file, by_name(file, frozenset())) for file in files]
    traces = [source for _, source in sources if source and source.is_trace_module]
    for source in traces:
        if source.written - {"trace"}:
            message = Message("intake.work_in_trace_module", name=source.file.path)
            return SubmissionError(message, unread=True)
    own = [(file, source) for file, source in sources if source not in traces]
    if not own:
        return SubmissionError(Message("intake.only_trace_module"))
    names = [file.name for file, _ in own]
    if all(file.format is Format.EMPTY for file, _ in own):
        return SubmissionError(Message("intake.empty", names=names, count=len(names)))
    if blank := [file.name for file, source in own if source or is_notebook(file)]:
        message = Message("intake.no_program", names=blank, count=len(blank))
        unread = any(
            _may_say_something(source) if source else file.format is not Format.EMPTY
            for file, source in own
        )
        return SubmissionError(message, unread)
    message = Message("intake.no_source", names=names)
    if len(own) == 1 and (found := own[0][0].format) is not Format.TEXT:
        message = sentences(Message(f"intake.is_{found}", name=names[0]), message)
    return SubmissionError(message, unread=True)


def _may_say_something(source: SourceFile) -> bool:
    """Prose, such as a link to the work, and not merely comments and imports."""
    return source.language is Language.PYTHON and parse_python(source.text) is None
