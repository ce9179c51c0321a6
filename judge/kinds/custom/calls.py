"""Calls of `model.py` in its sandbox: in batches, checked, and remembered by the file's digest."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from judge.core.answers import is_opaque, quote
from judge.core.errors import JudgeError, ProblemError
from judge.core.messages import NO_MESSAGE, Message, sentences, wordings
from judge.core.runs import Status
from judge.files.cache import cached_bytes
from judge.kinds.author_code import AuthorCall, RunAuthorCode
from judge.kinds.custom.instance import CustomInstance, ReadAnswer
from judge.kinds.custom.model_file import MODEL_FILE, ModelFile
from judge.kinds.custom.tables import to_instance
from judge.kinds.generic import limits

CPU_SECONDS = 5
"""For one instance: `generate`, `model` and its constraints' functions. Also for `read`."""
MEMORY_MB = 512
MAX_ARGUMENT_CHARACTERS = 100_000
_BATCH_SECONDS = 1
_ANSWERS_REMEMBERED = 512
_LONGEST_REMEMBERED = 20_000
_ITEMS_PER_VARIABLE = 200
_SPARE_ITEMS = 10_000

Request = Mapping[str, str | int]
"""The `arguments` as a literal, or the `seed` and the `size` from which to generate them."""

_read_before: dict[tuple[str, str, str], list[ReadAnswer]] = {}


