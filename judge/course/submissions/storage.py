"""Folders and results, as they are kept in the database."""

import io
import zipfile
from collections.abc import Mapping

from judge.course.models import Blob
from judge.files.archives import write_zip
from judge.files.source_text import source_text
from judge.grading.result import Result, Source


def keep_files(files: Mapping[str, bytes]) -> Blob:
    return Blob.keep(write_zip(files))


def files(blob: Blob) -> dict[str, bytes]:
    """Without the limits on uploads: what was once accepted must always open."""
    with zipfile.ZipFile(io.BytesIO(blob.read())) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def sources(blob: Blob) -> list[Source]:
    return [Source(name, source_text(data)) for name, data in sorted(files(blob).items())]


def result(blob: Blob) -> Result:
    return Result.from_json(blob.read())
