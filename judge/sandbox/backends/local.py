"""The back ends whose supervisor is a process of this Linux machine."""

import os
import secrets
import shutil
import stat
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

from judge.core.errors import JudgeError
from judge.core.messages import Message
from judge.core.terms import Language
from judge.sandbox import boot, rootfs
from judge.sandbox.backends.process import ProcessLink
from judge.sandbox.cache import MANIFEST, cached_folder
from judge.sandbox.inside import limits, packages, precompile
from judge.sandbox.packages.layer import Layer
from judge.sandbox.supervised import Launcher
from judge.sandbox.toolchains import host_precompiled

# The range that systemd sets aside for users that have no account.
_SPARE_USERS = range(61184, 65520)
_NAMESPACES = ("--unshare-pid", "--unshare-net", "--unshare-ipc", "--unshare-uts")


class Unisolated:
    """The same supervisor and limits as the others, for one's own code."""

    name = "none"
    has_own_python = False

    def prepare(
        self, language: Language, repair: bool = False, layer: Layer | None = None
    ) -> Launcher:
        precompiled = host_precompiled(language, repair)

        def launch(_memory_mb: int) -> ProcessLink:
            scratch = tempfile.mkdtemp(prefix="judge-")
            environment = boot.environment("LD_LIBRARY_PATH", "PATH") | {"TMPDIR": scratch}
            settings = {"confinement": "Confinement", "scratch": [scratch]}
            command = boot.command(boot.host_python())
            return ProcessLink(command, environment, settings, scratch)

        manifest = precompiled and f"{precompiled}/{MANIFEST}"
        folder = str(layer.folder(repair)) if layer else ""
        return Launcher(launch, precompiled, manifest, Path(tempfile.gettempdir()), packages=folder)

    def close(self) -> None:
        pass


class Bubblewrap:
    """New namespaces around the cached root filesystem, which is mounted read-only."""

    name = "bubblewrap"
    has_own_python = False

    def __init__(self) -> None:
        program = shutil.which("bwrap")
        if not program:
            raise JudgeError(Message("sandbox.bubblewrap_missing"))
        # The limit on processes does not bind root in any user namespace, so root makes none.
        # Its supervisor changes to a real user instead.
        self._as_root = os.geteuid() == 0
        privileges = ["--cap-drop", "ALL", "--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID"]
        self._start = [program, *_NAMESPACES, "--unshare-cgroup-try", "--hostname", "sandbox"]
        self._start += ["--new-session", "--as-pid-1"]
        self._start += privileges if self._as_root else ["--unshare-user"]
        trial = _output(*self._start, "--ro-bind", "/", "/", "--proc", "/proc", program, "--help")
        if trial.returncode:
            raise JudgeError(Message("sandbox.bubblewrap_refused", reason=trial.stderr.strip()))
        if "--perms" not in trial.stdout:
            raise JudgeError(Message("sandbox.bubblewrap_old"))
        self._can_size = "--size" in trial.stdout

    def prepare(
        self, language: Language, repair: bool = False, layer: Layer | None = None
    ) -> Launcher:
        scratch = {rootfs.scratch(): limits.SCRATCH_BYTES, "/dev/shm": limits.MB}
        command = [*self._start, "--ro-bind", str(rootfs.folder(language, repair)), "/"]
        command += ["--ro-bind", str(layer.folder(repair)), packages.FOLDER] if layer else []
        command += ["--proc", "/proc", "--dev", "/dev"]
        for folder, size in scratch.items():
            command += ["--size", str(size)] if self._can_size else []
            command += ["--perms", "1777", "--tmpfs", folder]
        command += ["--remount-ro", "/dev", "--chdir", "/", *boot.command(boot.host_python())]

        def launch(_memory_mb: int) -> ProcessLink:
            user = secrets.choice(_SPARE_USERS) if self._as_root else None
            settings = {"confinement": "Namespace", "scratch": [*scratch], "user": user}
            return ProcessLink(
                command, boot.host_environment(), settings | {"count_processes": True}
            )

        precompiled, folder = f"{precompile.FOLDER}/{language}", packages.FOLDER if layer else ""
        return Launcher(launch, precompiled, f"/{MANIFEST}", packages=folder)

    def close(self) -> None:
        pass


class Unprivileged:
    """For root in a container that allows no namespaces: a changed root and another user."""

    name = "unprivileged"
    has_own_python = False

    def __init__(self) -> None:
        if os.geteuid():
            raise JudgeError(Message("sandbox.needs_root"))

    def prepare(
        self, language: Language, repair: bool = False, layer: Layer | None = None
    ) -> Launcher:
        root = rootfs.folder(language, repair)
        with suppress(OSError):  # It may be there already, and few solvers need it.
            os.mknod(root / "dev/null", stat.S_IFCHR, os.makedev(1, 3))
            (root / "dev/null").chmod(0o666)

        def launch(_memory_mb: int) -> ProcessLink:
            scratch = tempfile.mkdtemp(dir=root / "tmp")
            settings = {"confinement": "Chroot", "scratch": [scratch], "root": str(root)}
            return ProcessLink(
                boot.command(boot.host_python()),
                boot.host_environment(),
                settings | {"user": secrets.choice(_SPARE_USERS)},
                scratch,
            )

        precompiled = f"{precompile.FOLDER}/{language}"
        folder = _copy_into(root, layer, repair) if layer else ""
        return Launcher(launch, precompiled, f"/{MANIFEST}", root / "tmp", packages=folder)

    def close(self) -> None:
        pass


def _copy_into(root: Path, layer: Layer, repair: bool) -> str:
    """Nothing can be mounted here. Returns where the copy is, as seen from within the root."""

    def fill(copy: Path) -> None:
        skipped = shutil.ignore_patterns(MANIFEST)
        shutil.copytree(layer.folder(repair=True), copy, ignore=skipped, dirs_exist_ok=True)

    place = f"{packages.FOLDER}/{layer.name}"
    cached_folder(root.name + place, fill, repair)
    return place


def _output(*command: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL)
