"""The command in this process, which saves starting an interpreter for each call."""

from contextlib import chdir
from subprocess import CompletedProcess

from click.testing import CliRunner

from judge.cli import cli


def judge(*arguments, cwd="."):
    words = list(map(str, arguments))
    with chdir(cwd):
        ran = CliRunner().invoke(cli, words, catch_exceptions=False)
    return CompletedProcess(words, ran.exit_code, ran.stdout, ran.stderr)
