"""How `judge grade` grows with the class: `python -m benchmarks.class_size [--students N]`.

Grades a class and one ten times as large, in one job. Every student hands in the same long solver
under another comment, so that each is run, and each is a copy to be shown side by side.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from judge.problems.loading import load_problem

CASES = "".join(f"      - {{name: case-{n}, n: {n % 3 + 4}}}\n" for n in range(40))
PROBLEM = f"""\
title: Forty small boards
kind: queens
tasks:
  - name: first
    points: 10
    cases:
{CASES}"""


def grade(root, students, sandbox):
    """Seconds, and the judge's own peak memory in MB."""
    solver = load_problem("queens").files["samples/solution.py"]
    folder = Path(tempfile.mkdtemp(dir=root))
    for n in range(students):
        (folder / f"student-{n}.py").write_bytes(solver + f"# {n}\n".encode())
    command = [sys.executable, "-m", "judge", "grade", root / "problem", folder, "--jobs", "1"]
    command += ["--out", f"{folder}-out", "--sandbox", sandbox]
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("judge grade failed")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=30, help="in the smaller class")
    parser.add_argument("--sandbox", default="auto")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        (root / "problem").mkdir()
        (root / "problem/problem.yaml").write_text(PROBLEM)
        grade(root, 1, options.sandbox)  # The first run on a machine makes the image.
        figures = []
        for students in (options.students, 10 * options.students):
            seconds, memory_mb = grade(root, students, options.sandbox)
            print(f"{students} submissions: {seconds:.1f} s, peak memory {memory_mb:.0f} MB")
            figures.append((seconds, memory_mb))
    time_ratio, memory_ratio = (large / small for small, large in zip(*figures, strict=True))
    print(f"time: {time_ratio:.1f} times (aim: at most 11)")
    print(f"memory: {memory_ratio:.2f} times (aim: under 1.5)")
    sys.exit(time_ratio > 11 or memory_ratio >= 1.5)


if __name__ == "__main__":
    main()
