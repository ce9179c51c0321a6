"""Folders and results, as they are kept in the database."""

import io
import json
import zipfile
from collections.abc import Mapping

from judge.core.message_json import add_codes, with_codes
from judge.core.messages import Message
from judge.core.terms import Language
from judge.course.models import Blob, Submission
from judge.files.archives import write_zip
from judge.files.source_text import source_text
from judge.grading.result import Result, Source
from judge.intake.submission import Submission as Program
from judge.sandbox.inside.cells import in_order


def keep_files(files: Mapping[str, bytes]) -> Blob:
    return Blob.keep(write_zip(files))


def files(blob: Blob) -> dict[str, bytes]:
    return unzipped(blob.read())


def unzipped(data: bytes) -> dict[str, bytes]:
    """Without the limits on uploads: what was once accepted must always open."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def program_blob(program: Program) -> Blob:
    """Not yet saved."""
    return Blob.of(write_zip(program.files))


def intake_notes(program: Program) -> str:
    messages = [program.notes, program.unread]
    texts = [list(each) for each in messages]
    stored = {"texts": texts, "codes": add_codes(messages, texts)}
    return json.dumps(stored) if any(messages) else ""


def program_of(submission: Submission) -> Program:
    return program(submission.language, files(submission.archive), submission.intake_notes)


def program(language: str, contents: Mapping[str, bytes], stored_notes: str) -> Program:
    stored = json.loads(stored_notes or '{"texts": [[], []], "codes": null}')
    texts = stored["texts"]
    messages = [tuple(map(Message.verbatim, each)) for each in texts]
    notes, unread = with_codes(messages, texts, stored["codes"])
    return Program(Language(language), contents, notes=notes, unread=unread)


def sources(blob: Blob) -> list[Source]:
    stored = files(blob)
    return [Source(name, source_text(stored[name])) for name in sorted(stored, key=in_order)]


def result(blob: Blob) -> Result:
    return Result.from_json(blob.read())
