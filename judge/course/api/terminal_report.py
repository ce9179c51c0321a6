"""The report that `judge submit` prints. The site words it, so the client needs no private keys."""

import io

from judge.grading.result import Result

_COLUMNS = 80


def terminal_report(result: Result) -> str:
    """`result` must already lack what its reader may not see."""
    from rich.console import Console

    from judge.reports.terminal import print_result

    text = io.StringIO()
    console = Console(file=text, width=_COLUMNS, color_system=None, force_terminal=False)
    print_result(result, console, staff=True)
    return text.getvalue()
