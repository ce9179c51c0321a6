"""Code that runs inside the sandbox: standard library only, Python 3.9 or later.

It is sent over standard input at each start, so an image holds nothing of the judge. Whatever
the supervisor imports makes every fork dearer, so `typing` is imported for the checker only.
"""
