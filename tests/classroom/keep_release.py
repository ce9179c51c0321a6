"""Writes this release's class folder, which every later release must open.

    python -m tests.classroom.keep_release

Run it once for each release. Never change the file of a release that is out. It uses only the
`judge` command, so it also works for an older release that Python finds first.
"""

import csv
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from tests.classroom.classes import CRASHES, PROBLEM, UNPROVEN, as_folder

RELEASES = Path(__file__).with_name("releases")
CLASS = {
    "student-a.py": UNPROVEN,
    # Which of these files belong to the program may differ from one release to the next.
    "student-b/solver.py": f"{UNPROVEN}# b\n".replace("\n", "\r\n"),
    "student-b/judge_trace.py": "def trace(variable, value):\n    pass\n",
    "student-b/board.dat": "4\n",
    "student-b/notes.txt": "Done.\n",
    "学生/solver.py": f"# 八皇后\n{UNPROVEN}".encode("gbk").replace(b"# ", b"# coding: gbk, ", 1),
    "student-d.py": CRASHES,
}


def judge(*arguments, cwd):
    command = [sys.executable, "-m", "judge", *arguments]
    return subprocess.run(command, cwd=cwd, check=True, capture_output=True, text=True).stdout


def main():
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        as_folder(root / "small", {"problem.yaml": PROBLEM})
        as_folder(root / "class", CLASS)
        grade = ("grade", "small", "class", "--out", "out", "--sandbox", "none", "--jobs", "1")
        judge(*grade, cwd=root)
        overrides = root / "out/overrides.csv"
        decided = overrides.read_bytes().replace(b"backtracking,,", b"backtracking,used,By eye.")
        more = b"*,,essay,5\nstudent-a,,essay,4.5,Well argued.\nstudent-b,,adjustment,-1,Late.\n"
        overrides.write_bytes(decided + more)
        judge(*grade, cwd=root)
        with (root / "out/grades.csv").open(encoding="utf-8") as file:
            print({row["student"]: row["score"] for row in csv.DictReader(file)})
        RELEASES.mkdir(exist_ok=True)
        release = judge("--version", cwd=root).split()[-1]
        with zipfile.ZipFile(RELEASES / f"{release}.zip", "x", zipfile.ZIP_DEFLATED) as archive:
            for path in sorted(root.rglob("*")):
                archive.write(path, path.relative_to(root))


if __name__ == "__main__":
    main()