@dataclass(frozen=True)
class ModelCalls:
    file: ModelFile = field(default_factory=ModelFile)
    run: RunAuthorCode | None = field(default=None, repr=False, compare=False)
    """None until the problem is given a sandbox."""

    def instances(self, requests: Sequence[Request]) -> list[CustomInstance]:
        """One for each request. ProblemError if model.py fails, or differs between two calls."""
        settings = json.dumps([_code_digest(), self.file.digest, requests])
        name = f"custom/{hashlib.sha256(settings.encode()).hexdigest()}.json"
        stored = cached_bytes(name, lambda: _adapter().dump_json(self._instances(requests)))
        return _adapter().validate_json(stored)

    def _instances(self, requests: Sequence[Request]) -> list[CustomInstance]:
        first = self._build(requests, random_seed=0)
        instances = [
            to_instance(built, self.file, _occasion([request]))
            for built, request in zip(first, requests, strict=True)
        ]
        # Another order shows state that is kept between calls; another seed, the use of `random`.
        second = self._build(requests[::-1], random_seed=1)[::-1]
        for request, one, other in zip(requests, first, second, strict=True):
            if one != other:
                name = "model" if one["arguments"] == other["arguments"] else "generate"
                message = sentences(Message("custom.differs", name=name), _occasion([request]))
                raise ProblemError([self.file.flaw(name, message, Message("custom.differs_fix"))])
        return instances

    def _build(self, requests: Sequence[Request], random_seed: int) -> list[dict[str, Any]]:
        any_number = self.file.parameters[-1].startswith("*")
        bounds = {
            "arguments": 0 if any_number else len(self.file.parameters),
            "characters": MAX_ARGUMENT_CHARACTERS,
            "variables": limits.MAX_VARIABLES,
            "domain": limits.MAX_DOMAIN,
            "constraints": limits.MAX_CONSTRAINTS,
            "table": limits.MAX_TABLE_ROWS,
            "rows": limits.MAX_ROWS,
        }
        built: list[dict[str, Any]] = []
        while rest := list(requests[len(built) :]):
            built += self._call("build_instances", [rest, bounds], _occasion(rest), random_seed)
            self._raise_fault(built[-1], _occasion([requests[len(built) - 1]]))
        return built

    def read(self, instance: CustomInstance, answers: Sequence[Any]) -> list[ReadAnswer]:
        """All in one call. Right solvers tend to agree, so short answers are remembered."""
        key = self.file.digest, instance.literal, repr(answers)
        if known := _read_before.get(key):
            return known
        most = _ITEMS_PER_VARIABLE * len(instance.variables) + len(instance.literal) + _SPARE_ITEMS
        # Whatever a student returns, it must not be what takes `read` past its limits.
        fit = [not is_opaque(answer) and _items(answer) <= most for answer in answers]
        sent = [answer for answer, fits in zip(answers, fit, strict=True) if fits]
        occasion = Message("custom.when_reading")
        replies = self._call("read_answers", [sent, instance.literal], occasion) if sent else []
        for reply in replies:
            self._raise_fault(reply, occasion)
        replies.reverse()
        found = [
            _read_answer(replies.pop() if fits else {}, answer)
            for answer, fits in zip(answers, fit, strict=True)
        ]
        if len(_read_before) >= _ANSWERS_REMEMBERED:
            _read_before.clear()
        if len(key[1]) + len(key[2]) <= _LONGEST_REMEMBERED:
            _read_before[key] = found
        return found

    def _call(
        self, entry: str, arguments: list[Any], occasion: Message, random_seed: int = 0
    ) -> list[dict[str, Any]]:
        if self.run is None:
            raise JudgeError(Message("custom.no_sandbox"))
        files = {MODEL_FILE: self.file.source, "judge_model_calls.py": _inside()}
        seconds = CPU_SECONDS + _BATCH_SECONDS
        run = self.run(AuthorCall(files, entry, arguments, seconds, MEMORY_MB, random_seed))
        if run.status is Status.RETURNED:
            replies: list[dict[str, Any]] = json.loads("".join(run.answer))
            return replies
        lines = [line for file, line in run.places if file == MODEL_FILE]
        message, remedy = run.failure, NO_MESSAGE
        if run.status is Status.TIME_LIMIT:
            message = Message("custom.too_slow", seconds=CPU_SECONDS)
            remedy = Message("custom.too_slow_fix")
        elif run.status is Status.MEMORY_LIMIT:
            message = Message("custom.too_much_memory", megabytes=MEMORY_MB)
            remedy = Message("tables.use_smaller")
        elif run.status is Status.OUTPUT_LIMIT:
            message, remedy = Message("custom.too_much_output"), Message("tables.use_smaller")
        flaw = self.file.flaw(lines[-1] if lines else None, sentences(message, occasion), remedy)
        raise ProblemError([flaw])

    def _raise_fault(self, reply: Mapping[str, Any], occasion: Message) -> None:
        if "fault" in reply:
            key, place, values = reply["fault"]
            message = sentences(Message(f"custom.{key}", **values), occasion)
            has_remedy = f"{key}_fix" in wordings("custom")
            remedy = Message(f"custom.{key}_fix") if has_remedy else NO_MESSAGE
            raise ProblemError([self.file.flaw(place, message, remedy)])


def _read_answer(reply: Mapping[str, Any], answer: Any) -> ReadAnswer:
    if "pairs" in reply:
        return ReadAnswer(reply["pairs"])
    message = Message("custom.unreadable", given=quote(answer))
    return ReadAnswer([], sentences(message, Message.verbatim(reply.get("unreadable", ""))))


def _items(data: Any) -> int:
    if isinstance(data, dict):
        data = list(data.values())
    return 1 + sum(map(_items, data)) if isinstance(data, list | tuple) else 1


def _occasion(requests: Sequence[Request]) -> Message:
    """Never quotes the input, which may be a hidden case."""
    if sizes := sorted({request["size"] for request in requests if "size" in request}):
        return Message("custom.at_size", sizes=sizes)
    return NO_MESSAGE


@cache
def _adapter() -> TypeAdapter[list[CustomInstance]]:
    return TypeAdapter(list[CustomInstance])


@cache
def _inside() -> bytes:
    return Path(__file__).with_name("inside.py").read_bytes()


@cache
def _code_digest() -> str:
    """Of the code that makes an instance from model.py."""
    folder = Path(__file__).parent
    files = sorted([*folder.glob("*.py"), *folder.with_name("generic").glob("*.py")])
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()
