"""Finds the programs that share most of their phrases."""

from array import array
from bisect import insort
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
_COMMON = 32
"""A phrase is common if this many programs have it."""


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
    # Equal programs have the same matches. So the first few stand for all, and a class that
    # handed in one file takes linear time. One more is needed, as nobody matches themselves.
    equals: dict[bytes, list[int]] = defaultdict(list)
    for index, program in enumerate(programs[: len(keys)]):
        is_short = len(program) < _needed(len(program))
        equals[verbatim_digest(stored[index]) * is_short + program.tobytes()].append(index)
    stand_ins = {
        index: group[_CLASSMATES_KEPT]
        for group in equals.values()
        for index in group[_CLASSMATES_KEPT + 1 :]
    }
    compared = [array("I") if i in stand_ins else program for i, program in enumerate(programs)]
    classmates: dict[int, list[tuple[float, int, int]]] = defaultdict(list)
    originals: dict[int, tuple[float, int, int]] = {}
    for one, other, shared in chain(_alike(compared), _verbatim(compared, stored)):
        share = shared / min(len(programs[one]), len(programs[other]))
        first, second = (one, other) if one < other else (other, one)
        if second < len(keys):
            _keep_closest(classmates[first], (-share, -shared, second))
            _keep_closest(classmates[second], (-share, -shared, first))
        elif first < len(keys):
            candidate = (-share, -shared, second)
            originals[first] = min(candidate, originals.get(first, candidate))
    for index, stand_in in stand_ins.items():
        classmates[index] = classmates[stand_in]
        if stand_in in originals:
            originals[index] = originals[stand_in]
    matches = [
        Match(keys[first], known.originals[second - len(keys)], -share)
        for first, (share, _, second) in sorted(originals.items())
    ]
    pairs = {
        (max(index, other), min(index, other), share)
        for index, closest in classmates.items()
        for share, _, other in closest
    }
    matches += [Match(keys[first], keys[second], -share) for second, first, share in sorted(pairs)]
    return sorted(matches, key=lambda match: -match.share)


def _keep_closest(closest: list[tuple[float, int, int]], match: tuple[float, int, int]) -> None:
    if len(closest) < _CLASSMATES_KEPT or match < closest[-1]:
        insort(closest, match)
        del closest[_CLASSMATES_KEPT:]


def _alike(programs: Sequence[Sequence[int]]) -> Iterator[tuple[int, int, int]]:
    """Each pair that shares enough, with the number of phrases that it shares.

    A program that may lack only k of another's phrases must hold one of any k + 1 of them. So
    only each program's k + 1 rarest are indexed, and unrelated pairs are seldom compared.
    """
    counts = array("I", [0]) * _COUNTERS
    for program in programs:
        for digest in program:
            counts[digest % _COUNTERS] += 1
    # A class that follows one lecture shares most phrases, and then every pair must be compared.
    # Common phrases are bits of one number, so that a pair costs one AND, not a pass over both.
    common = {d for program in programs for d in program if counts[d % _COUNTERS] >= _COMMON}
    bits = {digest: place for place, digest in enumerate(common)}
    masks = [sum(1 << bits[d] for d in program if d in bits) for program in programs]
    rare = [array("I", (d for d in program if d not in bits)) for program in programs]
    holders: dict[int, list[int]] = defaultdict(list)
    for longer in sorted(range(len(programs)), key=lambda index: len(programs[index])):
        phrases = set(programs[longer])
        for shorter in set().union(*(holders.get(digest, ()) for digest in phrases)):
            shared = (masks[longer] & masks[shorter]).bit_count()
            needed = _needed(len(programs[shorter]))
            if shared + len(rare[shorter]) >= needed:
                shared += len(phrases.intersection(rare[shorter]))
                if shared >= needed:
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
