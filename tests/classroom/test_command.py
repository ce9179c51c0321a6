"""`judge grade` as a teacher runs it."""

import csv
import json
import os
import signal
import subprocess
import sys
import time
import zipfile

import pytest
from click.testing import CliRunner

from judge.classroom import grading
from judge.cli import cli
from judge.core.errors import JudgeError
from tests.classroom.classes import (
    ANSWERS_ONLY,
    CRASHES,
    PROBLEM,
    RIGHT,
    UNPROVEN,
    as_folder,
    as_zip,
)
from tests.classroom.test_gradebook import CANVAS, MOODLE
from tests.support import judge


class Course:
    def __init__(self, root):
        self.problem = as_folder(root / "small", {"problem.yaml": PROBLEM})
        self.path, self.out = root / "class", root / "out"
        self.options = ("--jobs", 1, "--seed", 987654321)

    def arguments(self, *more):
        fixed = ("grade", self.problem, self.path, "--out", self.out, "--sandbox", "none")
        return [*map(str, (*fixed, *self.options, *more))]

    def grade(self, *more, code=0):
        done = CliRunner().invoke(cli, self.arguments(*more), catch_exceptions=False)
        assert done.exit_code == code, done.output
        return done.output

    def rows(self):
        with open(self.out / "grades.csv", encoding="utf-8") as file:  # noqa: PTH123
            return {row["student"]: row for row in csv.DictReader(file)}

    def scores(self):
        return {student: row["score"] for student, row in self.rows().items()}

    def result(self, student):
        return json.loads((self.out / f"{student}.json").read_bytes())


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path)


@pytest.fixture
def graded(monkeypatch):
    """The files of each submission that really goes to the grader."""
    seen, grade = [], grading.grade

    def spy(problem, submission, *rest):
        seen.extend(submission.files)
        return grade(problem, submission, *rest)

    monkeypatch.setattr(grading, "grade", spy)
    return seen


def test_a_messy_class_in_parallel(course):
    files = {"学生.py": RIGHT, "index/hw/a.py": RIGHT, "=1+1.py": CRASHES, "broken.zip": "PK\3\4"}
    as_folder(course.path, files | {"empty/": "", "syntax.py": "def ("})
    as_zip(course.path / "zipped.zip", {"hw/a.py": RIGHT})
    done = judge(*course.arguments("--jobs", 2))
    assert (done.returncode, done.stderr) == (0, "")
    assert course.scores() == {
        "'=1+1": "0", "broken": "0", "empty": "0", "index": "10", "syntax": "0", "zipped": "10",
        "学生": "10",
    }  # fmt: skip
    assert (course.out / "grades.csv").read_bytes().startswith(b"student,score,")
    assert (course.out / "grades-excel.csv").read_bytes().startswith(b"\xef\xbb\xbfstudent,")
    assert "Class results" in (course.out / "index.html").read_text("utf-8")
    assert "damaged" in (course.out / "broken.html").read_text("utf-8")
    assert "damaged" in course.rows()["broken"]["note"]

    seed = str(course.result("学生")["seed"])
    reports = [row["report"].lstrip("'") for row in course.rows().values()]
    staff = (course.out / "staff/=1+1.html").read_text("utf-8")
    assert seed in staff and "board of 6" in json.dumps(course.result("=1+1"))
    with zipfile.ZipFile(course.out / "reports.zip") as archive:
        assert sorted(archive.namelist()) == sorted(reports)
        handed_back = archive.read("=1+1.html")
    assert handed_back == (course.out / "=1+1.html").read_bytes()
    assert b"board of 4" in handed_back
    assert b"board of 6" not in handed_back and seed.encode() not in handed_back


def test_only_what_changed_is_graded_again(course, graded, monkeypatch):
    def regraded(*options):
        graded.clear()
        course.grade(*options)
        return graded

    course.options = ("--jobs", 1)
    as_folder(course.problem, {"problem.yaml": ANSWERS_ONLY})
    as_folder(course.path, {"a.py": CRASHES, "b.py": CRASHES})
    assert regraded() == ["a.py", "b.py"]
    first = course.result("a")
    assert first["seed"] != 0
    (course.out / "a.json").unlink()
    assert regraded() == []
    assert course.result("a") == first

    as_folder(course.path, {"b.py": RIGHT})
    assert regraded() == ["b.py"]
    assert course.scores() == {"a": "0", "b": "10"}
    as_folder(course.path, {"b.py": CRASHES})
    assert regraded("--seed", 5) == ["a.py", "b.py"]
    assert (regraded(), course.result("a")["seed"]) == ([], 5)
    as_folder(course.problem, {"problem.yaml": ANSWERS_ONLY.replace("n: 4", "n: 5")})
    assert regraded() == ["a.py", "b.py"]
    monkeypatch.setattr(grading, "judge_version", lambda: "another")
    assert regraded() == ["a.py", "b.py"]
    for kept in course.out.glob(".judge/a.*"):
        kept.write_bytes(kept.read_bytes()[:-9])
    assert regraded() == ["a.py"]


