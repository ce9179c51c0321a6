"""Adds a layer of packages to an image.

A mount would not do: the engine may be on another machine, or the judge itself in a container.
"""

import hashlib
import secrets
import tarfile
import tempfile
from contextlib import suppress
from dataclasses import replace

import docker
from docker.errors import APIError
from docker.types import LogConfig

from judge.core.errors import JudgeError
from judge.core.messages import Message
from judge.sandbox import boot
from judge.sandbox.backends import engine
from judge.sandbox.backends.images import Image, inspect
from judge.sandbox.cache import MANIFEST
from judge.sandbox.inside.packages import FOLDER
from judge.sandbox.packages.layer import Layer

REPOSITORY = "judge-packages"

# Only the image's own Python can make its bytecode. This runs none of the packages' code.
_COMPILE = f"""
import compileall, glob, py_compile
unchecked = py_compile.PycInvalidationMode.UNCHECKED_HASH
compileall.compile_dir("{FOLDER}", quiet=2, invalidation_mode=unchecked)
write("{FOLDER}/{MANIFEST}", glob.glob("{FOLDER}/**/*", recursive=True))
"""


def with_layer(api: docker.APIClient, base: Image, layer: Layer, rebuild: bool) -> Image:
    """`rebuild` replaces an image that may be damaged."""
    base_id = (inspect(api, base.id) or {}).get("Id", base.id)
    tag = hashlib.sha256(f"{base_id} {layer.name}".encode()).hexdigest()[:16]
    old = inspect(api, f"{REPOSITORY}:{tag}")
    if rebuild or not old:
        with engine.engine_faults("build"):
            _build(api, replace(base, id=base_id), layer, tag)
            if old:
                with suppress(APIError):  # A container may still be using it.
                    api.remove_image(old["Id"], noprune=True)
    return replace(base, id=f"{REPOSITORY}:{tag}")


def _build(api: docker.APIClient, base: Image, layer: Layer, tag: str) -> None:
    folder = layer.folder(repair=True)
    script = (boot.INSIDE / "integrity.py").read_text("utf-8") + _COMPILE
    container = api.create_container(
        base.id,
        [],
        entrypoint=[base.python, "-I", "-S", "-B", "-c", script],
        user="0",
        host_config=api.create_host_config(
            network_mode="none", cap_drop=["ALL"], log_config=LogConfig(type="json-file")
        ),
    )["Id"]
    try:
        with tempfile.TemporaryFile() as archive:
            with tarfile.open(fileobj=archive, mode="w") as tar:
                tar.add(folder, FOLDER[1:], filter=_owned_by_root)
                # Given the same bytes again, the engine would keep its damaged copy of them.
                tar.addfile(tarfile.TarInfo(f"{FOLDER[1:]}/.judge-salt-{secrets.token_hex(8)}"))
            archive.seek(0)
            api.put_archive(container, "/", archive)
        if layer.target:
            api.start(container)
            if api.wait(container, timeout=None)["StatusCode"]:
                said = api.logs(container).decode(errors="replace").strip()[-2000:]
                raise JudgeError(Message("sandbox.docker_failed_build", reason=said))
        api.commit(container, REPOSITORY, tag)
    finally:
        engine.remove(api, container)


def _owned_by_root(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid = member.gid = 0
    member.uname = member.gname = ""
    member.mode = 0o755 if member.isdir() or member.mode & 0o100 else 0o644
    return member
