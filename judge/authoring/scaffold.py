"""The files of a new problem, and the schema that lets an editor check them."""

import codecs
import json
from collections.abc import Mapping
from pathlib import Path

from judge.core.errors import Flaw, ProblemError
from judge.core.messages import Message
from judge.files.archives import read_folder
from judge.kinds.kind import Kind
from judge.problems.loading import PROBLEM_FILE, PROBLEM_LIMITS
from judge.problems.schema import json_schema

SCHEMA_FILE = "problem.schema.json"
_EDITOR_LINE = f"# yaml-language-server: $schema={SCHEMA_FILE}\n".encode()


def editor_schema() -> str:
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return json.dumps(dialect | json_schema(), indent=2) + "\n"


def template(kind: Kind) -> dict[str, bytes]:
    return read_folder(kind.folder / "scaffold", PROBLEM_LIMITS)


def write_problem(files: Mapping[str, bytes], folder: Path) -> list[str]:
    """Write a problem's files, with the schema beside them, into a folder that has none of them."""
    text = files[PROBLEM_FILE].removeprefix(codecs.BOM_UTF8)
    if b"yaml-language-server:" not in text:
        text = _EDITOR_LINE + text
    files = {**files, PROBLEM_FILE: text, SCHEMA_FILE: editor_schema().encode()}
    if taken := [folder / name for name in files if (folder / name).exists()]:
        flaw = Flaw(
            str(taken[0]),
            None,
            Message("command.file_exists"),
            Message("command.file_exists_remedy"),
        )
        raise ProblemError([flaw])
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return sorted(files)
