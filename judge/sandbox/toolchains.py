"""The compilers of this machine."""

import shutil
import subprocess

from judge.core.errors import JudgeError
from judge.core.terms import Language
from judge.sandbox.cache import cached_folder, fingerprint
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
    raise NoToolchain(
        f"{declaration.title} submissions need `{name}`, which is not on the PATH. "
        f"Install it (Debian and Ubuntu: `apt install {declaration.package}`) and grade again."
    )


def host_precompiled(language: Language) -> str:
    """The folder of what is prepared once for all builds, if the language has one."""
    compilers = host_compilers(language)
    if language not in precompile.MAKERS:
        return ""
    name = f"kit-{language}-{fingerprint(*compilers)}"
    try:
        return str(cached_folder(name, lambda folder: precompile.MAKERS[language](str(folder))))
    except subprocess.CalledProcessError as error:
        raise JudgeError(f"{compilers[0]} does not work; reinstall it.\n{error.stderr}") from error
