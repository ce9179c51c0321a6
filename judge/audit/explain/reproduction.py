"""Python that a student can run to see a violation on their own machine."""

from judge.audit.evidence import Observation
from judge.core.messages import Message


def reproduction(observation: Observation, number: int | None, entry: str, entry_file: str) -> str:
    """It makes the same call, numbers the tries, and says which one is try `number`."""
    events = observation.events
    file = entry_file or (events[0].file if events else "")
    is_cell = ".ipynb, cell " in file
    if observation.timed or not (is_cell or file.endswith(".py")):
        return ""
    is_traced = bool(events) and not observation.watched
    lines = ["import random, runpy"]
    if is_cell:
        lines = [f"# {Message('audit.run_in_new_cell')}", "import itertools, random"]
        if is_traced:
            lines += [
                "numbers = itertools.count(1)",
                "trace = lambda *step, **_: print(next(numbers), *step[:2])",
            ]
    elif is_traced:
        lines = [
            "import itertools, random, runpy, judge_trace",
            "numbers = itertools.count(1)",
            "judge_trace.trace = lambda *step, **_: print(next(numbers), *step[:2])",
        ]
    lines.append(f"random.seed({observation.random_seed})")
    if not is_cell:
        lines.append(f"solver = runpy.run_path({file!r})[{entry!r}]")
    setup, call = observation.instance.call_source(entry if is_cell else "solver")
    lines += [*setup, f"print({call})"]
    if number is not None and not observation.watched:
        event, place = events[number], (observation.places or range(len(events)))[number]
        printed = f"{place + 1} {event.variable} {event.value}"
        notes = Message("audit.look_for_line", printed=printed), Message("audit.hash_seed")
        lines += [f"# {note}" for note in notes]
    return "\n".join(lines)
