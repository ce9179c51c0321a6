"""`--help` in the reader's language. The English stays beside each command and option."""

import inspect
from collections.abc import Iterator
from copy import copy

import click

from judge.core.locales import ENGLISH, PageText, current_locale

# Click counts characters, not columns, and breaks only at spaces: leave wrapping to the terminal.
_UNWRAPPED = 1000


class TranslatingContext(click.Context):
    def get_help(self) -> str:
        if current_locale() == ENGLISH:
            return super().get_help()
        self.terminal_width = _UNWRAPPED
        command = copy(self.command)
        command.help = "\n\n".join(map(PageText().gettext, _paragraphs(command.help)))
        command.params = list(map(copy, command.params))
        for option in command.params:
            if isinstance(option, click.Option) and option.help:
                option.help = PageText().gettext(option.help)
        return command.get_help(self)


def leaves(command: click.Command) -> Iterator[click.Command]:
    """The command itself, or all those of a group."""
    if not isinstance(command, click.Group):
        yield command
        return
    context = click.Context(command)
    for name in command.list_commands(context):
        if each := command.get_command(context, name):
            yield from leaves(each)


def help_texts(command: click.Command) -> Iterator[str]:
    """All that `TranslatingContext` looks up."""
    for leaf in leaves(command):
        yield from _paragraphs(leaf.help)
        yield from (p.help for p in leaf.params if isinstance(p, click.Option) and p.help)


def _paragraphs(text: str | None) -> list[str]:
    return [" ".join(each.split()) for each in inspect.cleandoc(text or "").split("\n\n") if each]
