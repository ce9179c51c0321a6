"""The back end for Docker and Podman: a container for each submission, used through its streams."""

import hashlib
import os
import secrets
import struct
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import docker

from judge.core.errors import JudgeError
from judge.core.messages import Message
from judge.core.terms import Language
from judge.sandbox import boot, cache
from judge.sandbox.backends import engine, images, package_images
from judge.sandbox.faults import Damaged
from judge.sandbox.inside import limits, packages, precompile
from judge.sandbox.packages.layer import Layer
from judge.sandbox.supervised import Launcher, try_starting

_NOBODY = "65534:65534"
# The kernel charges the container for the supervisor, its buffers and the scratch folder too.
_OVERHEAD_BYTES = 48 * limits.MB + limits.INPUT_BYTES + limits.RECORD_BYTES + limits.SCRATCH_BYTES
_STANDARD_OUTPUT = 1
_SEND_SECONDS = 120


class Docker:
    name = "docker"

    def __init__(self, owner: str = "", image: str | None = None) -> None:
        self._api = engine.connect()
        try:
            self._images = images.Images(self._api, image)
            with engine.engine_faults("version"):
                self._version = self._api.version()
        except BaseException:
            self._api.close()
            raise
        self._token = secrets.token_hex(8)
        self._labels = {engine.SANDBOX_LABEL: self._token, engine.OWNER_LABEL: owner}
        self._cleaner = _cleaner(self._token) if os.name == "posix" else None

    @property
    def has_own_python(self) -> bool:
        return self._images.is_pinned

    def prepare(
        self, language: Language, repair: bool = False, layer: Layer | None = None
    ) -> Launcher:
        if repair:
            with suppress(OSError):
                self._worked_marker().unlink()
        image = self._images.for_language(language, repair)
        packages_mb = limits.PACKAGES_MB if layer else 0
        if layer:
            image = package_images.with_layer(self._api, image, layer, rebuild=repair)
        podman = any("Podman" in part["Name"] for part in self._version.get("Components") or ())
        return Launcher(
            lambda memory_mb: _Container(
                self._api, image, memory_mb + packages_mb, self._labels, podman
            ),
            f"{precompile.FOLDER}/{language}",
            image.manifest,
            # No cleaner of caches reaches into an image, and the check is slower in a container.
            quick_check_pause_seconds=60,
            packages=packages.FOLDER if layer else "",
        )

    def require_working(self) -> None:
        """Raise JudgeError unless this engine can run a sandbox; to answer is not enough.

        A container takes a while to start, so success is remembered until a start fails.
        """
        marker = self._worked_marker()
        if not os.path.exists(marker):  # noqa: PTH110 (it also takes a forbidden folder)
            try_starting(self)
            with suppress(OSError):
                marker.parent.mkdir(parents=True, exist_ok=True)
                marker.touch()

    def _worked_marker(self) -> Path:
        address = [os.environ.get(name) for name in ("DOCKER_HOST", "DOCKER_CONTEXT")]
        digest = hashlib.sha256(repr((address, self._version)).encode()).hexdigest()[:12]
        return cache.location() / f"engine-works-{digest}"

    def close(self) -> None:
        with suppress(JudgeError), engine.engine_faults("remove"):
            engine.remove_all(self._api, self._token)
        self._api.close()
        if self._cleaner:
            self._cleaner.communicate(b"dismissed\n")


def _cleaner(token: str) -> subprocess.Popen[bytes]:
    """A process that, if the judge is killed, removes containers that had not yet started."""
    script = 'read word || exec "$0" -P -m judge.sandbox.backends.engine "$1"'
    return subprocess.Popen(
        ["/bin/sh", "-c", script, sys.executable, token],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )


