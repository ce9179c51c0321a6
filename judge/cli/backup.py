import io
import os
import sys
import tempfile
from pathlib import Path
from typing import Any

import click

from judge.cli.options import locale_option
from judge.core.messages import Message


class _StandardOutput(io.RawIOBase):
    """Cannot seek. A pipe on Windows, or a file opened by `>>`, claims to and spoils the zip."""

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        written = sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
        return written


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True, path_type=Path))
@locale_option
def command(file: Path) -> None:
    """Write the whole course site to FILE, a new zip; '-' is standard output.

    The site may go on running. The file holds grades and password hashes: keep it private.
    """
    to_output = str(file) == "-"
    if to_output and sys.stdout.isatty():
        raise click.UsageError(Message("operations.backup_to_terminal"))
    if not to_output and file.exists():
        raise click.UsageError(Message("operations.backup_exists", file=str(file)))
    if not file.parent.is_dir():
        raise click.UsageError(Message("operations.no_such_folder", folder=str(file.parent)))

    from judge.course.startup import setup

    setup()
    from judge.course.operations.backups import back_up
    from judge.course.operations.preparation import database

    try:
        with database():
            if to_output:
                with io.BufferedWriter(_StandardOutput()) as output:
                    manifest = back_up(output)
            else:
                # The name appears only once the backup is whole and on the disk.
                with tempfile.TemporaryDirectory(dir=file.parent, prefix=".judge-") as scratch:
                    draft = Path(scratch, "backup")
                    draft.touch(mode=0o600)
                    with draft.open("wb") as stream:
                        manifest = back_up(stream)
                        stream.flush()
                        os.fsync(stream.fileno())
                    draft.rename(file)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(file)) from error
    click.echo(Message("operations.backed_up", contents=manifest.summary()), err=to_output)
