"""Classes to grade, as folders and zips."""

import zipfile


def as_folder(folder, files):
    """A name with a final slash is an empty folder."""
    for name, data in files.items():
        path = folder / name
        (path if name.endswith("/") else path.parent).mkdir(parents=True, exist_ok=True)
        if not name.endswith("/"):
            path.write_bytes(data.encode() if isinstance(data, str) else data)
    return folder


def as_zip(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return path


PROBLEM = """\
title: Queens
kind: queens
languages: [python]
tasks:
  - name: first
    entry: solve
    points: 10
    requires: [backtracking]
    weights: {answers: 6, backtracking: 4}
    cases:
      - {name: four, n: 4}
      - {name: secret, n: 6, hidden: true}
"""
ANSWERS_ONLY = "\n".join(line for line in PROBLEM.splitlines() if "backtracking" not in line)
RIGHT = """\
from judge_trace import trace

def solve(n, rows=()):
    if len(rows) == n:
        return list(rows)
    for row in range(n):
        if all(abs(row - r) not in (0, len(rows) - c) for c, r in enumerate(rows)):
            trace(len(rows), row)
            if found := solve(n, (*rows, row)):
                return found
"""
UNPROVEN = """\
def solve(n):
    odd, even = list(range(0, n, 2)), list(range(1, n, 2))
    if n % 6 == 2:
        odd = [2, 0, *odd[3:], 4]
    if n % 6 == 3:
        odd, even = odd[2:] + odd[:2], even[1:] + even[:1]
    return None if n in (2, 3) else even + odd
"""
CRASHES = "def solve(n):\n    raise ValueError('board of ' + str(n))\n"
