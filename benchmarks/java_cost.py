"""What a whole grading costs in Java and in C++: `python -m benchmarks.java_cost`.

It grades a problem's right sample in each language, by turns, and adds up the CPU time of the judge
and of every process that it starts: the sandbox, the compiler and the solver. Bubblewrap is used
because a container's processes are not the judge's children. Exits 1 if Java costs over twice C++.
"""

import argparse
import os
import statistics
import sys

from judge.core.terms import Language
from judge.grading.grader import grade
from judge.grading.samples import sample_submission
from judge.intake.submission import Submission
from judge.problems.loading import load_problem
from judge.problems.model import Problem
from judge.sandbox.choose import open_sandbox

MOST = 2.0
COMPARED = (Language.CPP, Language.JAVA)


def cpu_seconds(problem: Problem, submission: Submission) -> tuple[float, float]:
    """In all, and in the sandbox alone. A child counts only once it has ended."""
    before = os.times()
    with open_sandbox("bubblewrap") as sandbox:
        result = grade(problem, submission, sandbox)
    own_user, own_system, *children, _ = (b - a for a, b in zip(before, os.times(), strict=True))
    if result.score < result.max_score:
        sys.exit(f"The {submission.language} sample of {problem.name} scored {result.score:g}.")
    return own_user + own_system + sum(children), sum(children)


def compare(problem: Problem, rounds: int) -> float:
    right = (sample_submission(problem, sample) for sample in problem.samples if sample.full_marks)
    samples = {submission.language: submission for submission in right}
    costs: dict[Language, list[tuple[float, float]]] = {language: [] for language in COMPARED}
    for _ in range(1 + rounds):
        for language in COMPARED:
            costs[language].append(cpu_seconds(problem, samples[language]))
    totals = {}
    for language, (_filling_the_caches, *later) in costs.items():
        totals[language], inside = map(statistics.median, zip(*later, strict=True))
        print(
            f"{problem.name:14}{language:6}{totals[language]:6.2f} s, {inside:.2f} s in the sandbox"
        )
    ratio = totals[Language.JAVA] / totals[Language.CPP]
    print(f"{problem.name:14}Java costs {ratio:.2f} times C++", flush=True)
    return ratio


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--problem", nargs="+", default=["map-coloring", "sudoku"])
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    ratios = [compare(load_problem(name), options.rounds) for name in options.problem]
    sys.exit(max(ratios) > MOST)


if __name__ == "__main__":
    main()
