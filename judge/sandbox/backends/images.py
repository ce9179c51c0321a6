"""Finds or makes the image that solvers run in. No registry is needed."""

import hashlib
import io
import json
import os
import platform
import secrets
import sys
import tarfile
import tempfile
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import IO, Any

import docker
from docker.errors import APIError, NotFound

from judge.core.errors import JudgeError
from judge.core.messages import Message
from judge.core.terms import Language
from judge.sandbox import boot
from judge.sandbox.backends import engine
from judge.sandbox.cache import MANIFEST
from judge.sandbox.inside import precompile
from judge.sandbox.languages import LANGUAGES
from judge.sandbox.toolchains import NoToolchain

PINNED_TAG = "judge-sandbox:latest"
"""The image that is used, if the engine has it, when JUDGE_IMAGE names none."""
LANGUAGES_LABEL = "judge.languages"
MANIFESTS_LABEL = "judge.manifests"
"""Images that 0.1.0 built lack it, and have no list of their files."""

_HOST_REPOSITORY = "judge-host"
# An engine that fails for another reason must not be sent a new image for every submission.
_REBUILD_PAUSE_SECONDS = 600
_ARCHITECTURES = {"x86_64": "amd64", "aarch64": "arm64"}


@dataclass(frozen=True)
class Image:
    id: str
    python: str
    scratch: str
    environment: Mapping[str, str]
    manifest: str


class Images:
    """Chooses a language's image: the one from `judge image build`, or else a copy of the host."""

    def __init__(self, api: docker.APIClient, name: str | None = None) -> None:
        self._api = api
        self._name = name or os.environ.get("JUDGE_IMAGE")
        self._next_rebuild: dict[Language, float] = {}
        self._find_pinned()

    @property
    def is_pinned(self) -> bool:
        return bool(self._pinned)

    def _find_pinned(self) -> None:
        self._pinned = inspect(self._api, self._name or PINNED_TAG)
        if self._name and not self._pinned:
            raise JudgeError(Message("sandbox.image_missing", image=self._name))
        if not self._pinned and sys.platform != "linux":
            raise JudgeError(Message("sandbox.image_needs_base"))

    def for_language(self, language: Language, repair: bool = False) -> Image:
        if repair:
            self._find_pinned()  # It may have been removed, or built again.
        if self._pinned:
            labels = self._pinned["Config"].get("Labels") or {}
            if language in labels.get(LANGUAGES_LABEL, Language.PYTHON).split(","):
                manifest = precompile.image_manifest(language) if MANIFESTS_LABEL in labels else ""
                return Image(self._pinned["Id"], "python3", "/tmp", boot.environment(), manifest)
            if self._name or sys.platform != "linux":
                message = Message(
                    "sandbox.image_lacks_language",
                    image=self._name or PINNED_TAG,
                    language=LANGUAGES[language].title,
                    package=LANGUAGES[language].package,
                )
                raise NoToolchain(message)
        rebuild = repair and time.monotonic() >= self._next_rebuild.get(language, 0)
        image = host_image(self._api, language, rebuild)
        if rebuild:
            self._next_rebuild[language] = time.monotonic() + _REBUILD_PAUSE_SECONDS
        return image


def host_image(api: docker.APIClient, language: Language, rebuild: bool = False) -> Image:
    """The image made of this machine's files. `rebuild` replaces one that may be damaged."""
    from judge.sandbox import rootfs

    tag = f"{_HOST_REPOSITORY}:{rootfs.identity(language)}"
    old = inspect(api, tag)
    if rebuild or not old:
        with engine.engine_faults("load"), tempfile.TemporaryFile() as layer:
            # Given the same bytes again, the engine would keep its damaged copy of them.
            rootfs.write_tar(language, layer, salt=secrets.token_hex(8) if rebuild else "")
            _load(api, tag, layer)
            if old:
                with suppress(APIError):  # A container may still be using it.
                    api.remove_image(old["Id"], noprune=True)
    # By its tag, which a racing build may move to another image that is just as good.
    return Image(tag, boot.host_python(), rootfs.scratch(), boot.host_environment(), f"/{MANIFEST}")


def inspect(api: docker.APIClient, name: str) -> dict[str, Any] | None:
    with engine.engine_faults("inspect"), suppress(NotFound):
        found: dict[str, Any] = api.inspect_image(name)
        return found
    return None


def _load(api: docker.APIClient, tag: str, layer: IO[bytes]) -> None:
    """Load an image of one layer. It has no date, so processes that race make the same image."""
    size = layer.tell()
    layer.seek(0)
    digest = hashlib.file_digest(layer, "sha256").hexdigest()  # type: ignore[call-overload]
    config = {
        "architecture": _ARCHITECTURES.get(platform.machine(), platform.machine()),
        "os": "linux",
        "config": {},
        "rootfs": {"type": "layers", "diff_ids": [f"sha256:{digest}"]},
    }
    manifest = [{"Config": "config.json", "RepoTags": [tag], "Layers": ["layer.tar"]}]
    layer.seek(0)
    with tempfile.TemporaryFile() as archive:
        with tarfile.open(fileobj=archive, mode="w") as tar:
            for name, content in (("config.json", config), ("manifest.json", manifest)):
                data = json.dumps(content).encode()
                tar.addfile(_member(name, len(data)), io.BytesIO(data))
            tar.addfile(_member("layer.tar", size), layer)
        archive.seek(0)
        for message in api.load_image(archive):
            if "error" in message:
                raise JudgeError(Message("sandbox.docker_failed_load", reason=message["error"]))


def _member(name: str, size: int) -> tarfile.TarInfo:
    member = tarfile.TarInfo(name)
    member.size = size
    return member