def test_a_fault_of_the_judge_is_retried_and_is_never_a_zero(course, monkeypatch):
    as_folder(course.path, {"a.py": CRASHES, "b.py": CRASHES, "c.py": CRASHES})
    course.grade()
    as_folder(course.path, {"a.py": RIGHT, "b.py": RIGHT})
    failures, grade = {"a.py": 2, "b.py": 3}, grading.grade

    def unreliable(problem, submission, *rest):
        [name] = submission.files
        failures[name] -= 1
        if failures[name] >= 0:
            raise JudgeError("The engine went away.")
        return grade(problem, submission, *rest)

    monkeypatch.setattr(grading, "grade", unreliable)
    assert "b: The engine went away." in course.grade(code=3)
    assert course.scores() == {"a": "10", "b": "", "c": "0"}
    assert not list(course.out.glob("b.*"))
    course.grade()
    assert course.scores() == {"a": "10", "b": "10", "c": "0"}


@pytest.mark.slow
def test_an_interrupted_run_resumes(course):
    as_folder(course.problem, {"problem.yaml": ANSWERS_ONLY})
    slow = "import time\ntime.sleep(0.1)\n" + CRASHES
    as_folder(course.path, {f"s{n:02}.py": slow for n in range(12)})
    command = [sys.executable, "-m", "judge", *course.arguments("--jobs", 2)]
    # A shell's background job ignores Ctrl-C, and the command would inherit that.
    with subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while not (finished := {path: path.read_bytes() for path in course.out.glob("*.json")}):
            assert process.poll() is None
            time.sleep(0.02)
        os.killpg(process.pid, signal.SIGINT)
        assert process.communicate(timeout=60)[1].endswith(b"Interrupted.\n")
    assert process.returncode == 130
    assert not (course.out / "grades.csv").exists()
    assert judge(*course.arguments("--jobs", 2)).returncode == 0
    assert len(course.scores()) == 12
    assert all(path.read_bytes() == data for path, data in finished.items())


def test_a_ta_settles_what_is_open_and_the_file_is_left_alone(course, graded):
    as_folder(course.path, {"a.py": UNPROVEN})
    assert "a (first: backtracking)" in course.grade()
    assert (course.scores(), course.rows()["a"]["unsettled"]) == ({"a": "6"}, "1")

    path = course.out / "overrides.csv"
    edited = path.read_bytes().replace(b"backtracking,,", b"backtracking,used,By eye.")
    path.write_bytes(edited := edited + b"*,,essay,5\na,,essay,4.5,Well argued.\n")
    assert "Unsettled" not in course.grade()
    assert (course.scores(), course.result("a")["score"]) == ({"a": "14.5"}, 14.5)
    assert "Well argued." in (course.out / "a.html").read_text("utf-8")
    assert (graded, path.read_bytes()) == (["a.py"], edited)

    as_folder(course.path, {"a.py": UNPROVEN + "# changed"})
    assert "Row 2 of overrides.csv is not applied" in course.grade()
    assert course.scores() == {"a": "10.5"}

    path.write_bytes(edited + b"nobody,,essay,1\n")
    assert "overrides.csv:5: There is no student 'nobody'" in course.grade(code=2)
    assert course.scores() == {"a": "10.5"}


