"""`judge image build`: a pinned image from a base or a root filesystem that the user names."""

import json
import re
import sys
import tarfile
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import docker
from docker.errors import APIError
from docker.types import LogConfig
from docker.utils import parse_repository_tag

from judge.core.errors import JudgeError
from judge.core.terms import Language
from judge.sandbox import boot, doctor
from judge.sandbox.backends import engine, images
from judge.sandbox.backends.containers import Docker
from judge.sandbox.languages import LANGUAGES
from judge.sandbox.supervised import SupervisedSandbox
from judge.sandbox.toolchains import NoToolchain

_NAME = re.compile(r"[a-z0-9][\w./:@-]{0,254}", re.ASCII)


class Unfit(Exception):
    """What the user named cannot be made into an image."""


def build_from_host() -> Iterator[str]:
    if sys.platform != "linux":
        raise JudgeError(images.NEEDS_BASE)
    with closing(engine.connect()) as api:
        for language, declaration in LANGUAGES.items():
            try:
                yield f"{declaration.title}: {images.host_image(api, language).id}"
            except NoToolchain as error:
                yield f"{declaration.title}: skipped. {error}"
        if images.inspect(api, images.PINNED_TAG):
            yield f"{images.PINNED_TAG} is used before these; `docker rmi` it to go back to them."


@dataclass(frozen=True)
class Draft:
    """A new image that has no tag yet."""

    api: docker.APIClient
    id: str
    tag: str
    languages: tuple[Language, ...]

    def examine(self) -> Iterator[doctor.Finding]:
        with closing(SupervisedSandbox(Docker(image=self.id))) as sandbox:
            yield from doctor.examine(sandbox, self.languages)

    def keep(self) -> str:
        with engine.engine_faults(f"tagging the image as {self.tag}"):
            self.api.tag(self.id, *parse_repository_tag(self.tag))
        runs = ", ".join(LANGUAGES[language].title for language in self.languages)
        use = f"To use it, set JUDGE_IMAGE={self.tag}"
        if self.tag in (images.PINNED_TAG, images.PINNED_TAG.removesuffix(":latest")):
            use = "Solvers run in it from now on."
        return f"Built {self.tag} ({self.id[:19]}), which runs {runs}. {use}"


@contextmanager
def draft(source: str | Path, tag: str | None) -> Iterator[Draft]:
    """The draft is removed again unless it is kept."""
    for name in (tag, source):
        if isinstance(name, str) and not _NAME.fullmatch(name):
            raise Unfit(f"{name!r} is not the name of an image, which is like judge-sandbox:2026.")
    with closing(engine.connect()) as api, ExitStack() as cleanup:
        with engine.engine_faults("building the image"):
            if isinstance(source, Path):
                base = _import(api, source)
                cleanup.callback(_remove_untagged, api, base)
            else:
                base = _fetch(api, source)
            image, languages = _add_precompiled(api, base)
            cleanup.callback(_remove_untagged, api, image)
        yield Draft(api, image, tag or images.PINNED_TAG, languages)


def _fetch(api: docker.APIClient, base: str) -> str:
    if not images.inspect(api, base):
        try:
            api.pull(base)
        except APIError as error:
            raise Unfit(
                f"The engine has no image {base} and cannot pull it ({error.explanation}). "
                "Without a registry, use `docker load` first, or --rootfs."
            ) from error
    return base


def _import(api: docker.APIClient, root: Path) -> str:
    with tempfile.TemporaryFile() if root.is_dir() else root.open("rb") as archive:
        if root.is_dir():
            with tarfile.open(fileobj=archive, mode="w") as tar:
                tar.add(root, ".")
            archive.seek(0)
        try:
            reply = json.loads(api.import_image_from_data(archive).splitlines()[-1])
        except APIError as error:
            reply = {"error": error.explanation}
    if "error" in reply:
        raise Unfit(f"{root} is not a folder or a tar file of a root filesystem: {reply['error']}")
    return str(reply["status"])


def _add_precompiled(api: docker.APIClient, base: str) -> tuple[str, tuple[Language, ...]]:
    """Add a kit for each compiler that the base has."""
    script = (boot.INSIDE / "precompile.py").read_text(encoding="utf-8")
    host_config = api.create_host_config(
        network_mode="none", log_config=LogConfig(type="json-file")
    )
    container = api.create_container(
        base, [], entrypoint=["python3", "-c", script], user="0", host_config=host_config
    )["Id"]
    try:
        try:
            api.start(container)
        except APIError as error:
            raise Unfit(f"The base must have `python3` on its PATH. {error.explanation}") from error
        if api.wait(container, timeout=None)["StatusCode"]:
            said = api.logs(container).decode(errors="replace").strip()
            raise Unfit(f"The base cannot be used. {said}")
        languages = tuple(map(Language, api.logs(container, stderr=False).decode().split()))
        changes = [f"LABEL {images.LANGUAGES_LABEL}={','.join(languages)}"]
        changes.append('ENTRYPOINT ["python3"]')
        return str(api.commit(container, changes=changes)["Id"]), languages
    finally:
        engine.remove(api, container)


def _remove_untagged(api: docker.APIClient, image: str) -> None:
    # The engine refuses to remove the parent of an image that was kept.
    with suppress(APIError):
        if not api.inspect_image(image)["RepoTags"]:
            api.remove_image(image, noprune=True)
