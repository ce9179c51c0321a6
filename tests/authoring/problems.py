"""Problems written out in the tests that use them."""

from textwrap import dedent

from judge.problems.loading import problem_from_files

TOWN = """\
title: Colour the town
kind: coloring
tasks:
  - name: search
    entry: solve
    goal: one
    points: 40
    requires: [backtracking, mrv, degree, lcv, forward_checking]
    cases:
      - {name: oz, map: australia, colors: 3}
      - {name: town, map: town.col, colors: [red, green, blue], hidden: true}
    limits: {cpu_seconds: 2, memory_mb: 256}
    speed: {full: 4, half: 20}
"""
TOWN_MAP = "p edge 4 4\ne 1 2\ne 2 3\ne 3 4\ne 4 1\n"


def files(text, others=()):
    named = {"problem.yaml": dedent(text), **dict(others)}
    return {
        name: data if isinstance(data, bytes) else data.encode() for name, data in named.items()
    }


def problem(text, others=()):
    return problem_from_files("own", files(text, others))


def town(others=()):
    return problem(TOWN, {"town.col": TOWN_MAP, **dict(others)})


def write(folder, text, others=()):
    for name, data in files(text, others).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder
