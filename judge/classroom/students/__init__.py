"""Tells whose each file in a download is. Each course system has a module."""

from judge.classroom.students.finding import find_students
from judge.classroom.students.model import ClassList, Layout, LayoutError, Student

__all__ = ["ClassList", "Layout", "LayoutError", "Student", "find_students"]
