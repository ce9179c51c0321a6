"""The `judge` command. Its commands and flags are public; these modules are private."""

import gc
import importlib
import io
import signal
import sys
from typing import Any

import click

from judge.cli.help_text import TranslatingContext, leaves
from judge.core.errors import JudgeError, ProblemError, SubmissionError
from judge.core.garbage import collect_seldom
from judge.core.locales import ENGLISH, set_default_locale
from judge.core.messages import Message

# Each is the `command` of the module of that name, imported on use: a student's `judge check`
# must not load the course site.
_COMMANDS = (
    "demo", "start", "check", "submit",
    "grade", "new", "verify", "compare", "export",
    "doctor", "image", "serve", "worker", "backup", "restore", "recover",
)  # fmt: skip

WRONG_CALL = 2
JUDGE_FAULT = 3
INTERRUPTED = 130


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"judge.cli.{cmd_name}").command
        for leaf in leaves(command):
            leaf.context_class = TranslatingContext
        return command

    def invoke(self, ctx: click.Context) -> Any:
        ctx.call_on_close(lambda: set_default_locale(ENGLISH))
        try:
            return super().invoke(ctx)
        except (ProblemError, SubmissionError) as error:
            message, code = str(error), WRONG_CALL
        except JudgeError as error:
            message, code = Message("command.judge_failed", cause=_cause(error)), JUDGE_FAULT
        except OSError as error:
            if error.filename is None:
                raise
            file, cause = str(error.filename), str(error.strerror)
            message, code = Message("command.cannot_use_file", file=file, cause=cause), WRONG_CALL
        except KeyboardInterrupt:
            message, code = Message("command.interrupted"), INTERRUPTED
        click.echo(message, err=True)
        raise click.exceptions.Exit(code)


def _cause(error: JudgeError) -> str:
    """Kept as a message if it is one: `grade` raises it in English."""
    return error.args[0] if error.args and isinstance(error.args[0], Message) else str(error)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="judge")
def cli() -> None:
    """Grade backtracking solvers, and prove which heuristics they used."""


def main() -> None:
    collect_seldom()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    # Unwind as for Ctrl-C, so that sandboxes are removed.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        cli(prog_name="judge")
    except Exception:
        # Python's own exit code, 1, would read as "less than full marks".
        sys.excepthook(*sys.exc_info())
        sys.exit(JUDGE_FAULT)
    finally:
        gc.freeze()  # Otherwise Python takes all those objects apart, one by one, as it exits.
