"""What a new process does: build the program, or call it once.

It reads its input from descriptor 0, writes records to 1 and prints to 2.
"""

from __future__ import annotations

import marshal
import os
import sys

from . import packages, runner, runtimes
from .importer import Importer
from .records import FAILED, REJECTED, write_all

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


def prepare(job: dict[str, Any], built: Any) -> Callable[[], None]:
    """Do now, once, what need not be done in every process, and return the rest."""
    if job["job"] == "build":
        return lambda: _build(job)
    if job["job"] == "packages":
        imports = built["imports"] if isinstance(built, dict) else []
        return lambda: packages.trial(packages.named(imports))
    if isinstance(built, bytes):
        return lambda: _execute(built, job)
    return runner.prepare(built, job)


def keep(job: dict[str, Any], product: bytes) -> Any:
    """A build runs none of the student's code, so its product can be loaded."""
    if job["commands"] and not job["adapter_files"]:
        return product
    survey = marshal.loads(product)
    for package in job["trusted"]:
        _import_for_all_calls(survey, package)
    return survey


def _import_for_all_calls(survey: dict[str, Any], package: str) -> None:
    """From then on it is to the program as a standard module is."""
    code = survey["code"]
    own = {path: code.pop(path) for path in list(code) if path.startswith(f"{package}/")}
    survey["watchable"] = {path: each for path, each in survey["watchable"].items() if path in code}
    if package not in sys.modules:
        importer = Importer({**survey, "code": own}, "")
        sys.meta_path.insert(0, importer)
        try:
            __import__(package)
        finally:
            sys.meta_path.remove(importer)


def _build(job: dict[str, Any]) -> None:
    from . import sources

    product = _compile(job) if job["commands"] else marshal.dumps(sources.survey(job["files"]))
    if job["adapter_files"]:
        product = marshal.dumps({**sources.survey(job["adapter_files"]), "binary": product})
    write_all(1, product)
    os._exit(0)


def _compile(job: dict[str, Any]) -> bytes:
    import subprocess

    runner.write_files(job["files"])
    environment = {**os.environ, **job["environment"], "TMPDIR": os.getcwd()}
    first = [each for path, each in job["unless_present"].items() if not os.path.exists(path)]
    for command in first + job["commands"]:
        arguments = [os.getcwd() if word == "{cwd}" else word for word in command]
        arguments, variables = runtimes.resolve(arguments, environment)
        status = subprocess.call(arguments, stdin=0, stdout=2, env=variables)
        if status in (-9, -15):  # Killed, which says nothing of the source.
            os.kill(os.getpid(), 9)
        if status:
            os._exit(REJECTED)
    with open("solver.exe", "rb") as product:
        return product.read()


def _execute(binary: bytes, job: dict[str, Any]) -> None:
    runner.write_files(job["data"])
    # Written anew for each call, so that no call can change it for the next.
    descriptor = os.open("solver.exe", os.O_WRONLY | os.O_CREAT, 0o700)
    write_all(descriptor, binary)
    os.close(descriptor)
    environment = {**os.environ, **job["environment"]}
    if job["runtime"]:
        words = job["runtime"] + ([] if job.get("shared") else [job["entry"]])
        command, environment = runtimes.resolve(words, environment, "solver.exe")
        os.execve(command[0], command, environment)
    os.execve("./solver.exe", ["solver", job["entry"]], environment)


def main(job: dict[str, Any]) -> None:
    """One job in a new interpreter, where there is no fork and no supervisor."""
    try:
        if job["job"] == "build":
            _build(job)
        built = marshal.loads(job["built"])
        if job["packages"]:
            packages.use(job["packages"], os.getcwd())
            if job["job"] == "packages":
                prepare(job, built)()
            with open(os.devnull, "r+b", buffering=0) as nowhere:
                packages.preload(packages.named(built["imports"]), nowhere.fileno())
        runner.run_unsupervised(built, job)
    except Exception:
        sys.excepthook(*sys.exc_info())
    os._exit(FAILED)
