"""Judges one function of a search, on states that it is given: a step task."""