def test_from_canvas_and_back(course, tmp_path):
    files = {
        "onestudent_11_1_solver-1.py": "from helper import solve",
        "onestudent_11_2_helper-1.py": RIGHT,
        "onestudent_LATE_12_3_a.py": UNPROVEN,
        "stranger_99_4_a.py": CRASHES,
    }
    course.path = as_zip(tmp_path / "submissions.zip", files)
    book = as_folder(tmp_path, {"book.csv": CANVAS.format("", "")}) / "book.csv"
    filled = course.out / "gradebook-filled.csv"
    output = course.grade("--gradebook", book)
    assert filled.read_text("utf-8") == CANVAS.format("100", "60")
    assert book.read_text("utf-8") == CANVAS.format("", "")
    assert output.index("Unsettled") < output.index("Filled in 2 grades")
    assert "scaled to fit" in output and "stranger_99 is not filled in" in output
    assert [row["late"] for row in course.rows().values()] == ["", "late", ""]

    course.grade("--gradebook", book, "--no-scale")
    assert filled.read_text("utf-8") == CANVAS.format("10", "6")
    course.grade()
    assert not filled.exists()


def test_from_moodle_and_back(course, tmp_path):
    folder = "Student 1_{}_assignsubmission_file"
    as_folder(course.path, {f"{folder.format(7)}/a.py": RIGHT, f"{folder.format(8)}/a.py": CRASHES})
    as_folder(tmp_path, {"sheet.csv": MOODLE.format("", ""), "canvas.csv": CANVAS.format("", "")})
    assert "Canvas's, but" in course.grade("--gradebook", tmp_path / "canvas.csv", code=2)
    assert not course.out.exists()
    course.grade("--gradebook", tmp_path / "sheet.csv")
    assert (course.out / "gradebook-filled.csv").read_text("utf-8") == MOODLE.format("100", "0")
    with zipfile.ZipFile(course.out / "reports.zip") as archive:
        assert archive.namelist() == [f"{folder.format(n)}_report.html" for n in (7, 8)]


@pytest.mark.parametrize(
    "book", [CANVAS.replace("100.00", "n/a", 1), MOODLE.replace("100.00", "n/a", 1)]
)
def test_scores_are_not_entered_out_of_an_unknown_maximum_unless_asked(course, tmp_path, book):
    as_folder(course.problem, {"problem.yaml": ANSWERS_ONLY})
    as_folder(course.path, {"s1.py": RIGHT, "s1@example.org.py": RIGHT})
    path = as_folder(tmp_path, {"book.csv": book.format("", "")}) / "book.csv"
    assert "does not say how many points" in course.grade("--gradebook", path, code=2)
    course.grade("--gradebook", path, "--no-scale")
    assert (course.out / "gradebook-filled.csv").read_text("utf-8") == book.format("10", "")


def test_the_teachers_own_file_is_never_written_over(course):
    as_folder(course.path, {"s1.py": RIGHT})
    path = as_folder(course.out, {"grades.csv": CANVAS.format("", "")}) / "grades.csv"
    assert "would write over" in course.grade("--gradebook", path, code=2)
    assert path.read_text("utf-8") == CANVAS.format("", "")


def test_workers_need_no_fork(course, tmp_path):
    hide = "import os, sys\ndel os.fork\nsys.modules['resource'] = None\n"
    as_folder(tmp_path / "windows", {"sitecustomize.py": hide})
    as_folder(course.problem, {"problem.yaml": ANSWERS_ONLY})
    as_folder(course.path, {"a.py": RIGHT, "b.py": CRASHES})
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "windows")}
    done = judge(*course.arguments("--jobs", 2), env=environment)
    assert (done.returncode, done.stderr) == (0, "")
    assert course.scores() == {"a": "10", "b": "0"}


def test_wrong_calls(course):
    course.path.mkdir()
    assert "no submissions" in course.grade(code=2)
    assert "--column needs --gradebook" in course.grade("--column", "x", code=2)
    for out in (course.path, course.path / "student/results"):
        course.out = out
        assert "cannot go among the submissions" in course.grade(code=2)


def test_names_in_another_encoding_stay_apart_and_are_pointed_out(course, tmp_path):
    course.path = as_zip(tmp_path / "class.zip", {"AAAA.py": CRASHES, "BBBB.py": CRASHES})
    data = course.path.read_bytes().replace(b"AAAA", "学一".encode("gbk"))
    course.path.write_bytes(data.replace(b"BBBB", "学二".encode("gbk")))
    assert "read as GBK, which is a guess" in course.grade()
    assert list(course.scores()) == ["学一", "学二"]
    assert "read as Big5." in course.grade("--encoding", "big5")
    assert len(course.scores().keys() - {"学一", "学二"}) == 2
    assert "--encoding" in course.grade("--encoding", "chinese-windows", code=2)
