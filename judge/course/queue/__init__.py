"""The job queue. Each job's outcome is stored exactly once, even if a process dies.

Jobs live in the database, and RQ only wakes the workers.

`jobs` is all that the site needs. This app knows nothing of the site's models.
"""
