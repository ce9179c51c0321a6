"""The connection to a Docker engine, and the removal of containers that a judge left behind."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any

import docker
from docker.errors import APIError, DockerException, NotFound
from docker.utils import kwargs_from_env

from judge.core.errors import JudgeError
from judge.core.messages import Message

SANDBOX_LABEL = "judge.sandbox"
"""Its value is the same for all containers of one `open_sandbox`."""
OWNER_LABEL = "judge.owner"

_UNSTARTED_SECONDS = 120


# For requests that the library would let wait for ever: pulls, imports and attaching.
_LONGEST_SILENCE_SECONDS = 600

CONNECTION_ERRORS: tuple[type[Exception], ...] = (OSError,)
if sys.platform == "win32":
    import pywintypes

    # The library passes these on from its named pipe, and they are no OSError.
    CONNECTION_ERRORS += (pywintypes.error,)
_ENGINE_ERRORS: tuple[type[Exception], ...] = (DockerException, *CONNECTION_ERRORS)


class _Client(docker.APIClient):
    def send(self, request: Any, **options: Any) -> Any:
        options["timeout"] = options.get("timeout") or _LONGEST_SILENCE_SECONDS
        return super().send(request, **options)


@contextmanager
def engine_faults(step: str, fault: type[JudgeError] = JudgeError) -> Iterator[None]:
    """Turn the engine's errors into faults of the judge. `step` chooses the message."""
    try:
        yield
    except _ENGINE_ERRORS as error:
        reason = error.explanation if isinstance(error, APIError) else error
        raise fault(Message(f"sandbox.docker_failed_{step}", reason=str(reason))) from error


def connect() -> docker.APIClient:
    """The engine that the `docker` command would use."""
    try:
        options: dict[str, Any] = {**kwargs_from_env()}
        if "base_url" not in options:
            context = docker.ContextAPI.get_context(os.environ.get("DOCKER_CONTEXT"))
            if context and context.name != "default":
                options = {"base_url": context.Host, "tls": context.TLSConfig or False}
        return _Client(**options, timeout=120)
    except _ENGINE_ERRORS as error:
        if "Permission" in str(error):
            raise JudgeError(Message("sandbox.docker_forbidden")) from error
        raise JudgeError(Message("sandbox.docker_absent")) from error


def remove(api: docker.APIClient, container: str) -> None:
    """Returns once it is gone, whether this call removes it or it removes itself."""
    for _ in range(600):
        try:
            api.remove_container(container, force=True, v=True)
        except NotFound:
            return
        except APIError as error:
            if error.status_code != 409:
                raise
            time.sleep(0.05)
        else:
            return


def remove_all(api: docker.APIClient, sandbox: str) -> None:
    for container in api.containers(all=True, filters={"label": f"{SANDBOX_LABEL}={sandbox}"}):
        remove(api, container["Id"])


def reap(owner: str) -> None:
    """Remove the owner's stopped containers. A running one removes itself when its judge ends."""
    with suppress(JudgeError), closing(connect()) as api, engine_faults("remove"):
        for container in api.containers(all=True, filters={"label": f"{OWNER_LABEL}={owner}"}):
            stale = time.time() - container["Created"] > _UNSTARTED_SECONDS
            state = container["State"]
            if state in ("exited", "dead") or (state != "running" and stale):
                remove(api, container["Id"])


if __name__ == "__main__":
    # Cleans up after a judge that was killed. The engine may still be making a container for it.
    for pause_seconds in (0, 1, 4):
        time.sleep(pause_seconds)
        remove_all(connect(), sys.argv[1])
