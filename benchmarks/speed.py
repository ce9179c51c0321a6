"""What people wait for, in Docker, as ratios: `python -m benchmarks.speed [ROW ...]`.

The unit D is DMOJ's time for one submission of 40 trivial cases, measured in the same run. DMOJ
needs an environment of its own:

    python3 -m venv DIR && DIR/bin/pip install dmoj 'setuptools<80'
    python -m benchmarks.speed --dmoj DIR/bin/dmoj-cli --released CHECKOUT

All rows take about five minutes on two quiet cores. It exits 1 if an aim is missed.
"""

import argparse
import csv
import os
import re
import shutil
import statistics
import sys
import tempfile
from functools import cached_property
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

from benchmarks.dmoj_peer import dmoj_seconds, seconds_of
from judge.problems.loading import load_problem
from judge.resources import PROBLEMS

ROOT = Path(__file__).parents[1]
JUDGE = (sys.executable, "-m", "judge")
DOCKER = ("--sandbox", "docker")
RECEIPTS_A_SECOND = 5
"""As in the whole drill."""
SLOW_TRACE = b"""
from judge_trace import trace as quick_trace


def trace(*arguments):
    sum(range(30_000))
    quick_trace(*arguments)
"""


class Line(NamedTuple):
    title: str
    measured: str
    ratio: float
    unit: str
    most: float | None = None
    least: float | None = None

    @property
    def is_missed(self):
        return self.ratio > (self.most or float("inf")) or self.ratio < (self.least or 0)

    def __str__(self):
        aim = f"at most {self.most:.2g}" if self.most else f"at least {self.least}"
        aim = aim + ", missed" * self.is_missed if self.most or self.least else ""
        return f"| {self.title} | {self.measured} | {self.ratio:.2f} {self.unit} | {aim} |"


def sample(problem, name):
    return load_problem(problem).files[f"samples/{name}.py"]


