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
from judge.core.messages import Message
from judge.core.terms import Language
from judge.sandbox import boot, doctor
from judge.sandbox.backends import engine, images
from judge.sandbox.backends.containers import Docker
from judge.sandbox.faults import message_of
from judge.sandbox.languages import LANGUAGES
from judge.sandbox.supervised import SupervisedSandbox
from judge.sandbox.toolchains import NoToolchain

_NAME = re.compile(r"[a-z0-9][\w./:@-]{0,254}", re.ASCII)


class UnusableBase(Exception):
    """What the user named cannot be made into an image."""


def build_from_host() -> Iterator[Message]:
    """Make the image of each language that this machine has, with a line about each."""
    if sys.platform != "linux":
        raise JudgeError(Message("sandbox.image_needs_base"))
    with closing(engine.connect()) as api:
        for language, declaration in LANGUAGES.items():
            try:
                image = images.host_image(api, language).id
                yield Message("sandbox.image_ready", language=declaration.title, image=image)
            except NoToolchain as error:
                yield Message(
                    "sandbox.image_skipped", language=declaration.title, reason=message_of(error)
                )
        if images.inspect(api, images.PINNED_TAG):
            yield Message("sandbox.image_overridden", image=images.PINNED_TAG)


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

    def keep(self) -> Message:
        with engine.engine_faults("tag"):
            self.api.tag(self.id, *parse_repository_tag(self.tag))
        is_default = self.tag in (images.PINNED_TAG, images.PINNED_TAG.removesuffix(":latest"))
        return Message(
            "sandbox.image_built_default" if is_default else "sandbox.image_built_named",
            image=self.tag,
            id=self.id[:19],
            languages=[LANGUAGES[language].title for language in self.languages],
        )


@contextmanager
def draft(source: str | Path, tag: str | None) -> Iterator[Draft]:
    """Build an image from a base or a root filesystem. It is removed again unless it is kept."""
    for name in (tag, source):
        if isinstance(name, str) and not _NAME.fullmatch(name):
            raise UnusableBase(Message("sandbox.image_bad_name", name=name))
    with closing(engine.connect()) as api, ExitStack() as cleanup:
        with engine.engine_faults("build"):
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
            raise UnusableBase(
                Message("sandbox.image_cannot_pull", image=base, reason=str(error.explanation))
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
        raise UnusableBase(
            Message("sandbox.image_bad_rootfs", path=str(root), reason=reply["error"])
        )
    return str(reply["status"])


def _add_precompiled(api: docker.APIClient, base: str) -> tuple[str, tuple[Language, ...]]:
    """Run `precompile` in the base. Returns the new image, and the languages that it has."""
    scripts = [
        (boot.INSIDE / name).read_text("utf-8") for name in ("precompile.py", "integrity.py")
    ]
    sources = {language: each.precompiled_sources() for language, each in LANGUAGES.items()}
    scripts.append(json.dumps(sources))
    host_config = api.create_host_config(
        network_mode="none", log_config=LogConfig(type="json-file")
    )
    container = api.create_container(
        base, [], entrypoint=["python3", "-c", *scripts], user="0", host_config=host_config
    )["Id"]
    try:
        try:
            api.start(container)
        except APIError as error:
            raise UnusableBase(
                Message("sandbox.image_lacks_python", reason=str(error.explanation))
            ) from error
        if api.wait(container, timeout=None)["StatusCode"]:
            said = api.logs(container).decode(errors="replace").strip()
            raise UnusableBase(Message("sandbox.image_bad_base", output=said))
        languages = tuple(map(Language, api.logs(container, stderr=False).decode().split()))
        changes = [f"LABEL {images.LANGUAGES_LABEL}={','.join(languages)}"]
        changes += [f"LABEL {images.MANIFESTS_LABEL}=1", 'ENTRYPOINT ["python3"]']
        return str(api.commit(container, changes=changes)["Id"]), languages
    finally:
        engine.remove(api, container)


def _remove_untagged(api: docker.APIClient, image: str) -> None:
    # The engine refuses to remove the parent of an image that was kept.
    with suppress(APIError):
        if not api.inspect_image(image)["RepoTags"]:
            api.remove_image(image, noprune=True)