class _Container:
    """A running container, as a `judge.sandbox.supervised.Link`."""

    def __init__(
        self,
        api: docker.APIClient,
        image: images.Image,
        memory_mb: int,
        labels: dict[str, str],
        podman: bool,
    ) -> None:
        self._api = api
        self._stream: Any = None
        self._pending = bytearray()
        self._block = memoryview(bytearray(1 << 16))
        self._errors = b""
        config = _config(image, memory_mb, labels, podman)
        hard_limits = {"memory": config["HostConfig"]["Memory"], "pids": limits.PROCESSES}
        self.settings = {
            "confinement": "Namespace",
            "scratch": [image.scratch, "/dev/shm"],
            "user": None,
            # The engine counts them; the kernel's own count would span all containers.
            "count_processes": False,
            # Docker warns of a limit that it drops. Podman does not pass its warnings on.
            "cgroup_limits": hard_limits if podman else None,
        }
        with engine.engine_faults("start", Damaged):
            created = api.create_container_from_config(config)
            self._id = created["Id"]
            try:
                # The engine drops a limit that it cannot enforce, and only warns of it.
                if warnings := " ".join(created.get("Warnings") or ()):
                    raise JudgeError(Message("sandbox.docker_drops_limits", warnings=warnings))
                streams = {"stdin": 1, "stdout": 1, "stderr": 1, "stream": 1}
                self._stream = api.attach_socket(self._id, streams)
                self._socket = getattr(self._stream, "_sock", self._stream)
                api.start(self._id)
            except BaseException:
                self.close()
                raise

    def send(self, data: bytes) -> None:
        self._socket.settimeout(_SEND_SECONDS)
        with _as_os_error():
            self._socket.sendall(data)

    def receive(self, timeout_seconds: float) -> bytes:
        self._socket.settimeout(timeout_seconds)
        while self._fill(8):
            stream, size = struct.unpack_from("!BxxxI", self._pending)
            if size > limits.RECORD_BYTES or not self._fill(8 + size):
                break
            data = bytes(self._pending[8 : 8 + size])
            del self._pending[: 8 + size]
            if stream != _STANDARD_OUTPUT:
                self._errors = (self._errors + data)[-4000:]
            elif data:
                return data
        return b""

    def _fill(self, size: int) -> bool:
        while len(self._pending) < size:
            # On Windows, the named pipe's `recv` ignores the timeout; its `recv_into` keeps it.
            with _as_os_error():
                count = self._socket.recv_into(self._block)
            if not count:
                return False
            self._pending += self._block[:count]
        return True

    def error_output(self) -> str:
        return self._errors.decode(errors="replace")

    def close(self) -> None:
        try:
            with engine.engine_faults("remove"):
                engine.remove(self._api, self._id)
        finally:
            if self._stream:
                # The response owns the stream, and complains if that is closed under it.
                getattr(self._stream, "_response", self._stream).close()
                self._socket.close()


@contextmanager
def _as_os_error() -> Iterator[None]:
    try:
        yield
    except engine.CONNECTION_ERRORS as error:
        raise OSError(str(error) or "timed out") from error


def _config(
    image: images.Image, memory_mb: int, labels: dict[str, str], podman: bool
) -> dict[str, Any]:
    memory_bytes = memory_mb * limits.MB + _OVERHEAD_BYTES
    # Podman refuses nr_inodes. The supervisor counts files everywhere, and between two of its
    # samples the memory limit bounds them, since the kernel charges the container for each.
    writable = (
        "mode=1777,notmpcopyup" if podman else f"mode=1777,nr_inodes={2 * limits.SCRATCH_FILES}"
    )
    # Podman would make these writable, though the root is read-only. An interpreter that lies in
    # one of them must stay visible, and then the supervisor decides whether that is safe.
    closed = [
        folder
        for folder in ("/run", "/tmp", "/var/tmp")
        if podman and not image.python.startswith(f"{folder}/")
    ]
    return {
        "Image": image.id,
        "Entrypoint": boot.command(image.python),
        "Cmd": [],
        "Env": [f"{name}={value}" for name, value in image.environment.items()],
        "User": _NOBODY,
        "WorkingDir": "/",
        "Hostname": "sandbox",
        "Labels": labels,
        "Healthcheck": {"Test": ["NONE"]},
        "NetworkDisabled": True,
        # Its input closes with the connection, whereupon it ends and is removed.
        "OpenStdin": True,
        "StdinOnce": True,
        "AttachStdin": True,
        "HostConfig": {
            "AutoRemove": True,
            "Init": False,
            "NetworkMode": "none",
            "IpcMode": "none",
            "ReadonlyRootfs": True,
            # The supervisor sets no-new-privileges itself, before it takes any solver. Under
            # snap's Docker, AppArmor lets no container start that asks the engine for it.
            "CapDrop": ["ALL"],
            "Memory": memory_bytes,
            "MemorySwap": memory_bytes,
            "PidsLimit": limits.PROCESSES,
            "LogConfig": {"Type": "none"},
            "Tmpfs": {
                **dict.fromkeys(closed, "ro,size=4096,notmpcopyup"),
                image.scratch: f"exec,size={limits.SCRATCH_BYTES},{writable}",
                "/dev/shm": f"size={limits.MB},{writable}",
                # Message queues made here would outlive a call.
                "/dev/mqueue": "ro,size=4096",
            },
        },
    }
