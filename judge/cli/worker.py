import click

from judge.cli.options import locale_option, sandbox_option


@click.command()
@click.option(
    "--jobs", type=click.IntRange(1, 256), metavar="N", default=1, show_default=True,
    help="How many submissions to grade at once. Give each a core.",
)  # fmt: skip
@sandbox_option
@locale_option
def command(jobs: int, sandbox_name: str) -> None:
    """Grade the course site's submissions, as an RQ worker.

    It needs the site's JUDGE_DATABASE_URL and JUDGE_REDIS_URL, and nothing from its disk.
    """
    from judge.course.startup import setup

    setup()
    from judge.course.operations import preparation, processes
    from judge.course.operations.supervisor import supervise

    preparation.check_redis_url()
    supervise(processes.graders(jobs, sandbox_name))
