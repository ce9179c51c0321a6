"""The module `judge_adapter`: runs the student's whole program, and collects what it produced."""

from __future__ import annotations

import os
import sys

from .records import record, write_all
from .runner import flush_streams, write_files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator, Mapping
    from typing import Any

OWN_FOLDER = ".judge"
"""In the working folder: the compiled program, its streams and its trace."""
_PASSED_ON = 12_000
"""Of each end of a long output. All that is passed on at a time limit must fit into a pipe."""
_FILES_SHOWN = 3
_BINARY = getattr(os, "O_BINARY", 0)


class BadOutput(Exception):
    """The adapter cannot read what the student's code produced. This is a wrong answer."""

    missing_file = ""


class _NotWritten(BadOutput, KeyError):
    pass


class WrittenFiles(dict):  # type: ignore[type-arg]
    """Text by name. To ask for a file that was not written is to find a wrong answer."""

    def __missing__(self, name: str) -> str:
        for written, content in self.items():
            if written.lower() == name.lower():  # It is the same file on Windows and macOS.
                return str(content)
        error = _NotWritten(name)
        error.missing_file = name
        raise error


class Done:
    """What a program, or a function, left behind."""

    def __init__(self) -> None:
        self.stdout = self.stderr = ""
        self.files = WrittenFiles()
        self.returncode = 0
        self.value: object = None
        """What the function returned."""


class Program:
    """The student's code as a whole program, in one language."""

    def prepare(self) -> None:
        """Called in the call's process, before its time starts."""

    def run(self, arguments: list[str], main: str | None) -> int:
        """Run it on descriptors 0, 1 and 2, and give its exit code. A crash ends the call."""
        raise NotImplementedError

    def stop(self) -> None:
        """Time is up: collect what a running program has traced."""

    def seconds(self) -> float:
        """The time of its own processes, for where no supervisor measures that."""
        return 0.0


class Runner:
    def __init__(self, program: Program, send: Callable[[bytes], None]) -> None:
        self.program, self._send = program, send
        self.running = False
        """Stays true if the student's code raises an exception."""
        self.was_silent = False
        """Whether the last program or function gave nothing at all."""
        self._streams: _Streams | None = None
        self._written: Mapping[str, str] = {}

    def run(
        self,
        stdin: str | bytes = "",
        args: Iterable[object] = (),
        files: Mapping[str, str | bytes] | None = None,
        main: str | None = None,
    ) -> Done:
        given = {name: _bytes(content) for name, content in (files or {}).items()}
        write_files(given)
        arguments = list(map(str, args))
        command = " ".join(["$ program", *arguments, *(["< stdin"] if stdin else [])])
        given |= {"stdin": _bytes(stdin)} if stdin else {}
        self._send(record(b"program_input", f"{command}\n{_listing(given)}"[:_PASSED_ON]))
        return self._capture(stdin, lambda: (self.program.run(arguments, main), None))

    def call(self, function: Callable[..., object], /, *arguments: Any, **options: Any) -> Done:
        """For a function that prints its answer, and may then exit."""

        def work() -> tuple[int, object]:
            try:
                return 0, function(*arguments, **options)
            except SystemExit as exit_:
                return exit_code(exit_), None

        return self._capture("", work)

    def _capture(self, stdin: str | bytes, work: Callable[[], tuple[int, object]]) -> Done:
        done, folder = Done(), os.getcwd()
        for path in _files(folder):
            os.utime(path, (0, 0))  # So a file with a later time has been written since.
        self._streams, self.running = _Streams(_bytes(stdin)), True
        try:
            done.returncode, done.value = work()
        finally:
            os.chdir(folder)
            done.stdout, done.stderr = map(_text, self.print_captured())
        self.running = False
        for path in _files(folder):
            if os.stat(path).st_mtime:
                with open(path, "rb") as file:
                    name = os.path.relpath(path, folder).replace(os.sep, "/")
                    done.files[name] = _text(file.read())
        self._written = done.files
        self.was_silent = not (done.stdout.strip() or done.stderr or done.files or done.value)
        return done

    def print_captured(self) -> tuple[bytes, bytes]:
        """End the capture, if there is one, and pass the output on for the report."""
        streams, self._streams = self._streams, None
        if not streams:
            return b"", b""
        captured = streams.close()
        # An answer on the wrong stream would otherwise look right.
        for heading, data in zip((b"", b"\n==> stderr <==\n"), captured):  # noqa: B905
            if len(data) > 2 * _PASSED_ON:
                data = data[:_PASSED_ON] + b"\n...\n" + data[-_PASSED_ON:]
            write_all(2, data and heading + data)
        return captured

    def print_written_files(self) -> None:
        flush_streams()
        write_all(2, _bytes(_listing(self._written)))


class _Streams:
    """Puts files in the place of the standard streams, however a program reaches those."""

    def __init__(self, stdin: bytes) -> None:
        flush_streams()
        os.makedirs(OWN_FOLDER, exist_ok=True)
        self._paths = [os.path.abspath(f"{OWN_FOLDER}/{number}") for number in range(3)]
        self._descriptors = [os.dup(number) for number in range(3)]
        self._objects = {
            name: getattr(sys, name)
            for name in ("stdin", "stdout", "stderr", "__stdin__", "__stdout__", "__stderr__")
        }
        write_files(dict(zip(self._paths, (stdin, b"", b""))))  # noqa: B905
        for number, name in enumerate(("stdin", "stdout", "stderr")):
            descriptor = os.open(self._paths[number], os.O_RDWR | _BINARY)
            os.dup2(descriptor, number)
            os.close(descriptor)
            stream = open(  # noqa: SIM115
                number, "w" if number else "r", -1, "utf-8", "backslashreplace", closefd=False
            )
            setattr(sys, name, stream)
            setattr(sys, f"__{name}__", stream)

    def close(self) -> tuple[bytes, bytes]:
        flush_streams()
        for number, descriptor in enumerate(self._descriptors):
            os.dup2(descriptor, number)
            os.close(descriptor)
        vars(sys).update(self._objects)
        return read_file(self._paths[1]), read_file(self._paths[2])


def exit_code(exit_: SystemExit) -> int:
    """As the interpreter would end, which prints any other value."""
    if exit_.code is None or isinstance(exit_.code, int):
        return exit_.code or 0
    print(exit_.code, file=sys.stderr)
    return 1


def read_file(path: str) -> bytes:
    """Nothing, if the program has removed it."""
    try:
        with open(path, "rb") as file:
            return file.read()
    except OSError:
        return b""


def _listing(files: Mapping[str, str | bytes]) -> str:
    """As `head` shows several files."""
    return "".join(
        f"\n==> {name} <==\n{_text(_bytes(content[:_PASSED_ON]))}"
        for name, content in list(files.items())[:_FILES_SHOWN]
    )


def _files(top: str) -> Iterator[str]:
    for folder, folders, names in os.walk(top):
        folders[:] = [name for name in folders if name != OWN_FOLDER]
        yield from filter(os.path.isfile, (os.path.join(folder, name) for name in sorted(names)))


def _bytes(content: str | bytes) -> bytes:
    return content if isinstance(content, bytes) else content.encode()


def _text(data: bytes) -> str:
    return data.decode(errors="replace").removeprefix("\ufeff").replace("\r\n", "\n")
