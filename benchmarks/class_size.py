"""How `judge grade` grows with the class: `python -m benchmarks.class_size [--students N]`.

Three parts are measured, each on a class and on one ten times as large:

- Grading, in the sandbox, on one board of four. It is the slow part, so its classes are small.
- All the rest of a run: reading the download, keeping its files, the reports, copy detection and
  the class's pages. One real result stands in for each grading.
- The search for copies alone, where all programs are unrelated, all the same, or all nearly so.
  The last has no shortcut: to name each student's closest classmates, every pair is compared.
"""

import argparse
import contextlib
import io
import random
import resource
import struct
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from unittest import mock

from judge.classroom import grading
from judge.classroom.command import grade_class
from judge.classroom.run import Request
from judge.copies import Known, find_copies
from judge.grading.result import Source
from judge.problems.loading import problem_from_files

PROBLEM = b"""\
title: One small board
kind: queens
languages: [python]
tasks:
  - {name: first, entry: solve, points: 10, cases: [{name: four, n: 4}]}
"""
COPIED_SHARE = 0.1
PHRASES = 400
MOST_GROWTH = 20
"""Linear work grows 10 times, and quadratic work 100 times."""


def solver(seed):
    """A right answer, and a dozen lines that no other seed gives."""
    rng = random.Random(seed)

    def term():
        return f"{rng.choice('abc')} {rng.choice('+-*%&|^')} {rng.randrange(99)}"

    lines = "".join(f"    {rng.choice('abc')} = {term()} + {term()}\n" for _ in range(12))
    return f"def solve(n):\n    return [1, 3, 0, 2]\n\ndef helper(a, b, c):\n{lines}"


def run(students, sandbox, clock):
    """Seconds for a class in which each has a report, and one in ten has copied the one before."""
    problem = problem_from_files("small", {"problem.yaml": PROBLEM})
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        for n in range(students):
            folder = root / "class" / f"student-{n}"
            folder.mkdir(parents=True)
            has_copied = n % round(1 / COPIED_SHARE) == 1
            (folder / "solver.py").write_text(solver(n - has_copied))
            (folder / "report.pdf").write_bytes(b"%PDF-1.4\n" + bytes(10_000))
        start = clock()
        with contextlib.redirect_stdout(io.StringIO()):
            done = grade_class(Request(problem, root / "class", root / "out", 1, sandbox))
        seconds = clock() - start
        pages = len(list(root.glob("out/staff/copies/*.html")))
        if [each.score for each in done.graded] != [10] * students:
            sys.exit("Not everyone got full marks.")
        if pages != len(range(1, students, round(1 / COPIED_SHARE))):
            sys.exit(f"{pages} copies were found among {students}.")
        return seconds


def without_grading(students):
    grade, results = grading.grade, []

    def stand_in(problem, submission, *rest):
        results[:] = results or [grade(problem, submission, *rest)]
        sources = tuple(Source(name, data.decode()) for name, data in submission.files.items())
        return replace(results[0], sources=sources)

    with mock.patch.object(grading, "grade", stand_in):
        return run(students, "none", time.process_time)


def search(students, own_phrases):
    rng = random.Random(0)
    lecture = [rng.getrandbits(32) for _ in range(PHRASES)]
    stored = {}
    for n in range(students):
        own = [rng.getrandbits(32) for _ in range(own_phrases)]
        phrases = sorted(rng.sample(lecture, PHRASES - own_phrases) + own)
        stored[n] = struct.pack(f"<{PHRASES + 1}I", n, *phrases)
    start = time.process_time()
    find_copies(stored, Known())
    return time.process_time() - start


def growth(title, students, measure):
    small, large = measure(students // 10), measure(students)
    print(
        f"{title}: {small:.2f} s for {students // 10}, {large:.2f} s for {students}; "
        f"{large / small:.1f} times",
        flush=True,
    )
    return large / small


def peak_mb():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=1000, help="in the larger class")
    parser.add_argument("--graded", type=int, default=30, help="in the larger class that is run")
    parser.add_argument("--sandbox", default="auto")
    options = parser.parse_args()
    students, sandbox = options.students, options.sandbox
    run(1, sandbox, time.perf_counter)  # The first run makes the image and loads the templates.
    before = peak_mb()
    ratios = [
        growth("grading, by the clock", options.graded, lambda n: run(n, sandbox, time.monotonic)),
        growth("all but grading, CPU", students, without_grading),
    ]
    print(f"peak memory: {before:.0f} MB for one student, {peak_mb():.0f} MB for {students}")
    ratios += [
        growth("copies, all unrelated, CPU", students, lambda n: search(n, PHRASES)),
        growth("copies, all the same, CPU", students, lambda n: search(n, 0)),
    ]
    growth("copies, all nearly the same (every pair), CPU", students, lambda n: search(n, 20))
    print(f"aim: at most {MOST_GROWTH} times, but for the last line")
    sys.exit(max(ratios) > MOST_GROWTH)


if __name__ == "__main__":
    main()
