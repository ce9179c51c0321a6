"""The languages that solvers may be written in."""

from judge.problems.terms import Language
from judge.sandbox.languages.declaration import Declaration
from judge.sandbox.languages.python import PYTHON

LANGUAGES: dict[Language, Declaration] = {Language.PYTHON: PYTHON}
