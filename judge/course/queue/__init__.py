"""Slow work, done exactly once whatever dies. The database is the truth; RQ only hands out turns.

`jobs` is all that the site needs. This app knows nothing of the site's models.
"""