class Benchmark:
    """Each public method is a row that can be asked for, and yields its lines."""

    def __init__(self, options, folder):
        self._options, self._folder = options, folder

    def _new_folder(self):
        return Path(tempfile.mkdtemp(dir=self._folder))

    @cached_property
    def _unit_seconds(self):
        options = self._options
        seconds = dmoj_seconds(self._new_folder(), options.dmoj, options.python)
        print(f"| D: DMOJ, 40 trivial cases | {seconds:.2f} s | 1 D | |", flush=True)
        self._check_seconds(self._folder)  # The first use on a machine makes the image.
        return seconds

    def _timed(self, title, most, measure):
        unit_seconds, seconds = self._unit_seconds, measure()
        return Line(title, f"{seconds:.2f} s", seconds / unit_seconds, "D", most)

    def _class_seconds(self, problem, solvers):
        """For each student, with the command's start. A solver comes with whether it is right."""
        folder, students = self._new_folder(), max(self._options.students, len(solvers))
        chosen = list(islice(cycle(solvers), students))
        (folder / "class").mkdir()
        for number, (source, _) in enumerate(chosen):
            # No two files are alike, so that none is spared its run.
            (folder / f"class/{number:04}.py").write_bytes(source + b"\nSTUDENT = %d\n" % number)
        options = ["--out", folder / "out", "--jobs", "1", "--seed", "0", *DOCKER]
        seconds, _ = seconds_of([*JUDGE, "grade", problem, folder / "class", *options])
        with (folder / "out/grades.csv").open(encoding="utf-8-sig") as file:
            scores = [float(row["score"]) for row in csv.DictReader(file)]
        full_marks = load_problem(problem).max_score
        if [score == full_marks for score in scores] != [is_right for _, is_right in chosen]:
            sys.exit(f"The scores of {problem} are not as expected: {scores}")
        return seconds / students

    def _check_seconds(self, cache, *options):
        solver = PROBLEMS / "map-coloring/samples/solution.py"
        command = [*JUDGE, "check", "map-coloring", solver, *DOCKER, *options]
        return seconds_of(command, env=os.environ | {"XDG_CACHE_HOME": str(cache)})[0]

    def _median(self, measure):
        return statistics.median(measure() for _ in range(self._options.repeats))

    def maps(self):
        solvers = [(sample("map-coloring", "solution"), True)]
        title = "a right `map-coloring` submission in a class run, one job"
        yield self._timed(title, 0.4, lambda: self._class_seconds("map-coloring", solvers))

    def mixed(self):
        names = "solution", "no_trace", "crash", "lab_report", "names_only"
        right, untraced, crashing, *wrong = (sample("map-coloring", name) for name in names)
        slow = right.replace(b"\nfrom judge_trace import trace\n", SLOW_TRACE)
        others = [(right, True), (slow, False), (untraced, True), (crashing, False)]
        solvers = [each for one in wrong for each in (*others, (one, False))]
        title = "the mean over a class that is right, wrong, slow, untraced and crashing by fifths"
        yield self._timed(title, 0.8, lambda: self._class_seconds("map-coloring", solvers))

    def sudoku(self):
        solvers = [(sample("sudoku", "solution"), True)]
        title = "a right `sudoku` submission in a class run"
        yield self._timed(title, 0.8, lambda: self._class_seconds("sudoku", solvers))

    def warm(self):
        title = "`judge check map-coloring`, warm, the whole process"
        yield self._timed(
            title, 0.6, lambda: self._median(lambda: self._check_seconds(self._folder))
        )

    def cold(self):
        """With an empty cache. The engine has the image."""

        def seconds(*options):
            return self._check_seconds(self._new_folder(), *options)

        yield self._timed("the same, cold", 1, lambda: self._median(seconds))
        title = "the same, cold, on a seed whose probes are not shipped"
        yield self._timed(title, None, lambda: seconds("--seed", "1"))

    def demo(self):
        """With an empty cache. A first run on a machine also makes an image for each language."""
        command = [*JUDGE, "demo", "--out", self._new_folder(), *DOCKER]
        environment = os.environ | {"XDG_CACHE_HOME": str(self._new_folder())}
        title = "`judge demo`, with all the bundled problems"
        yield self._timed(title, 10, lambda: seconds_of(command, env=environment)[0])

    def practice(self):
        title = '"Try it" on an idle site, from the request to the report'
        yield self._timed(title, 0.6, lambda: _on_site("practice", self._options.repeats))

    def receipt(self):
        count = _on_site("statements")
        yield Line("a receipt's SQL statements", f"{count:.0f}", count, "statements", 12)
        if not self._options.released:
            print("| a receipt during a burst | not measured: it needs --released | | |")
            return
        said = self._own_drill, self._drill(self._options.released.resolve())
        own, released = (float(re.search(r"p95 (\d+) ms", each)[1]) for each in said)
        title = "a receipt during the drill's burst, 95th percentile"
        measured = f"{own:.0f} ms; released {released:.0f} ms"
        yield Line(title, measured, own / released, "of the released", 1 / 3)

    def workers(self):
        said = self._own_drill
        site, class_run = re.findall(r"(\d+) a minute", said)
        ratio = float(re.search(r"that of judge grade: ([\d.]+)", said)[1])
        measured = f"{site} a minute; class run {class_run}"
        measured += "; held back by the arrivals" * ("held the site back" in said)
        title = "two RQ workers' throughput on the drill's task"
        yield Line(title, measured, ratio, "of a class run's", least=0.8)

    @cached_property
    def _own_drill(self):
        return self._drill(ROOT)

    def _drill(self, checkout):
        count = self._options.submissions
        options = {
            "submissions": count,
            "students": max(2, count // 3),
            "seconds": max(2, count // RECEIPTS_A_SECOND),
            "rounds": 0,
            "seed": 0,
        }
        command = [sys.executable, "-m", "tests.drill", *(f"--{k}={v}" for k, v in options.items())]
        return seconds_of(command, cwd=checkout, env=os.environ | {"PYTHONPATH": str(checkout)})[1]


def _on_site(*arguments):
    command = [sys.executable, "-m", "benchmarks.speed_site", *map(str, arguments)]
    return float(seconds_of(command, cwd=ROOT)[1].split()[-1])


ROWS = [name for name in vars(Benchmark) if not name.startswith("_")]


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"of {', '.join(ROWS)}; or all")
    parser.add_argument("--dmoj", default="dmoj-cli", help="the dmoj-cli program")
    parser.add_argument("--python", default="/usr/bin/python3", help="what DMOJ runs solvers with")
    parser.add_argument("--released", type=Path, help="a checkout of the release to compare with")
    parser.add_argument("--students", type=int, default=10, help="in each class run")
    parser.add_argument("--repeats", type=int, default=3, help="of a check and of a practice run")
    parser.add_argument("--submissions", type=int, default=50, help="in the drill's burst")
    options = parser.parse_args()
    rows = options.rows or ROWS
    if unknown := set(rows) - set(ROWS):
        parser.error(f"There is no row {min(unknown)}. Choose from: {', '.join(ROWS)}.")
    if set(rows) - {"receipt", "workers"} and not shutil.which(options.dmoj):
        parser.error(f"{options.dmoj} was not found. Install DMOJ as --help says, and give --dmoj.")
    if options.released and not (options.released / "tests/drill").is_dir():
        parser.error(f"{options.released} is not a checkout of the judge.")
    print("| In Docker | Measured | Ratio | Aim |\n|---|--:|--:|---|", flush=True)
    missed = False
    with tempfile.TemporaryDirectory() as folder:
        benchmark = Benchmark(options, Path(folder))
        for line in (line for row in rows for line in getattr(benchmark, row)()):
            print(line, flush=True)
            missed |= line.is_missed
    sys.exit(missed)


if __name__ == "__main__":
    main()
