"""Runs pip, which finds its index as it does for the user: in `pip.conf` and `PIP_...`."""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from judge.core.errors import Flaw, JudgeError, ProblemError
from judge.core.messages import Message
from judge.sandbox.packages.requirements import normalized
from judge.sandbox.packages.target import Target

_SECONDS = 600
# `--only-binary` does not cover a dependency that a wheel names by its URL. Every build script runs
# in a new process, so pip may start none. And pip has no option for another system's markers.
_GUARDED_PIP = """
import json, runpy, sys
from pip._vendor.packaging import markers

def refuse_processes(event, arguments):
    if event in ("subprocess.Popen", "os.system", "os.exec", "os.posix_spawn", "os.spawn"):
        raise PermissionError("judge runs no build script")

environment = {**markers.default_environment(), **json.loads(sys.argv.pop(1))}
markers.default_environment = environment.copy
sys.addaudithook(refuse_processes)
runpy.run_module("pip", run_name="__main__")
"""
_OPTIONS = (
    "--only-binary=:all:", "--ignore-installed", "--no-compile", "--no-input", "--no-user",
    "--disable-pip-version-check", "--progress-bar=off", "--no-color", "--retries=2",
)  # fmt: skip
_UNSATISFIABLE = re.compile(
    r"No matching distribution|ResolutionImpossible|requires a different Python|no build script"
)
# pip reports an index that fails as one that lacks the package. Only its log tells them apart.
_UNREACHABLE = re.compile(r"Retrying|Could not fetch URL \S+: (?!404)|HTTP error|40[13] Error")


def resolve(requirements: Sequence[str], target: Target | None) -> list[str]:
    """`name==version` for these and all that they need. No target means the judge's own Python."""
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report.json")
        _pip(requirements, target, Path(folder, "unused"), "--dry-run", f"--report={report}")
        chosen = json.loads(report.read_bytes())["install"]
    pins = [f"{each['metadata']['name']}=={each['metadata']['version']}" for each in chosen]
    if by_url := [pin for pin, each in zip(pins, chosen, strict=True) if each["is_direct"]]:
        raise _authors_fault(requirements, Message("packages.by_url", names=by_url))
    return sorted(map(_checked, pins))


def install(pins: Sequence[str], target: Target | None, folder: Path) -> None:
    _pip(pins, target, folder, "--no-deps")


def _checked(requirement: str) -> str:
    if clean := normalized(requirement):
        return clean
    raise _authors_fault([requirement], Message("packages.bad_requirement_remedy"))


def _pip(requirements: Sequence[str], target: Target | None, folder: Path, *options: str) -> None:
    command = [sys.executable, "-P", "-c", _GUARDED_PIP]
    command += [json.dumps(target.markers() if target else {}), "install", f"--target={folder}"]
    command += [*_OPTIONS, *options, *(target.pip_options() if target else ())]
    with tempfile.TemporaryDirectory() as scratch:
        log = Path(scratch, "log")
        log.touch()
        try:
            done = subprocess.run(
                [*command, f"--log={log}", "--", *map(_checked, requirements)],
                env={**os.environ, "PYTHONUTF8": "1", "PIP_REQUIRE_VIRTUALENV": "0"},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=_SECONDS,
            )
        except subprocess.TimeoutExpired as error:
            message = Message("packages.too_slow", names=list(requirements), seconds=_SECONDS)
            raise JudgeError(message) from error
        if not done.returncode:
            return
        output = done.stdout + done.stderr + log.read_text("utf-8", "replace")
    # The list of all versions can fill a screen.
    lines = [line[:300] for line in done.stderr.strip().splitlines()[-4:]]
    said = Message("packages.pip_said", output="\n".join(lines))
    if _UNSATISFIABLE.search(output) and not _UNREACHABLE.search(output):
        raise _authors_fault(requirements, said)
    raise JudgeError(Message("packages.install_failed", names=list(requirements), reason=said))


def _authors_fault(requirements: Sequence[str], reason: Message) -> ProblemError:
    message = Message("packages.no_wheels", names=list(requirements))
    return ProblemError([Flaw("problem.yaml", None, message, reason)])
