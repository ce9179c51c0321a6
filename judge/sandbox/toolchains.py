"""The compilers of this machine."""

import shutil
import subprocess
import tempfile
from pathlib import Path

from judge.core.errors import JudgeError
from judge.core.messages import Message
from judge.core.terms import Language
from judge.sandbox.cache import cached_folder, fingerprint
from judge.sandbox.faults import require_room
from judge.sandbox.inside import precompile
from judge.sandbox.languages import LANGUAGES


class NoToolchain(JudgeError):
    """A language cannot be run here, though others may."""


def host_compilers(language: Language) -> list[str]:
    """Where its compiler is; nothing for Python."""
    declaration = LANGUAGES[language]
    name = precompile.COMPILERS.get(language)
    if name is None:
        return []
    if path := shutil.which(name):
        return [path]
    details = {"language": declaration.title, "compiler": name, "package": declaration.package}
    raise NoToolchain(Message("sandbox.no_compiler", **details))


def sources_mark(language: Language) -> str:
    """The end of a cached name, which changes with the judge's own precompiled code."""
    sources = LANGUAGES[language].precompiled_sources()
    return f"-{precompile.digest(sources)}" if sources else ""


def host_precompiled(language: Language, repair: bool = False) -> str:
    """The cached folder of what all builds share, such as Go's standard library; "" if none."""
    compilers = host_compilers(language)
    if language not in precompile.MAKERS:
        return ""
    name = f"precompiled-{language}-{fingerprint(*compilers)}{sources_mark(language)}"
    make, sources = precompile.MAKERS[language], LANGUAGES[language].precompiled_sources()
    try:
        return str(cached_folder(name, lambda folder: make(str(folder), sources), repair))
    except subprocess.CalledProcessError as error:
        require_room(Path(tempfile.gettempdir()))
        message = Message("sandbox.compiler_broken", compiler=compilers[0], output=error.stderr)
        raise JudgeError(message) from error
