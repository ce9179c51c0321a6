"""How often a process that grades looks for garbage."""

import gc


def collect_seldom() -> None:
    """Imports and the audit make many objects that last, which the default visits again and again.

    It holds for the whole process, so it is for those that the judge starts, not for a caller's.
    """
    gc.set_threshold(50_000, 3, 5)
