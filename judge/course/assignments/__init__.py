"""Posting an assignment, and the versions of its problem."""
