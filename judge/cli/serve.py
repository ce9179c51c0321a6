import os
import socket

import click

from judge.cli.options import locale_option, sandbox_option
from judge.core.messages import Message

_MOST_LOCAL_WORKERS = 4


@click.command()
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8000, show_default=True,
    help="0 takes any free port.",
)  # fmt: skip
@click.option(
    "--host", default="127.0.0.1", show_default=True,
    help="The address to listen on. Other machines should come through a proxy with TLS.",
)  # fmt: skip
@click.option(
    "--jobs", type=click.IntRange(0, 256), metavar="N",
    help="Local workers.  [default: one a core, at most 4; none with JUDGE_REDIS_URL]",
)  # fmt: skip
@click.option("--demo", is_flag=True, help="Add a sample course, and a sign-in for each role.")
@sandbox_option
@locale_option
def command(port: int, host: str, jobs: int | None, demo: bool, sandbox_name: str) -> None:
    """Run the course site."""
    from judge.course.startup import setup

    setup(secret=True)
    from django.conf import settings

    from judge.course.accounts.links import first_account_link
    from judge.course.operations import preparation, processes
    from judge.course.operations.supervisor import supervise
    from judge.course.queue.tickets import redis_url

    preparation.check_redis_url()
    if jobs is None:
        jobs = 0 if redis_url() else min(os.cpu_count() or 1, _MOST_LOCAL_WORKERS)
    with _listen(host, port) as listener:
        with preparation.database():
            preparation.migrate()
            first_account = first_account_link()
            demo_links = []
            if demo:
                from judge.course.demo import create_demo

                demo_links = create_demo()

        address = settings.JUDGE_PUBLIC_URL or _address(listener)
        click.echo(Message("operations.site_address", url=f"{address}/"))
        if first_account:
            click.echo(Message("operations.first_account_link", url=address + first_account))
        for role, path in demo_links:
            click.echo(Message("operations.demo_link", role=role, url=address + path))
        if not jobs:
            click.echo(Message("operations.no_local_workers"))
        supervise([processes.web_server(listener), *processes.graders(jobs, sandbox_name)])


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        message = Message("operations.cannot_listen", cause=str(error.strerror))
        raise click.UsageError(message) from error


def _address(listener: socket.socket) -> str:
    host = "[::1]" if listener.family is socket.AF_INET6 else "127.0.0.1"
    return f"http://{host}:{listener.getsockname()[1]}"
