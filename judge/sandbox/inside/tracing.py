"""The `judge_trace` module that solvers import in the sandbox."""

from __future__ import annotations

import os
import sys

from .records import record
from .values import label

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from contextlib import AbstractContextManager
    from types import FrameType
    from typing import Any

    from .domains import DomainRecorder

_BATCH = 8192
_COUNTERS = 4096


class Tracer:
    """Records tries. Its state is in a closure, which is the cheapest to reach from `trace`.

    A search repeats itself, so each distinct event is sent once and after that by number.
    """

    def __init__(self, send: Callable[[bytes], None], lock: AbstractContextManager[Any]) -> None:
        batch: list[Any] = []
        numbers: dict[tuple[Any, ...], int] = {}
        # The frames of the latest try, outermost first, and the depth of each.
        chain: list[FrameType] = []
        depths: dict[FrameType | None, int] = {None: 0}
        append, get_frame = batch.append, sys._getframe
        last_frame, stack, file = None, 0, ""
        tries = limit = next_send = 0
        started = False
        cut_off: Callable[[], None] | None = None
        recorder: DomainRecorder | None = None
        translate: Callable[[object, object], tuple[object, object]] | None = None
        # Shared with the processes that the solver forks, each of which counts in its own place.
        forked_tries: Any = ()

        def trace(
            variable: object, value: object, depth: object = None, domains: object = None
        ) -> None:
            nonlocal tries, last_frame, stack, file
            tries += 1
            if tries > limit:
                if cut_off:
                    cut_off()
                return
            if recorder and domains is not None:
                with lock:
                    recorder.add(tries - 1, variable, value, domains)
            if translate:
                variable, value = translate(variable, value)
            frame = get_frame(1)
            if frame is not last_frame:
                last_frame, file = frame, frame.f_code.co_filename
                stack = depths.get(frame) or stack_depth(frame)
            try:
                append(numbers[variable, value, depth, stack, file, frame.f_lineno])
            except (KeyError, TypeError):
                level = None if depth is None else label(depth)
                level = level if isinstance(level, int) else None
                add_new((label(variable), label(value), level, stack, file, frame.f_lineno or 0))
            if tries >= next_send:
                send_batch()

        def add_new(event: tuple[Any, ...]) -> None:
            with lock:
                append(numbers.get(event, event))
                numbers.setdefault(event, len(numbers))

        def stack_depth(frame: FrameType) -> int:
            """Walk up only as far as a frame whose depth is known."""
            new, parent = [frame], frame.f_back
            while (depth := depths.get(parent)) is None:
                assert parent is not None
                new.append(parent)
                parent = parent.f_back
            for left in chain[depth:]:
                depths.pop(left, None)
            new.reverse()
            chain[depth:] = new
            for entered in new:
                depth += 1
                depths[entered] = depth
            return depth

        def send_batch() -> None:
            nonlocal next_send
            if cut_off and tries >= limit:
                cut_off()
            next_send = min(tries + _BATCH, limit)
            with lock:
                taken = batch.copy()  # Another thread may add to it meanwhile.
                line = record(b"trace", taken)
                del batch[: len(taken)]
                send(line + recorder.take() if recorder else line)

        def start(
            max_events: int, when_full: Callable[[], None] | None, domains: DomainRecorder | None
        ) -> None:
            """Until this is called, tries are dropped."""
            nonlocal tries, limit, next_send, started, cut_off, recorder
            tries, limit, next_send, started = 0, max_events, min(_BATCH, max_events), True
            cut_off, recorder = when_full, domains
            # The supervisor forks from several places, and its frames must not count.
            depths[get_frame(1)] = 0
            # The tries of several processes have no order, so they are counted but not recorded.
            if hasattr(os, "register_at_fork"):
                os.register_at_fork(before=share_counters, after_in_child=count_in_child)

        def share_counters() -> None:
            nonlocal forked_tries
            if not forked_tries:
                from mmap import mmap

                forked_tries = memoryview(mmap(-1, 8 * _COUNTERS)).cast("Q")

        def count_in_child() -> None:
            nonlocal cut_off, limit
            place, limit = os.getpid() % _COUNTERS, 0

            def count() -> None:
                forked_tries[place] += 1

            cut_off = count  # `trace` calls it at every try past the limit, which is zero.

        def translate_with(function: Callable[[object, object], tuple[object, object]]) -> None:
            nonlocal translate
            translate = function

        def room() -> tuple[int, bool]:
            """How many more tries are recorded, and whether the call ends with the last."""
            return max(0, limit - tries), bool(cut_off)

        def add_recorded(items: list[Any], count: int) -> None:
            """Add the items of another program's `trace` records, and its count of tries."""
            nonlocal tries
            own_numbers: list[int] = []
            for item in items:
                if type(item) is int:
                    append(own_numbers[item])
                    continue
                names: tuple[object, object] = label(item[0]), label(item[1])
                event = (*map(label, translate(*names) if translate else names), *item[2:])
                add_new(event)
                own_numbers.append(numbers[event])
            tries += count

        def rest() -> bytes:
            """The records that are still to be sent."""
            if not started:
                return b""
            domains = recorder.take() if recorder else b""
            return record(b"trace", batch) + domains + b"tries %d\n" % (tries + sum(forked_tries))

        trace.__qualname__ = "trace"  # It appears in the message of a wrong call.
        self.trace, self.start, self.rest = trace, start, rest
        self.translate_with, self.room, self.add_recorded = translate_with, room, add_recorded
