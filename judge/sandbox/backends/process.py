"""A supervisor that is a process of this machine."""

import os
import select
import shutil
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from judge.core.errors import JudgeError
from judge.core.messages import Message


class ProcessLink:
    def __init__(
        self,
        command: Sequence[str],
        environment: Mapping[str, str],
        settings: dict[str, Any],
        scratch: str | None = None,
    ) -> None:
        """The folder `scratch` is removed with it."""
        self.settings, self._scratch = settings, scratch
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        try:
            # In a session of its own, so that Ctrl-C reaches only the judge, which then ends it.
            self._process = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._errors,
                env=environment,
                cwd="/",
                start_new_session=True,
            )
        except OSError as error:
            self._errors.close()
            message = Message(
                "sandbox.cannot_start", program=command[0], reason=str(error.strerror)
            )
            raise JudgeError(message) from error
        assert self._process.stdin and self._process.stdout
        self._input, self._output = self._process.stdin, self._process.stdout
        self._poll = select.poll()
        self._poll.register(self._output, select.POLLIN)

    def send(self, data: bytes) -> None:
        self._input.write(data)
        self._input.flush()

    def receive(self, timeout_seconds: float) -> bytes:
        if not self._poll.poll(1000 * timeout_seconds):
            raise TimeoutError("timed out")
        return os.read(self._output.fileno(), 1 << 16)

    def error_output(self) -> str:
        self._errors.seek(0)
        return self._errors.read(4000).decode(errors="replace")

    def close(self) -> None:
        # The supervisor ends when its input does, and takes the solver with it.
        for stream in (self._input, self._output, self._errors):
            with suppress(OSError):
                stream.close()
        try:
            self._process.wait(10)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()
        if self._scratch:
            shutil.rmtree(self._scratch, ignore_errors=True)
