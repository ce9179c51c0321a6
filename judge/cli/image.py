from pathlib import Path

import click

from judge.cli import JUDGE_FAULT
from judge.cli.doctor import show
from judge.cli.options import locale_option
from judge.core.messages import Message


@click.group("image")
def command() -> None:
    """Manage the Docker image that solvers run in."""


@command.command("build")
@click.option(
    "--base", metavar="IMAGE", help="An image that has python3, such as python:3.12-slim."
)
@click.option(
    "--rootfs",
    type=click.Path(exists=True, path_type=Path),
    help="A root filesystem that has python3: a folder or a tar file.",
)
@click.option(
    "--tag",
    metavar="NAME",
    help="Use it only where JUDGE_IMAGE names it. [default: judge-sandbox, which is used at once]",
)
@locale_option
@click.pass_context
def build(context: click.Context, base: str | None, rootfs: Path | None, tag: str | None) -> None:
    """Build the sandbox's image.

    With --base or --rootfs it is pinned and portable, and runs the compilers that are in it. With
    neither, it is made from this machine's Python and compilers, as it is on first use anyway.
    """
    from judge.sandbox.backends import image_build

    if base is not None and rootfs:
        raise click.UsageError(Message("sandbox.image_two_sources"))
    source = rootfs or base
    if source is None:
        if tag:
            raise click.UsageError(Message("sandbox.image_tag_alone"))
        for line in image_build.build_from_host():
            click.echo(line)
        return
    try:
        with image_build.draft(source, tag) as image:
            click.echo(Message("sandbox.image_testing"))
            if not show(image.examine()):
                click.echo(Message("sandbox.image_unfit"), err=True)
                context.exit(JUDGE_FAULT)
            click.echo(image.keep())
    except image_build.UnusableBase as error:
        raise click.UsageError(str(error)) from error
