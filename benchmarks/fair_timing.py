"""Timing on a busy machine: `python -m benchmarks.fair_timing [--runs N]`.

While a loop spins on every core, it grades the reference as a submission N times, and then ten
right solvers that differ only in how they break ties. It exits 1 if their scores differ.
"""

import argparse
import os
import subprocess
import sys
from collections import Counter
from contextlib import contextmanager
from dataclasses import replace

from judge.core.terms import Language
from judge.grading.grader import grade
from judge.grading.reference_program import reference_submission
from judge.intake.submission import Submission
from judge.problems.loading import load_problem
from judge.sandbox.choose import open_sandbox

# The sample breaks ties by the order of its input, so each variant shuffles that order.
SHUFFLED = """
import random

class Search(Search):
    def __init__(self, neighbors, colors, propagate):
        shuffled = lambda items: random.Random({seed}).sample(list(items), len(items))
        neighbors = {{region: shuffled(neighbors[region]) for region in shuffled(neighbors)}}
        super().__init__(neighbors, shuffled(colors), propagate)
"""


@contextmanager
def busy_cores(count):
    command = [sys.executable, "-c", "while True: pass"]
    loops = [subprocess.Popen(command) for _ in range(count)]
    try:
        yield
    finally:
        for loop in loops:
            loop.kill()
            loop.wait()


def ratios_of(result):
    return [task.speed.ratio for task in result.tasks if task.speed]


def report(title, results):
    ratios = [ratio for result in results for ratio in ratios_of(result)]
    scores = Counter(result.score for result in results)
    print(f"{title}: ratios {min(ratios)} to {max(ratios)}; scores {dict(scores)}")
    return len(scores) == 1


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=20)
    parser.add_argument("--loops", type=int, default=os.cpu_count(), help="0 if busy already")
    parser.add_argument("--sandbox", default="auto")
    options = parser.parse_args()
    problem = load_problem("map-coloring")
    solution = problem.files["samples/solution.py"]
    variants = [
        Submission(Language.PYTHON, {"solver.py": solution + SHUFFLED.format(seed=seed).encode()})
        for seed in range(10)
    ]
    timed = replace(problem, tasks=tuple(task for task in problem.tasks if task.speed))
    with open_sandbox(options.sandbox) as sandbox, busy_cores(options.loops):
        same = [grade(timed, reference_submission(timed), sandbox) for _ in range(options.runs)]
        tied = [grade(problem, variant, sandbox) for variant in variants]
    fair = report(f"The reference, {options.runs} times", same)
    fair &= report("Ten ways to break ties", tied)
    sys.exit(not fair)


if __name__ == "__main__":
    main()
