"""Lets an import of a module that is not installed fail only when the module is used.

Many solvers import a library to draw with, and draw only under `__main__`. Such an import gives a
placeholder. It never enters `sys.modules`, so other code still finds that the module is missing.
"""

from __future__ import annotations

import builtins
import sys
from types import FunctionType

from . import crashes
from .import_survey import NEED_A_SCREEN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from types import FrameType
    from typing import Any, NoReturn

_real_import = builtins.__import__
_IS_FUNCTION = 0x01  # CO_OPTIMIZED, which the code of a module or a class body lacks.
_OPERATORS = (
    "add", "sub", "mul", "matmul", "truediv", "floordiv", "mod", "divmod", "pow", "lshift",
    "rshift", "and", "or", "xor",
)  # fmt: skip
_PARTS = (
    "getitem", "neg", "pos", "abs", "invert", *_OPERATORS, *(f"r{name}" for name in _OPERATORS),
)  # fmt: skip
_USES = (
    "bool", "len", "iter", "next", "reversed", "contains", "int", "float", "complex", "index",
    "round", "lt", "le", "gt", "ge", "str", "repr", "format", "bytes", "fspath", "enter", "exit",
    "instancecheck", "subclasscheck", "delitem",
)  # fmt: skip

_files: dict[str, dict[str, Any]] = {}
"""By the name of each file of the program, what `import_survey.describe` found in it."""


def defer_failures(files: dict[str, dict[str, Any]]) -> None:
    _files.update(files)
    vars(builtins)["__import__"] = _import


def _import(
    name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
) -> Any:
    top, is_star = name.partition(".")[0], "*" in (fromlist or ())
    # An `import` line passes its globals, and a call of `__import__` mostly does not.
    is_statement = not level and globals is not None
    names: Iterable[str] = ()
    try:
        if is_statement and top in NEED_A_SCREEN and _may_wait(top):
            if is_star:
                module = _real_import(name, fromlist=["*"])
                names = getattr(module, "__all__", None) or [n for n in vars(module) if n[0] != "_"]
            raise ModuleNotFoundError(f"No module named {top!r}", name=top)
        return _real_import(name, globals, locals, fromlist, level)
    except ImportError as error:
        if not (is_statement and error.name and _may_wait(top)):
            raise
        frame = _caller()
        place = [frame.f_code.co_filename, frame.f_lineno, frame.f_code.co_name]
        failure = _Failure(error, place, names)
    if is_star and not names:
        crashes.undefined.setdefault("*", failure.error())
    return NotInstalled(failure)


def _may_wait(module: str) -> bool:
    frame = _caller()
    missing = _files.get(frame.f_code.co_filename, {}).get("missing", ())
    return module in missing and not _is_caught(frame)


def _caller() -> FrameType:
    """The innermost frame that is not the judge's."""
    frame = sys._getframe(1)
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
    return frame


def _is_caught(frame: FrameType | None) -> bool:
    """Some `try` on the way here has a fallback for a failed import."""
    while frame:
        guarded = _files.get(frame.f_code.co_filename, {}).get("guarded", ())
        if any(first <= frame.f_lineno <= last for first, last in guarded):
            return True
        frame = frame.f_back
    return False


class _Failure:
    def __init__(self, error: ImportError, place: list[Any], names: Iterable[str]) -> None:
        """`names` are those that a star import gives, if they are known."""
        self.names = tuple(names)
        self._type, self._said, self._name, self._place = type(error), str(error), error.name, place
        self._printed = False

    def error(self) -> ImportError:
        error = self._type(self._said, name=self._name)
        vars(error)["imported_at"] = self._place
        return error

    def fail(self) -> NoReturn:
        if _is_caught(_caller()) and not self._printed:
            # An `except:` may turn this into a wrong answer, whose output should show the cause.
            self._printed = True
            print(f"{self._type.__name__}: {self._said}", file=sys.stderr)
        raise self.error()


class NotInstalled:
    """Stands for a missing module, and for whatever a file takes from it while it is imported."""

    __slots__ = ("_judge_failure",)
    _judge_failure: _Failure

    def __init__(self, failure: _Failure) -> None:
        object.__setattr__(self, "_judge_failure", failure)

    def _fail(self, *_arguments: object) -> NoReturn:
        self._judge_failure.fail()

    def _part(self, *_others: object) -> NotInstalled:
        """For `Grid = np.ndarray | None` and `def f(best=-np.inf)`, which compute nothing yet."""
        frame = _caller()
        if frame.f_code.co_flags & _IS_FUNCTION and not _is_at(frame, "imports"):
            self._fail()
        return self

    def _configure(self, /, *arguments: object, **options: object) -> Any:
        """For `matplotlib.use("Agg")` and `screen = set_mode(SIZE)`, outside of any function.

        They can change nothing but the missing module, and what they give is a placeholder too.
        """
        frame = _caller()
        is_harmless = not frame.f_code.co_flags & _IS_FUNCTION and _is_constant(
            (*arguments, *options.values())
        )
        if not (is_harmless or _is_at(frame, "settings")):
            self._fail()
        return self

    # `typing` compares and hashes its arguments, and the watcher whatever it finds.
    def __eq__(self, other: object) -> bool:
        if sys._getframe(1).f_code.co_filename in _files:
            self._fail()
        return self is other

    def __hash__(self) -> int:
        if sys._getframe(1).f_code.co_filename in _files:
            self._fail()
        return id(self)

    def __getattr__(self, name: str) -> Any:
        if name == "__all__":
            return self._judge_failure.names
        if name.startswith("__") and name != "__version__":
            raise AttributeError(name)
        return self._part(name)

    def __mro_entries__(self, _bases: object) -> tuple[type]:
        """A class may be derived from it, such as a window, but not be instantiated."""
        members = {
            "__new__": lambda *_arguments, **_options: self._fail(),
            "__init_subclass__": lambda *_arguments, **_options: None,
        }
        return (type("NotInstalled", (), members),)

    __call__ = __setitem__ = __setattr__ = _configure
    tolist = _fail  # How an answer or a trace would read it.


for _use in _USES:
    setattr(NotInstalled, f"__{_use}__", NotInstalled._fail)
for _use in _PARTS:
    setattr(NotInstalled, f"__{_use}__", NotInstalled._part)


def _is_constant(value: object) -> bool:
    if type(value) is tuple:
        return all(map(_is_constant, value))
    # A function is a callback, as in `Button(command=solve)`.
    kinds = (bool, int, float, str, bytes, FunctionType, NotInstalled)
    return value is None or type(value) in kinds


def _is_at(frame: FrameType, lines: str) -> bool:
    return frame.f_lineno in _files.get(frame.f_code.co_filename, {}).get(lines, ())
