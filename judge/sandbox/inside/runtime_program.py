"""Runs a whole program whose runtime is slow to start. `ProgramRunner.java` is the other side.

The runtime starts while the call loads, which is not timed, and waits on a named pipe for the
arguments. A second run in one call starts another, and is charged for that.
"""

from __future__ import annotations

import os
import subprocess
import time
from contextlib import ExitStack

from . import runtimes
from .compiled_program import CompiledProgram
from .programs import OWN_FOLDER
from .records import write_all
from .runner import write_files

_POLL_SECONDS = 0.002


class RuntimeProgram(CompiledProgram):
    _waiting: tuple[subprocess.Popen[bytes], int] | None = None
    """The runtime that was started early, and the pipe that it reads."""

    def prepare(self) -> None:
        super().prepare()
        self._request = os.path.abspath(f"{OWN_FOLDER}/request")
        if not hasattr(os, "mkfifo"):
            return
        os.mkfifo(self._request)
        with ExitStack() as stack:
            # The files that `programs` will put in the place of the standard streams.
            streams = [stack.enter_context(open(f"{OWN_FOLDER}/{n}", "w+b")) for n in range(3)]
            process = self._launch(*(stream.fileno() for stream in streams))
        while not self._waiting and process.poll() is None:
            try:
                self._waiting = process, os.open(self._request, os.O_WRONLY | os.O_NONBLOCK)
            except OSError:  # Nothing reads it yet.
                time.sleep(_POLL_SECONDS)
        os.unlink(self._request)

    def _start(
        self, arguments: list[str], max_events: int, cut_off: bool
    ) -> subprocess.Popen[bytes]:
        request = b"%d\n%d\n%d\n" % (max_events, cut_off, len(arguments))
        request += b"".join(b"%d\n%b" % (len(each), each) for each in map(str.encode, arguments))
        waiting, self._waiting = self._waiting, None
        if not waiting:
            write_files({self._request: request})
            return self._launch(0, 1, 2)
        process, pipe = waiting
        os.set_blocking(pipe, True)
        write_all(pipe, request)
        os.close(pipe)
        return process

    def _launch(self, *streams: int) -> subprocess.Popen[bytes]:
        words = [*self._course["command"], "--program", self._request, self._records]
        command, environment = runtimes.resolve(words, os.environ, self._path)
        stdin, stdout, stderr = streams
        return subprocess.Popen(command, stdin=stdin, stdout=stdout, stderr=stderr, env=environment)
