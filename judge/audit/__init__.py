"""Proves from a solver's trace which heuristics its search used.

`verdicts.audit` is the way in, and `probes.provider.probes` gives the instances to run first. The
audit runs no code of a student's, and knows an instance only by its constraint model and its words.
"""
