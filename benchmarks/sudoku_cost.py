"""What a Sudoku costs beside a map: `python -m benchmarks.sudoku_cost [--rounds N]`.

Exits 1 if a right submission takes over twice the CPU time of a right `map-coloring` one, the
judge takes 200 MB, or a try costs the audit twice as much in a trace that is 16 times as long.
"""

import argparse
import os
import subprocess
import sys
from functools import partial

from benchmarks.audit import quickest
from judge.audit.evidence import Observation
from judge.audit.verdicts import Requirements, audit
from judge.core.runs import Event, Status
from judge.core.terms import Goal, Rule
from judge.kinds.expected import as_csp
from judge.kinds.sudoku.instance import Puzzle
from judge.resources import PROBLEMS
from reference import Strategy, solutions

RULES = (Rule.BACKTRACKING, Rule.MRV, Rule.DEGREE, Rule.LCV, Rule.FORWARD_CHECKING, Rule.AC3)
LENGTHS = (500, 2000, 8000)


def check(problem):
    """The CPU seconds of one `judge check` with its solver's, and the MB of its largest process.

    It runs without a sandbox, since a process in one is no child whose time could be read.
    """
    sample = PROBLEMS / problem / "samples/solution.py"
    command = [sys.executable, "-m", "judge", "check", problem, sample, "--sandbox", "none"]
    process = subprocess.Popen([*command, "--seed", "0"], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, f"{problem}: the right sample did not pass"
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def seconds_a_try():
    """For each length of one long search: for every way to fill a grid with one row given."""
    puzzle, events = Puzzle("123456789".ljust(81, ".")), []

    def note(cell, value):
        events.append(Event(puzzle.variables[cell], puzzle.values[value], None, 0, "", 0))

    found = solutions(as_csp(puzzle), Strategy.using(RULES), trace=note)
    while len(events) < LENGTHS[-1]:
        next(found)
    for length in LENGTHS:
        observation = Observation(puzzle, Status.CUT_OFF, events[:length], False, None)
        work = partial(audit, Requirements(Goal.ALL, RULES), [observation], 0)
        seconds, findings = quickest(work, rounds=2)
        assert not any(each.violations for each in findings.rules.values()), findings
        assert findings.rules[Rule.MRV].chances > length / 20, findings
        print(f"{length:6} tries: {seconds / length * 1e6:.0f} µs a try")
        yield seconds / length


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=3, help="the first also chooses the probes")
    rounds = parser.parse_args().rounds
    seconds, memory = {}, {}
    for problem in ("map-coloring", "sudoku"):
        times, sizes = zip(*(check(problem) for _ in range(rounds)), strict=True)
        seconds[problem], memory[problem] = min(times), max(sizes)
        print(f"{problem:12} {min(times):.1f} s (the first {times[0]:.1f} s), {max(sizes):.0f} MB")
    ratio = seconds["sudoku"] / seconds["map-coloring"]
    short, *_, long = seconds_a_try()
    print(f"A Sudoku costs {ratio:.2f} times a map; a try in the longest trace {long / short:.2f}")
    sys.exit(ratio > 2 or memory["sudoku"] >= 200 or long / short > 2)


if __name__ == "__main__":
    main()
