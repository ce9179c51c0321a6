"""Proves from a solver's trace which heuristics its search used. Private."""
