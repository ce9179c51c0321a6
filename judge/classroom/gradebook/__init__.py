"""Fills in one column of the teacher's own gradebook.

`formats` reads each course system's file, `matching` finds each submission's rows, and `filling`
writes the grades.
"""

from judge.classroom.gradebook.filling import fill_gradebook, late_students
from judge.classroom.gradebook.formats import Gradebook, read_gradebook

__all__ = ["Gradebook", "fill_gradebook", "late_students", "read_gradebook"]
