import shutil
import tempfile
from typing import BinaryIO

import click


@click.command()
@click.argument("file", type=click.File("rb"))
def command(file: BinaryIO) -> None:
    """Fill a new course site from FILE, a backup; '-' is standard input.

    It refuses a database that holds data already.
    """
    from judge.course.startup import setup

    setup()
    from judge.course.operations.backups import restore
    from judge.course.operations.preparation import database

    with database(), tempfile.TemporaryFile() as copy:
        if not file.seekable():
            shutil.copyfileobj(file, copy)
        manifest = restore(file if file.seekable() else copy, file.name)
    click.echo(f"Restored {manifest.summary()}, as of {manifest.made_at:%Y-%m-%d %H:%M} UTC.")
