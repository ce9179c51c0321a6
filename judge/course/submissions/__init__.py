"""Handing in, and keeping and showing each submission and its result."""
