"""Text and numbers as a reader should see them."""

import re
from collections.abc import Sequence

from judge.core.messages import Message, wordings
from judge.core.terms import CaseVerdict, RuleVerdict

# Characters that drive a terminal, reorder or hide the text around them, or cannot be encoded.
_UNSAFE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufeff\ufffe\uffff]"
)


def visible(text: str) -> str:
    """The text with each control character but tab and newline spelt out, as in `\\x1b`."""
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text.replace("\r\n", "\n"))


def clip(text: str, characters: int) -> str:
    """The start of the text, saying how much is left out."""
    extra = len(text) - characters
    return text if extra <= 0 else Message("common.clipped", start=text[:characters], count=extra)


def shorten(name: str, characters: int) -> str:
    """A name without its middle, since long names tend to differ at their ends."""
    if len(name) <= characters:
        return name
    tail = (characters - 1) // 2
    return f"{name[: characters - 1 - tail]}…{name[len(name) - tail :]}"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listing(items: Sequence[str]) -> Message:
    """`a, b and c`, cut short after six."""
    return Message("common.listing", items=list(items))


def points(score: float) -> str:
    return f"{score:.2f}".rstrip("0").rstrip(".")


def duration(seconds: float) -> str:
    if seconds >= 0.9995:
        return f"{seconds:.2f} s"
    return "< 1 ms" if seconds < 0.001 else f"{seconds * 1000:.0f} ms"


def verdict_label(verdict: CaseVerdict | RuleVerdict) -> Message:
    return Message(f"terms.{verdict}")


def tone(verdict: CaseVerdict | RuleVerdict) -> str:
    """`good`, `bad`, `warn` or `muted`, as base.css names them."""
    match verdict:
        case CaseVerdict.ACCEPTED | RuleVerdict.USED:
            return "good"
        case RuleVerdict.UNPROVEN:
            return "warn"
        case CaseVerdict.SKIPPED:
            return "muted"
        case _:
            return "bad"


def score_tone(score: float, max_score: float) -> str:
    return "good" if score >= max_score else "warn" if score > 0 else "bad"


def near_miss_label(name: str) -> Message:
    """A few words that fit every kind. Results that another release stored may hold other names."""
    if name in wordings("near_miss"):
        return Message(f"near_miss.{name}")
    return Message.verbatim(name.replace("_", " "))


def part_label(name: str) -> Message:
    """The heading of one line of a task's arithmetic. Staff name the items that they mark."""
    if name in wordings("terms"):
        return Message(f"terms.{name}")
    return Message.verbatim(name[:1].upper() + name[1:])
