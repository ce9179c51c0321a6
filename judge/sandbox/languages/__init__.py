"""The languages that solvers may be written in.

To add one, write a module here with its `Declaration`, and a file in `support/` that reads a call's
input (see `compiled.encode`) and writes the lines that `judge.sandbox.records` reads. Then list it
below, and name its compiler in `inside/precompile.py`. `judge doctor` runs its self-test.
"""

from collections.abc import Mapping
from dataclasses import replace

from judge.core.signature import Signature
from judge.core.terms import Language
from judge.sandbox.languages.compiled import UNWRITTEN
from judge.sandbox.languages.cpp import CPP
from judge.sandbox.languages.declaration import SELF_TEST, Declaration
from judge.sandbox.languages.go import GO
from judge.sandbox.languages.java import JAVA
from judge.sandbox.languages.python import PYTHON

LANGUAGES: dict[Language, Declaration] = {
    Language.PYTHON: PYTHON,
    Language.GO: GO,
    Language.CPP: CPP,
    Language.JAVA: JAVA,
}


def starter_files(language: Language, entries: Mapping[str, Signature]) -> dict[str, bytes]:
    """For a compiled language: a stub for each function, and a `trace` that does nothing."""
    starter = LANGUAGES[language].starter
    assert starter, "A Python starter is part of the handout."
    return starter(entries)


def trace_files(language: Language) -> dict[str, bytes]:
    """Only the `trace` that does nothing, for a program that has no function of the judge's."""
    files = starter_files(language, {"first": replace(SELF_TEST, example=(1,))})
    return {name: data for name, data in files.items() if UNWRITTEN.encode() not in data}
