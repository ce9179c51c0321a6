"""The comments of the Go, C++ and Java starters, in the reader's language."""

import textwrap

from judge.core.messages import Message, sentences
from judge.core.signature import Signature


def comment(text: str, indent: str = "") -> str:
    start = f"{indent}// "
    width = 100 if text.isascii() else 80
    return textwrap.fill(
        text, width, initial_indent=start, subsequent_indent=start, break_long_words=False
    )


def heading(command: str, trace_call: str) -> str:
    try_it = Message("starter.try_it", command=command)
    return f"// {try_it}\n//\n// {Message('starter.call_trace', call=trace_call)}"


def returns(signature: Signature, none: str, indent: str = "") -> str:
    """`none` is how the language says that there is no solution, if the function can say so."""
    if_none = [Message("starter.if_none", none=none)] if none else []
    return comment(sentences(Message(signature.returns), *if_none), indent)


def main(indent: str = "") -> str:
    return comment(Message("starter.main"), indent)


def trace(indent: str = "") -> str:
    lines = (Message("starter.trace"), Message("starter.trace_does_nothing"))
    return "\n".join(comment(line, indent) for line in lines)
