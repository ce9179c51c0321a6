"""The Docker back end: one container for each submission, spoken to over its standard streams."""

import os
import secrets
import struct
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import docker

from judge.core.errors import JudgeError
from judge.core.terms import Language
from judge.sandbox import boot
from judge.sandbox.backends import engine, images
from judge.sandbox.inside import limits, precompile

_NOBODY = "65534:65534"
# The kernel charges the container for the supervisor, its buffers and the scratch folder too.
_OVERHEAD_BYTES = 48 * limits.MB + limits.INPUT_BYTES + limits.RECORD_BYTES + limits.SCRATCH_BYTES
_STANDARD_OUTPUT = 1


class Docker:
    name = "docker"

    def __init__(self, owner: str = "", image: str | None = None) -> None:
        self._api = engine.connect()
        try:
            self._images = images.Images(self._api, image)
        except BaseException:
            self._api.close()
            raise
        self._token = secrets.token_hex(8)
        self._labels = {engine.SANDBOX_LABEL: self._token, engine.OWNER_LABEL: owner}
        self._janitor = _janitor(self._token) if os.name == "posix" else None

    def prepare(self, language: Language) -> Callable[[int], "_Container"]:
        image = self._images.for_language(language)
        return lambda memory_mb: _Container(self._api, image, language, memory_mb, self._labels)

    def close(self) -> None:
        with suppress(JudgeError), engine.engine_faults("removing containers"):
            engine.remove_all(self._api, self._token)
        self._api.close()
        if self._janitor:
            self._janitor.communicate(b"dismissed\n")


def _janitor(token: str) -> subprocess.Popen[bytes]:
    """Outlives a killed judge to remove a container that was made but not yet started."""
    script = 'read word || exec "$0" -P -m judge.sandbox.backends.engine "$1"'
    return subprocess.Popen(
        ["/bin/sh", "-c", script, sys.executable, token],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )


class _Container:
    def __init__(
        self,
        api: docker.APIClient,
        image: images.Image,
        language: Language,
        memory_mb: int,
        labels: dict[str, str],
    ) -> None:
        self._api = api
        self._stream: Any = None
        self._pending = bytearray()
        self._errors = b""
        self.precompiled = f"{precompile.FOLDER}/{language}"
        self.settings = {
            "confinement": "Namespace",
            "scratch": [image.scratch, "/dev/shm"],
            "user": None,
            # The engine counts them; the kernel's own count would span all containers.
            "count_processes": False,
        }
        with engine.engine_faults("starting a container"):
            created = api.create_container_from_config(_config(image, memory_mb, labels))
            self._id = created["Id"]
            try:
                # The engine drops a limit that it cannot enforce, and only warns of it.
                if warnings := " ".join(created.get("Warnings") or ()):
                    raise JudgeError(
                        f"Docker cannot enforce the sandbox's limits: {warnings}"
                        " Enable the memory (with swap) and pids cgroup controllers, or use "
                        "--sandbox bubblewrap."
                    )
                streams = {"stdin": 1, "stdout": 1, "stderr": 1, "stream": 1}
                self._stream = api.attach_socket(self._id, streams)
                # The stream's own reader has neither a deadline nor a cap.
                self._socket = getattr(self._stream, "_sock", self._stream)
                api.start(self._id)
            except BaseException:
                self.close()
                raise

    def send(self, data: bytes) -> None:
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
            if not (more := self._socket.recv(1 << 16)):
                return False
            self._pending += more
        return True

    def complaint(self) -> str:
        return self._errors.decode(errors="replace")

    def close(self) -> None:
        try:
            with engine.engine_faults("removing a container"):
                engine.remove(self._api, self._id)
        finally:
            if self._stream:
                # The response owns the stream, and complains if that is closed under it.
                getattr(self._stream, "_response", self._stream).close()
                self._socket.close()


def _config(image: images.Image, memory_mb: int, labels: dict[str, str]) -> dict[str, Any]:
    memory_bytes = memory_mb * limits.MB + _OVERHEAD_BYTES
    writable = f"mode=1777,nr_inodes={2 * limits.SCRATCH_FILES}"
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
            "CapDrop": ["ALL"],
            "SecurityOpt": ["no-new-privileges"],
            "Memory": memory_bytes,
            "MemorySwap": memory_bytes,
            "PidsLimit": limits.PROCESSES,
            "LogConfig": {"Type": "none"},
            "Tmpfs": {
                image.scratch: f"exec,size={limits.SCRATCH_BYTES},{writable}",
                "/dev/shm": f"size={limits.MB},{writable}",
                # Message queues made here would outlive a call.
                "/dev/mqueue": "ro,size=4096",
            },
        },
    }
