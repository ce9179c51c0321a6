import os
import shutil
import stat
import tempfile
from typing import BinaryIO

import click

from judge.cli.options import locale_option
from judge.core.messages import Message


@click.command()
@click.argument("file", type=click.File("rb"))
@locale_option
def command(file: BinaryIO) -> None:
    """Fill a new course site from FILE, a backup; '-' is standard input.

    It refuses a database that holds data already.
    """
    from judge.course.startup import setup

    setup()
    from judge.course.operations.backups import restore
    from judge.course.operations.preparation import database

    with database(), tempfile.TemporaryFile() as copy:
        # A zip is read from its end. Not `seekable`, which a pipe on Windows claims to be.
        is_regular = stat.S_ISREG(os.fstat(file.fileno()).st_mode)
        if not is_regular:
            shutil.copyfileobj(file, copy)
        manifest = restore(file if is_regular else copy, file.name)
    made_at = f"{manifest.made_at:%Y-%m-%d %H:%M}"
    click.echo(Message("operations.restored", contents=manifest.summary(), time=made_at))
