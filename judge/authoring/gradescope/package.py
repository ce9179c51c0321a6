"""Makes the zip that an instructor uploads: the problem, the judge, and the scripts to run it."""

import json
import sys
import zipfile
from pathlib import Path

from judge.authoring.gradescope import PROBLEM_FOLDER, SETTINGS_FILE
from judge.authoring.gradescope.contents import contents
from judge.core.errors import Flaw, ProblemError
from judge.core.locales import current_locale
from judge.core.messages import Message
from judge.files.archives import write_zip
from judge.problems.model import Problem
from judge.resources import TEMPLATES
from judge.sandbox.inside.precompile import COMPILERS
from judge.sandbox.languages import LANGUAGES


def autograder_zip(problem: Problem, seed: int) -> bytes:
    settings = {"problem": problem.name, "seed": seed, "locale": current_locale()}
    needed = contents()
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
            "requirements.txt": "".join(f"{line}\n" for line in needed.requirements).encode(),
            "python-version.txt": b"%d.%d\n" % sys.version_info[:2],
            "compilers.txt": "".join(compilers).encode(),
            **{f"{PROBLEM_FOLDER}/{name}": data for name, data in problem.files.items()},
            **{f"lib/{name}": data for name, data in needed.files.items()},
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
        message = Message("gradescope.not_an_autograder")
        remedy = Message("gradescope.not_an_autograder_remedy")
        raise ProblemError([Flaw(str(path), None, message, remedy)]) from None
