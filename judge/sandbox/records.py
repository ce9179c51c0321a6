"""Reads the lines that a solver's process writes to the judge. Nothing in them is trusted.

The protocol is the same in every language, and may change with the judge. A compiled solver is
started with the function's name as its argument. Its standard error is what it prints. On standard
output it writes `ready`, and only then gets its input (each language's `encode` writes that), from
which moment it is timed. `SIGXCPU` asks for its remaining tries before it is killed.

Every further line is a word, a space and JSON:

    trace            a list of tries. Each is [variable, value, depth or null, stack depth, file,
                     line], or the number, from 0, of an earlier such list, to repeat it
    domains          a list of [index of a try, [[variable, its values or null], ...]]
    tries            how often `trace` was called, recorded or not
    seconds          its own CPU time, read only where no supervisor can ask the kernel
    watched          the report of `inside/watch.py`
    profile          the report of `inside/profiling.py`
    changed          a list of the arguments that the function may change in place
    answer           the returned value; this ends the call
    program_input    the arguments, files and standard input that an adapter gave a program
    bad_output       [why an adapter could not read the answer, the name of a file not written,
                     whether there was no output at all]
    cut              null: it stopped as asked; this ends the call
    crash            an object that says why it failed; this ends the call
    wrong_signature  null, in place of `ready`: the function does not take these arguments

If the signature has `exact_types`, `answer` and `changed` are tagged: see `inside/values.py`.
"""

import json
from typing import Any

from judge.core.runs import Event, Label
from judge.sandbox.inside import limits
from judge.sandbox.inside.values import TooLarge, label, text

_LARGEST = 2**31


class Records:
    """The lines up to the one that ends the call. Raises `TooLarge`."""

    def __init__(self, data: bytes, max_events: int) -> None:
        self.events: list[Event] = []
        self.domain_changes: dict[int, dict[Label, frozenset[Label] | None]] = {}
        self.values: dict[bytes, Any] = {}
        """The JSON of the other lines, by their words."""
        self.garbled = False
        self._distinct: list[Event] = []
        self._domain_items = 0
        lists_left = limits.ANSWER_ITEMS
        # An honest runner sends its events in batches, so the number of lines is bounded too.
        for line in data.split(b"\n", 1000 + max_events)[:-1]:
            word, _, body = line.partition(b" ")
            if word in (b"", b"ready"):
                continue
            if word in (b"trace", b"domains"):  # What these lines hold adds up.
                lists_left -= body.count(b"[")
                if lists_left < 0:
                    raise TooLarge
            try:
                if word == b"trace":
                    room = max_events - len(self.events)
                    self._add_events(_parse(body)[:room] if room else [])
                elif word == b"domains":
                    self._add_domains(_parse(body))
                else:
                    self.values[word] = _parse(body)
            except (ValueError, TypeError, LookupError, RecursionError):
                self.garbled = True
            if word in (b"answer", b"cut", b"crash"):
                break

    def _add_events(self, items: list[Any]) -> None:
        distinct, append = self._distinct, self.events.append
        for item in items:
            if type(item) is int:
                append(distinct[item])
                continue
            variable, value, depth, stack, file, line = item
            if type(depth) is not int or not -_LARGEST < depth < _LARGEST:
                depth = None
            event = Event(
                label(variable), label(value), depth, count(stack), text(file), count(line)
            )
            distinct.append(event)
            append(event)

    def _add_domains(self, items: list[Any]) -> None:
        for index, changes in items:
            self._domain_items += 1 + sum(1 + len(left or ()) for _, left in changes)
            if self._domain_items > limits.DOMAIN_ITEMS:
                raise TooLarge
            self.domain_changes[count(index)] = {
                label(name): None if left is None else frozenset(map(label, left))
                for name, left in changes
            }


def count(value: object, largest: int = _LARGEST) -> int:
    """The value if it is a whole number from 0 and below `largest`; otherwise 0."""
    return value if type(value) is int and 0 <= value < largest else 0


def _parse(body: bytes) -> Any:
    # Each item costs the host some 60 bytes, however few it took to send.
    if body.count(b",") + body.count(b"[") > 2 * limits.ANSWER_ITEMS:
        raise TooLarge
    return json.loads(body.decode(errors="replace"))
