"""Grades a whole class from a folder or a course system's download."""
