"""How a kind has the author's own code run. Only a sandbox runs it, and kinds cannot open one.

So `judge.grading.author_code` hands the kind a `RunAuthorCode`, through `Kind.with_runner`.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from judge.core.messages import NO_MESSAGE, Message
from judge.core.runs import Status


@dataclass(frozen=True)
class AuthorCall:
    files: Mapping[str, bytes] = field(repr=False)
    """Python modules. They get a sandbox that holds nothing else."""
    entry: str
    arguments: Sequence[Any]
    cpu_seconds: float
    memory_mb: int
    random_seed: int = 0
    """For Python's `random`, where the code gives it none."""


@dataclass(frozen=True)
class AuthorRun:
    status: Status
    answer: Any = None
    """As bounded JSON."""
    failure: Message = NO_MESSAGE
    places: Sequence[tuple[str, int]] = ()
    """Each file and line that was running when it failed, innermost last."""


RunAuthorCode = Callable[[AuthorCall], AuthorRun]
