"""Finds the programs that share most of their phrases."""

from array import array
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Generic, TypeVar

from judge.copies.fingerprints import digests, fingerprint, verbatim_digest
from judge.grading.result import Source

Key = TypeVar("Key", bound=Hashable)

# There are few ways to write a short textbook solution, so the shorter a program, the more of it
# must match: all of 70 phrases (some 15 lines), 73% of 150, and 60% of 350.
_SHARE_BY_CHANCE = 0.5
_PHRASES_BY_CHANCE = 35
_VERBATIM_PHRASES = 25
_CLASSMATES_KEPT = 3
_COUNTERS = 1 << 20


@dataclass(frozen=True)
class Original:
    """Public code: a sample of the problem, or the reference."""

    name: str
    sources: tuple[Source, ...] = field(repr=False)


@dataclass(frozen=True)
class Known:
    """The code that any student could have had."""

    starter: frozenset[int] = frozenset()
    originals: tuple[Original, ...] = ()


@dataclass(frozen=True)
class Match(Generic[Key]):
    first: Key
    second: Key | Original
    share: float
    """How much of the shorter program is in the longer, starter code aside; at most 1."""


def find_copies(fingerprints: Mapping[Key, bytes], known: Known) -> list[Match[Key]]:
    """Each submission's closest original and closest few classmates; the closest pairs first."""
    keys = list(fingerprints)
    stored = [*fingerprints.values(), *(fingerprint(each.sources) for each in known.originals)]
    programs = [array("I", (d for d in digests(s) if d not in known.starter)) for s in stored]
    # Keeping only the best few holds a class that all handed in one file to linear size.
    classmates: dict[int, list[tuple[float, int, int, int]]] = defaultdict(list)
    originals: dict[int, tuple[float, int, int]] = {}
    for one, other, shared in chain(_alike(programs), _verbatim(programs, stored)):
        share = shared / min(len(programs[one]), len(programs[other]))
        first, second = sorted((one, other))
        if second < len(keys):
            for index in (first, second):
                classmates[index].append((-share, -shared, first, second))
                classmates[index] = sorted(classmates[index])[:_CLASSMATES_KEPT]
        elif first < len(keys):
            candidate = (-share, -shared, second)
            originals[first] = min(candidate, originals.get(first, candidate))
    matches = [
        Match(keys[first], known.originals[second - len(keys)], -share)
        for first, (share, _, second) in sorted(originals.items())
    ]
    pairs = {(b, a, share) for best in classmates.values() for share, _, a, b in best}
    matches += [Match(keys[first], keys[second], -share) for second, first, share in sorted(pairs)]
    return sorted(matches, key=lambda match: -match.share)


def _alike(programs: Sequence[Sequence[int]]) -> Iterator[tuple[int, int, int]]:
    """Each pair that shares enough, with the number of phrases that it shares.

    A program that may lack only k of another's phrases must hold one of any k + 1 of them. So
    only each program's k + 1 rarest are indexed, and unrelated pairs are seldom compared.
    """
    counts = array("I", [0]) * _COUNTERS
    for program in programs:
        for digest in program:
            counts[digest % _COUNTERS] += 1
    holders: dict[int, list[int]] = defaultdict(list)
    for longer in sorted(range(len(programs)), key=lambda index: len(programs[index])):
        phrases = set(programs[longer])
        for shorter in {index for digest in phrases for index in holders.get(digest, ())}:
            shared = len(phrases.intersection(programs[shorter]))
            if shared >= _needed(len(programs[shorter])):
                yield shorter, longer, shared
        spare = max(0, len(phrases) - int(_needed(len(phrases))) + 1)
        for digest in sorted(phrases, key=lambda digest: counts[digest % _COUNTERS])[:spare]:
            if counts[digest % _COUNTERS] > 1:
                holders[digest].append(longer)


def _verbatim(
    programs: Sequence[Sequence[int]], stored: Sequence[bytes]
) -> Iterator[tuple[int, int, int]]:
    """Programs too short for `_alike` are still copies if every name and comment is the same."""
    seen: dict[bytes, list[int]] = defaultdict(list)
    for index, program in enumerate(programs):
        if _VERBATIM_PHRASES <= len(program) < _needed(len(program)):
            twins = seen[verbatim_digest(stored[index])]
            yield from ((twin, index, len(program)) for twin in twins if programs[twin] == program)
            twins.append(index)


def _needed(phrases: int) -> float:
    return _PHRASES_BY_CHANCE + _SHARE_BY_CHANCE * phrases
