"""Imports a submission's modules from their compiled code."""

from __future__ import annotations

import builtins
import os
import posixpath
import sys
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType

from . import cells, data_files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# The top folder as a package, for relative imports and for files named like standard modules.
# No `import` line can spell this name, so it hides none of the student's modules.
_TOP = "hand-in"


class Unreadable(SyntaxError):
    """A file that did not compile was imported. The argument is the crash report."""


class MissingFile(ModuleNotFoundError):
    """A file that the assignment asks for was imported, and is absent. The argument is its name."""


class Importer:
    """The student's imports see the student's files first; the standard library's never do."""

    def __init__(self, survey: dict[str, Any], entry_path: str) -> None:
        self._code = {
            path: code for path, code in survey["code"].items() if not cells.notebook_of(path)
        }
        self._data, entry_path = survey["data"], cells.notebook_of(entry_path) or entry_path
        self._top_folder = ""
        # By dotted name: the file, or None for a folder without `__init__.py`.
        self._files: dict[str, str | None] = {_TOP: None}
        self._packages = {_TOP}
        self._shadows: dict[str, str] = {}
        self._absent: set[str] = set()
        for path in self._code:
            self._add([_TOP, *_parts(path)], path)

        # Python looks beside the script. Other folders come after it, for code that adds them
        # to `sys.path`.
        home = self._home = posixpath.dirname(entry_path)
        folders = {folder for path in self._code for folder in _folders(path)}
        for folder in sorted(folders, key=lambda f: (f != home, f not in _folders(home), f)):
            self._offer(folder, shadowing=folder == home)
        self._offer_dropped_wrapper(survey["imports"])

        parts = _parts(entry_path)
        in_package = entry_path in survey["relative"] or parts[-1] == "__init__"
        if not in_package and self._files.get(parts[-1]) == entry_path:
            self._entry = parts[-1]
        else:
            self._entry = ".".join([_TOP, *parts]).removesuffix(".__init__")

    def _add(self, parts: list[str], path: str) -> None:
        for length in range(1, len(parts)):
            package = ".".join(parts[:length])
            self._files.setdefault(package, None)
            self._packages.add(package)
        name = ".".join(parts).removesuffix(".__init__")
        self._files[name] = self._files.get(name) or path

    def _offer(self, folder: str, shadowing: bool) -> None:
        taken = set(self._files)
        for path in self._code:
            if folder not in _folders(path):
                continue
            whole = _parts(path)
            parts = whole[len(folder.split("/")) if folder else 0 :]
            if parts[0] in taken or parts[0] == "__init__":
                continue
            if not _is_standard(parts[0]):
                self._add(parts, path)
            elif shadowing and parts[1:] in ([], ["__init__"]):
                self._shadows[parts[0]] = ".".join([_TOP, *whole]).removesuffix(".__init__")
            elif len(parts) > 1:
                # Of a folder such as `code` or `test`, only the student's own modules are meant.
                dotted = ".".join(parts).removesuffix(".__init__")
                self._shadows.setdefault(dotted, ".".join([_TOP, *whole]).removesuffix(".__init__"))

    def _offer_dropped_wrapper(self, imports: list[str]) -> None:
        """`from lab.csp import CSP` still works when the folder `lab` was the whole submission."""
        for name in imports:
            package, module = [*name.split("."), ""][:2]
            is_ours = f"{_TOP}.{module}" in self._files and package not in self._files
            if package and is_ours and not _is_standard(package):
                for path in self._code:
                    self._add([package, *_parts(path)], path)

    def add_names(self, paths: dict[str, str]) -> None:
        """Let each dotted name mean the file at its path. "" is a file that was not handed in."""
        for name, path in paths.items():
            if not path:
                self._absent.add(name)
            elif not _is_standard(name.partition(".")[0]):
                self._add(name.split("."), path)
                self._files[name.removesuffix(".__init__")] = path
            elif "." not in name:
                self._shadows[name] = ".".join([_TOP, *_parts(path)])

    def path_of(self, name: str) -> str:
        if path := self._files.get(self._shadows.get(name, name).replace("/", ".")):
            return path
        raise MissingFile(f"{name}.py") if name in self._absent else ModuleNotFoundError(name)

    def run_as_main(self, path: str) -> None:
        """As `python path` would, in a new interpreter: no module of ours is imported yet."""
        for name in self._files.keys() - {self._entry}:
            sys.modules.pop(name, None)
        module = sys.modules["__main__"] = ModuleType("__main__")
        module.__package__ = ".".join([_TOP, *_parts(path)[:-1]])
        self._files["__main__"] = path
        self.exec_module(module)

    def load_entry(self) -> ModuleType:
        self._top_folder = os.getcwd()
        data_files.make_findable(self._data, self._home)
        sys.meta_path.insert(0, self)
        sys.meta_path.append(_AnyLetterCase([*self._files, "judge_trace"]))
        if "." in self._entry:
            return import_module(self._entry)
        # The usual case, without the cost of the import system.
        module = sys.modules[self._entry] = ModuleType(self._entry)
        self.exec_module(module)
        return module

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        if name in self._absent:
            raise MissingFile(f"{name}.py")
        if name not in self._files:
            return None
        return ModuleSpec(name, self, is_package=name in self._packages)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        path = self._files[module.__name__]
        if path is None:
            return
        if isinstance(self._code[path], dict):
            raise Unreadable(self._code[path])
        module.__file__ = self._top_folder + os.sep + path
        if self._shadows:
            vars(module)["__builtins__"] = {**vars(builtins), "__import__": self._import}
        if path.endswith(cells.SUFFIX):
            self._code[path].run(vars(module))
        else:
            exec(self._code[path], vars(module))

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        """Stands in for `__import__` in the student's modules, if any has a standard name."""
        shadow = None if level else self._shadows.get(name)
        top = name.partition(".")[0]
        if not level and not shadow and any(f"{name}.{x}" in self._shadows for x in fromlist or ()):
            inner = next(self._shadows[key] for key in self._shadows if key.startswith(f"{name}."))
            shadow = inner[: inner.index(f".{top}.") + 1 + len(name)]
        # queue.py may itself say `from queue import Queue`.
        if shadow and shadow != (globals or {}).get("__name__"):
            module = __import__(shadow, fromlist=fromlist or ["__name__"])
            if not fromlist:  # `import a.b` gives `a`.
                module, name = sys.modules[shadow.removesuffix(name.removeprefix(top))], top
            # What the file lacks comes from the standard module, in case that was meant.
            vars(module).setdefault("__getattr__", lambda wanted: _standard(name, wanted))
            return module
        return __import__(name, globals, locals, fromlist, level)


class _AnyLetterCase:
    """Asked last: `import Utils` finds `utils.py`, if nothing else has that name."""

    def __init__(self, names: list[str]) -> None:
        self._names = names

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        found = [each for each in self._names if each.lower() == name.lower() and each != name]
        if len(found) != 1:
            return None
        return ModuleSpec(name, self, loader_state=found[0])  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        # Both spellings give the one module, which runs once.
        assert module.__spec__
        sys.modules[module.__name__] = import_module(module.__spec__.loader_state)


def _standard(module: str, attribute: str) -> object:
    if attribute.startswith("__"):
        raise AttributeError(attribute)
    return getattr(import_module(module), attribute)


def _parts(path: str) -> list[str]:
    # A notebook keeps its ending, so that `lab.ipynb` can import `lab.py`.
    stem = path if path.endswith(cells.SUFFIX) else path[:-3]
    return [part.replace(".", "_") for part in stem.split("/")]


def _folders(path: str) -> list[str]:
    parts = path.split("/")
    return ["/".join(parts[:length]) for length in range(len(parts))]


def _is_standard(name: str) -> bool:
    if name in sys.modules or name in sys.builtin_module_names:
        return True
    return PathFinder.find_spec(name) is not None
