"""Class runs beside DMOJ's judge: `python -m benchmarks.dmoj_peer PATH/TO/dmoj-cli`.

DMOJ runs from an environment of its own. Its start-up is not counted; that of `judge grade` is.
The two take turns, and the quickest round of each counts.
"""

import argparse
import csv
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from judge.problems.loading import load_problem

CASES = 40
TRIVIAL = "title: Trivial\nkind: queens\ntasks:\n  - name: first\n    points: 1\n    cases:\n"
TRIVIAL += "".join(f"      - {{name: case-{i}, n: 1}}\n" for i in range(CASES))


def seconds_of(command, **options):
    start = time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True, **options)
    if done.returncode:
        sys.exit(f"{command[0]} failed:\n{done.stdout}{done.stderr}")
    return time.perf_counter() - start, done.stdout


def dmoj_seconds(root, cli, python, submissions=2):
    problem = root / "dmoj/trivial"
    problem.mkdir(parents=True)
    (problem / "in").write_text("1\n")
    (problem / "out").write_text("0\n")
    (problem / "init.yml").write_text("test_cases:\n" + "- {in: in, out: out, points: 1}\n" * CASES)
    (root / "solver.py").write_text("input()\nprint(0)\n")
    (root / "dmoj.yml").write_text(
        f"problem_storage_globs: [{root}/dmoj/*]\nruntime: {{python3: {python}}}\n"
    )
    command = [cli, "-c", root / "dmoj.yml", "--no-ansi", "-e", "PY3"]
    idle, _ = seconds_of(command, input="")
    busy, said = seconds_of(command, input=f"submit trivial PY3 {root}/solver.py\n" * submissions)
    if said.count(" AC ") != CASES * submissions:
        sys.exit(f"DMOJ did not accept every case:\n{said}")
    return (busy - idle) / submissions


def judge_seconds(root, problem, solver, students, sandbox):
    """For each student. No two files are alike, so that none is spared its run."""
    folder = Path(tempfile.mkdtemp(dir=root))
    (folder / "class").mkdir()
    for student in range(students):
        (folder / f"class/{student}.py").write_bytes(solver + f"\nSTUDENT = {student}\n".encode())
    command = [sys.executable, "-m", "judge", "grade", problem, folder / "class", "--jobs", "1"]
    seconds, _ = seconds_of([*command, "--out", folder / "out", "--sandbox", sandbox])
    with (folder / "out/grades.csv").open(encoding="utf-8-sig") as file:
        scores = [float(row["score"]) for row in csv.DictReader(file)]
    if scores != [load_problem(problem).max_score] * students:
        sys.exit(f"Not everyone got full marks: {scores}")
    return seconds / students


def one_round(root, options):
    trivial = root / "trivial"
    trivial.mkdir()
    (trivial / "problem.yaml").write_text(TRIVIAL)
    stub = b"def first(n):\n    return [0]\n"
    solution = load_problem("map-coloring").files["samples/solution.py"]
    runs = {
        ("40 trivial cases, Docker", 0.2): (trivial, stub, options.students, "docker"),
        ("40 trivial cases, bubblewrap", 0.08): (trivial, stub, options.students, "bubblewrap"),
        ("map-coloring, Docker", 1): ("map-coloring", solution, options.students // 4, "docker"),
    }
    for sandbox in ("docker", "bubblewrap"):
        judge_seconds(root, trivial, stub, 1, sandbox)  # The first use on a machine copies Python.
    peer = dmoj_seconds(root, options.cli, options.python)
    return peer, {key: judge_seconds(root, *run) for key, run in runs.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cli", help="the dmoj-cli program")
    parser.add_argument("--python", default="/usr/bin/python3", help="what DMOJ runs solvers with")
    parser.add_argument("--students", type=int, default=60, help="map-coloring gets a quarter")
    parser.add_argument("--rounds", type=int, default=2)
    options = parser.parse_args()
    rounds = []
    for _ in range(options.rounds):
        with tempfile.TemporaryDirectory() as root:
            rounds.append(one_round(Path(root), options))
    peer = min(peer for peer, _ in rounds)
    print(f"{'40 trivial cases, DMOJ':32}{peer:7.3f} s a submission")
    missed = False
    for title, most in rounds[0][1]:
        seconds = min(ours[title, most] for _, ours in rounds)
        print(f"{title:32}{seconds:7.3f} s, {seconds / peer:.3f} of DMOJ's (at most {most})")
        missed |= seconds / peer > most
    sys.exit(missed)


if __name__ == "__main__":
    main()
