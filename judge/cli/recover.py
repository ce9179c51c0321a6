import click

from judge.core.messages import Message


@click.command()
@click.argument("username", required=False)
def command(username: str | None) -> None:
    """Print a link that signs in an administrator of the course site.

    Run it where the site runs, with the same settings. It needs no password and no provider.
    """
    from judge.course.startup import setup

    setup()
    from django.conf import settings

    from judge.course.accounts.links import recovery_links
    from judge.course.operations.preparation import applied_migrations, database
    from judge.course.queue.database import require_this_release

    with database():
        if not applied_migrations().applied_migrations:
            raise click.UsageError(Message("operations.no_site"))
        require_this_release()
        paths = recovery_links(username)
    if not paths:
        raise click.UsageError(Message("identities.no_such_admin"))
    address = settings.JUDGE_PUBLIC_URL or "http://127.0.0.1:8000"
    for name, path in paths.items():
        click.echo(Message("identities.recovery_link", username=name, url=address + path))
