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
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import docker
from docker.errors import APIError, ImageNotFound

from judge.errors import JudgeError
from judge.problems.terms import Language
from judge.sandbox import boot, engine
from judge.sandbox.languages import LANGUAGES
from judge.sandbox.toolchains import NoToolchain

PINNED_TAG = "judge-sandbox:latest"
"""The image that is used, if the engine has it, when JUDGE_IMAGE names none."""

_HOST_REPOSITORY = "judge-host"
_LANGUAGES_LABEL = "judge.languages"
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
        self._pinned = _inspect(api, self._name or PINNED_TAG)
        if self._name and not self._pinned:
            raise JudgeError(
                f"The engine has no image {self._name}, which JUDGE_IMAGE names. "
                "Make it with `judge image build`, or unset JUDGE_IMAGE."
            )
        if not self._pinned and sys.platform != "linux":
            raise JudgeError(
                "Docker needs an image on this system: run `judge image build --base python:3.12-slim`."
            )

    def for_language(self, language: Language) -> Image:
        if self._pinned:
            labels = self._pinned["Config"].get("Labels") or {}
            if language in labels.get(_LANGUAGES_LABEL, Language.PYTHON).split(","):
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
    if not _inspect(api, tag):
        with tempfile.TemporaryFile() as layer:
            rootfs.write_tar(language, layer)
            _load(api, tag, layer)
    # By its tag, which a racing build may move to another image that is just as good.
    return Image(tag, boot.host_python(), rootfs.scratch(), boot.host_environment())


def _inspect(api: docker.APIClient, name: str) -> dict[str, Any] | None:
    with engine.engine_faults(f"looking for the image {name}"), suppress(ImageNotFound):
        found: dict[str, Any] = api.inspect_image(name)
        return found
    return None


def _load(api: docker.APIClient, tag: str, layer: IO[bytes]) -> None:
    """Unlike an import, this has no date: processes that race all make the same image."""
    size = layer.tell()
    layer.seek(0)
    digest = hashlib.file_digest(layer, "sha256").hexdigest()  # type: ignore[arg-type]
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


class UnfitBase(Exception):
    """What the user named cannot be made into an image."""


def build_from_base(base: str) -> str:
    """Returns the id of a new image, without a tag, that has a kit for each compiler in `base`."""
    with closing(engine.connect()) as api:
        if not _inspect(api, base):
            try:
                api.pull(base)
            except APIError as error:
                raise UnfitBase(f"Cannot pull {base}: {error.explanation}") from error
        return _furnish(api, base)


def build_from_root(root: Path) -> str:
    """The same from a folder, or a tar file that may be compressed."""
    with closing(engine.connect()) as api, engine.engine_faults(f"importing {root}"):
        with tempfile.TemporaryFile() as packed:
            if root.is_dir():
                with tarfile.open(fileobj=packed, mode="w") as tar:
                    tar.add(root, ".")
                packed.seek(0)
            with packed if root.is_dir() else root.open("rb") as archive:
                try:
                    reply = json.loads(api.import_image_from_stream(archive).splitlines()[-1])
                except APIError as error:
                    reply = {"error": error.explanation}
        if "error" in reply:
            raise UnfitBase(f"{root} is not a root filesystem: {reply['error']}")
        try:
            return _furnish(api, reply["status"])
        except BaseException:
            discard(reply["status"])
            raise


def _furnish(api: docker.APIClient, base: str) -> str:
    script = (boot.INSIDE / "kits.py").read_text(encoding="utf-8")
    host_config = api.create_host_config(network_mode="none", log_config={"type": "json-file"})
    with engine.engine_faults("building the image"):
        container = api.create_container(
            base, [], entrypoint=["python3", "-c", script], user="0", host_config=host_config
        )["Id"]
        try:
            try:
                api.start(container)
            except APIError as error:
                raise UnfitBase(f"It cannot run `python3`: {error.explanation}") from error
            if api.wait(container, timeout=None)["StatusCode"]:
                raise UnfitBase(api.logs(container).decode(errors="replace").strip())
            languages = ",".join(api.logs(container, stderr=False).decode().split())
            changes = [f"LABEL {_LANGUAGES_LABEL}={languages}", 'ENTRYPOINT ["python3"]']
            return str(api.commit(container, changes=changes)["Id"])
        finally:
            engine.remove(api, container)


def name(image: str, tag: str) -> None:
    with closing(engine.connect()) as api, engine.engine_faults(f"tagging the image as {tag}"):
        api.tag(image, *docker.utils.parse_repository_tag(tag))


def discard(image: str) -> None:
    with closing(engine.connect()) as api, suppress(APIError):
        api.remove_image(image)
