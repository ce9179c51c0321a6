"""Makes the zip."""

import json
import zipfile
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path

import judge
import reference
from judge.authoring.gradescope import PROBLEM_FOLDER, SETTINGS_FILE
from judge.core.errors import Flaw, ProblemError
from judge.files.archives import write_zip
from judge.problems.model import Problem
from judge.resources import PROBLEMS, TEMPLATES
from judge.sandbox.inside.precompile import COMPILERS
from judge.sandbox.languages import LANGUAGES

_REQUIREMENTS = ("platformdirs", "pydantic", "pyyaml")
_LEFT_OUT = {"_data", "classroom", "cli", "copies", "course", "__pycache__"}


def autograder_zip(problem: Problem, seed: int) -> bytes:
    settings = {"problem": problem.name, "seed": seed}
    requirements = (f"{name}=={version(name)}\n" for name in _REQUIREMENTS)
    compilers = (
        f"{COMPILERS[language]} {LANGUAGES[language].package}\n"
        for language in problem.languages
        if language in COMPILERS
    )
    scripts = TEMPLATES / "authoring" / "gradescope"
    return write_zip(
        {
            # Read as text, because a checkout on Windows may have CRLF, which bash refuses.
            **{path.name: path.read_text("utf-8").encode() for path in scripts.iterdir()},
            SETTINGS_FILE: json.dumps(settings).encode(),
            "requirements.txt": "".join(requirements).encode(),
            "compilers.txt": "".join(compilers).encode(),
            **{f"{PROBLEM_FOLDER}/{name}": data for name, data in problem.files.items()},
            **dict(_tree(Path(judge.__file__).parent, "lib/judge")),
            **dict(_tree(Path(reference.__file__).parent, "lib/reference")),
            **dict(_tree(PROBLEMS / "maps", "lib/judge/_data/problems/maps")),
        }
    )


def earlier_seed(path: Path) -> int | None:
    """The seed of the autograder at this path; None if there is no file."""
    if not path.exists():
        return None
    try:
        with zipfile.ZipFile(path) as archive:
            return int(json.loads(archive.read(SETTINGS_FILE))["seed"])
    except (zipfile.BadZipFile, KeyError, TypeError, ValueError):
        message = "This file exists, and is not an autograder of the judge."
        raise ProblemError([Flaw(str(path), None, message, "Name another with --out.")]) from None


def _tree(folder: Path, prefix: str) -> Iterator[tuple[str, bytes]]:
    for path in folder.iterdir():
        if path.name in _LEFT_OUT:
            continue
        if path.is_dir():
            yield from _tree(path, f"{prefix}/{path.name}")
        else:
            yield f"{prefix}/{path.name}", path.read_bytes()
