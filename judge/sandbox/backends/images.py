"""Finds or makes the image that solvers run in. No registry is needed."""

import hashlib
import io
import json
import os
import platform
import sys
import tarfile
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import IO, Any

import docker
from docker.errors import ImageNotFound

from judge.core.errors import JudgeError
from judge.core.terms import Language
from judge.sandbox import boot
from judge.sandbox.backends import engine
from judge.sandbox.languages import LANGUAGES
from judge.sandbox.toolchains import NoToolchain

PINNED_TAG = "judge-sandbox:latest"
"""The image that is used, if the engine has it, when JUDGE_IMAGE names none."""
LANGUAGES_LABEL = "judge.languages"
NEEDS_BASE = "On this system Docker needs an image: `judge image build --base python:3.12-slim`."

_HOST_REPOSITORY = "judge-host"
_ARCHITECTURES = {"x86_64": "amd64", "aarch64": "arm64"}


@dataclass(frozen=True)
class Image:
    id: str
    python: str
    scratch: str
    environment: Mapping[str, str]


class Images:
    def __init__(self, api: docker.APIClient, name: str | None = None) -> None:
        self._api = api
        self._name = name or os.environ.get("JUDGE_IMAGE")
        self._pinned = inspect(api, self._name or PINNED_TAG)
        if self._name and not self._pinned:
            raise JudgeError(
                f"The engine has no image {self._name}, which JUDGE_IMAGE names. "
                "Make it with `judge image build`, or unset JUDGE_IMAGE."
            )
        if not self._pinned and sys.platform != "linux":
            raise JudgeError(NEEDS_BASE)

    @property
    def is_pinned(self) -> bool:
        return bool(self._pinned)

    def for_language(self, language: Language) -> Image:
        if self._pinned:
            labels = self._pinned["Config"].get("Labels") or {}
            if language in labels.get(LANGUAGES_LABEL, Language.PYTHON).split(","):
                return Image(self._pinned["Id"], "python3", "/tmp", boot.environment())
            if self._name or sys.platform != "linux":
                raise NoToolchain(
                    f"The image {self._name or PINNED_TAG} cannot run {LANGUAGES[language].title}. "
                    "Run `judge image build` on a base that has the package "
                    f"{LANGUAGES[language].package}, and grade again."
                )
        return host_image(self._api, language)


def host_image(api: docker.APIClient, language: Language) -> Image:
    from judge.sandbox import rootfs

    tag = f"{_HOST_REPOSITORY}:{rootfs.identity(language)}"
    if not inspect(api, tag):
        with tempfile.TemporaryFile() as layer:
            rootfs.write_tar(language, layer)
            _load(api, tag, layer)
    # By its tag, which a racing build may move to another image that is just as good.
    return Image(tag, boot.host_python(), rootfs.scratch(), boot.host_environment())


def inspect(api: docker.APIClient, name: str) -> dict[str, Any] | None:
    with engine.engine_faults(f"looking for the image {name}"), suppress(ImageNotFound):
        found: dict[str, Any] = api.inspect_image(name)
        return found
    return None


def _load(api: docker.APIClient, tag: str, layer: IO[bytes]) -> None:
    """Unlike an import, this has no date: processes that race all make the same image."""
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
    with tempfile.TemporaryFile() as archive, engine.engine_faults("loading the sandbox's image"):
        with tarfile.open(fileobj=archive, mode="w") as tar:
            for name, content in (("config.json", config), ("manifest.json", manifest)):
                data = json.dumps(content).encode()
                tar.addfile(_member(name, len(data)), io.BytesIO(data))
            tar.addfile(_member("layer.tar", size), layer)
        archive.seek(0)
        for message in api.load_image(archive):
            if "error" in message:
                raise JudgeError(f"Docker refused the sandbox's image: {message['error']}")


def _member(name: str, size: int) -> tarfile.TarInfo:
    member = tarfile.TarInfo(name)
    member.size = size
    return member
