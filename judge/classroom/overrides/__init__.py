"""What staff decide by hand, in overrides.csv: `reading` checks the rows, `applying` uses them."""

from judge.classroom.overrides.applying import Overrides, Unsettled
from judge.classroom.overrides.reading import blank_overrides, load_overrides, read_overrides

__all__ = ["Overrides", "Unsettled", "blank_overrides", "load_overrides", "read_overrides"]
