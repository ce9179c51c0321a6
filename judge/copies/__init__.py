"""Flags submissions that are one program under other names and layout. It never scores."""

from judge.copies.comparison import passages, side_by_side
from judge.copies.fingerprints import fingerprint
from judge.copies.known import known_code
from judge.copies.matching import Known, Match, Original, find_copies

__all__ = [
    "Known",
    "Match",
    "Original",
    "find_copies",
    "fingerprint",
    "known_code",
    "passages",
    "side_by_side",
]
