"""Runs untrusted solvers under limits. Private."""
