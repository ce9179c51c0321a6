"""The longest that a submission holds a worker: `python -m benchmarks.worst_case`.

It grades solvers that waste as much time as the limits of a single call let them. Each but the
endless ones is the problem's right solution with a delay added. A whole run takes half an hour,
so `--problem` and `--solver` choose among them.
"""

import argparse
import time

from judge.grading.budget import budget_seconds, deadline_seconds
from judge.grading.grader import grade
from judge.grading.review import review_reasons
from judge.intake.submission import Submission, submission_from_files
from judge.problems.loading import bundled_problems, load_problem
from judge.problems.model import Problem
from judge.sandbox.choose import open_sandbox

PRELUDE = """
import time as _time

def _spin(seconds):
    end = _time.process_time() + seconds
    while _time.process_time() < end:
        pass

def _delayed(function):
    def call(*arguments):
        {in_call}
        return function(*arguments)
    return call

{on_import}
"""
# What each solver does on import, and in every call. The limits are 2 s of CPU and 3 s asleep.
DELAYS = {
    "honest": ("", ""),
    "endless-loop": ("", "while True: pass"),
    "endless-sleep": ("", "_time.sleep(1000)"),
    "sleeps-on-import": ("_time.sleep(2.5)", ""),
    "sleeps-in-call": ("", "_time.sleep(2.5)"),
    "spins-on-import": ("_spin(1.8)", ""),
    "just-under-limit": ("", "_spin(1.8)"),
    "just-over-limit": ("", "_spin(2.5)"),
    "all-at-once": ("_spin(1.8); _time.sleep(2.5)", "_spin(1.8); _time.sleep(2.5)"),
}
# The compiler evaluates each of these loops, until its own time limit ends it.
SLOW_COMPILE = """
template <int N> constexpr long spin() {
    long sum = N;
    for (int i = 0; i < 1000; i++) for (int j = 0; j < 1000; j++) sum ^= i + j;
    return sum;
}
""" + "".join(f"static_assert(spin<{n}>() >= 0);\n" for n in range(200))


def solver(problem: Problem, name: str) -> Submission:
    if name == "slow-compile":
        return submission_from_files({"solver.cpp": SLOW_COMPILE.encode()})
    on_import, in_call = DELAYS[name]
    source = problem.files["samples/solution.py"].decode()
    source += PRELUDE.format(on_import=on_import, in_call=in_call or "pass")
    for entry in dict.fromkeys(task.entry for task in problem.tasks):
        source += f"{entry} = _delayed({entry})\n"
    return submission_from_files({"solver.py": source.encode()})


def main() -> None:
    names = [*DELAYS, "slow-compile"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--problem", nargs="+", default=bundled_problems())
    parser.add_argument("--solver", nargs="+", default=names, choices=names)
    parser.add_argument("--sandbox", default="auto")
    options = parser.parse_args()
    with open_sandbox(options.sandbox) as sandbox:
        for problem in map(load_problem, options.problem):
            budget, deadline = budget_seconds(problem), deadline_seconds(problem)
            print(f"{problem.name}, {sandbox.name}: budget {budget:g} s, deadline {deadline:g} s")
            for name in options.solver:
                start = time.monotonic()
                result = grade(problem, solver(problem, name), sandbox)
                seconds = time.monotonic() - start
                review = ", ".join(sorted({reason.kind for reason in review_reasons(result)}))
                print(
                    f"  {name:18}{seconds:6.1f} s{seconds / budget:6.2f} of the budget"
                    f"   score {result.score:5g}   review: {review or 'none'}",
                    flush=True,
                )


if __name__ == "__main__":
    main()
