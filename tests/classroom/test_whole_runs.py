"""Odd hand-ins, kept files, teams and a killed run, through `judge grade`."""

import io
import os
import signal
import subprocess
import sys
import tarfile
import time
import zipfile
from dataclasses import replace

import pytest

from judge.classroom import grading, kept_files
from tests.classroom.classes import ANSWERS_ONLY, CRASHES, RIGHT, as_folder, as_zip
from tests.classroom.test_command import Course, graded  # noqa: F401
from tests.classroom.test_layouts import METADATA, UUID
from tests.files.test_zip_names import windows_zip

HALF_RIGHT = "def solve(n):\n    return [1, 3, 0, 2]\n"
PDF = b"%PDF-1.4\n\xff\x00"


@pytest.fixture
def course(tmp_path):
    course = Course(tmp_path)
    as_folder(course.problem, {"problem.yaml": ANSWERS_ONLY})
    return course


def zipped(files):
    return as_zip(io.BytesIO(), files).getvalue()


def tarred(name, text):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        member = tarfile.TarInfo(name)
        member.size = len(text)
        archive.addfile(member, io.BytesIO(text.encode()))
    return buffer.getvalue()


def test_each_odd_hand_in_gets_the_score_of_the_clean_one(course, tmp_path):
    stub = "def solve(n):\n    raise NotImplementedError\n"
    environment = {f"py/lib/python3/site-packages/m{n}.py": "x = 1" for n in range(1100)}
    environment["py/pyvenv.cfg"] = "home = /usr/bin"
    forms = [
        lambda code: {"solver.py": code},
        lambda code: {"solver-7.py": "from util import solve", f"util-{UUID}.py": code},
        lambda code: {"solver.py.txt": code, "solver.py": stub, "report.pdf": PDF},
        lambda code: {"hw-1.tar.gz": tarred("hw/solver.py", code)},
        lambda code: {"hw.zip": zipped({"in.zip": zipped({"A.PY": code})}), "judge_trace.py": ""},
        lambda code: {"solver.py": code.encode("utf-16")},
        lambda code: {"hw.zip": zipped({"solver.py": code} | environment)},
        lambda code: {"hw.zip": windows_zip({"作业/八皇后.py": code}, "gbk")},
        lambda code: {"a.py": f"open('b' + '4.txt').close()\n{code}", "b4.txt": "4"},
    ]
    files, expected = {}, {}
    for n, form in enumerate(forms):
        for id, code, score in ((100 + n, RIGHT, "10"), (200 + n, HALF_RIGHT, "5")):
            expected[f"学生_{n}_{id}"] = score
            for name, data in form(code).items():
                files[f"学生_{n}_{id}_{9000 + len(files)}_{name}"] = data
    course.path = tmp_path / "submissions.zip"
    course.path.write_bytes(windows_zip(files, "gbk"))
    assert "Unsettled" not in course.grade()
    assert course.scores() == expected


def test_every_file_is_kept_as_it_came(course):
    files = {
        "a/solver.py": RIGHT, "a/报告.pdf": PDF, "a/A.txt": "1", "a/a.txt": "2",
        "a/con.pdf": PDF + b"1",
        "a/page.html": "<script>1</script>", "a/page.html.txt": "3", "a/fake.png": " <svg/>",
        "a/b/run.bat": "4", "b.py": CRASHES, "b.pdf": PDF,
    }  # fmt: skip
    tools = {"a/.gitignore": "5", "a/e/pyvenv.cfg": "6", "a/e/lib/x.py": "7"}
    as_folder(course.path, files | tools)
    (course.path / "a/e/bin").mkdir()
    (course.path / "a/e/bin/python").symlink_to(course.path / "b.py")
    course.grade()
    assert course.scores() == {"a": "10", "b": "0"}

    kept = course.out / "staff/files"
    with zipfile.ZipFile(kept / "a/tool-files.zip") as archive:
        assert {
            f"a/{name}": archive.read(name).decode() for name in archive.namelist()
        } == tools | {"a/e/bin/python": str(course.path / "b.py")}
    copies = [path for path in kept.rglob("*") if path.is_file() and path.suffix != ".zip"]
    originals = [(course.path / name).read_bytes() for name in files]
    assert sorted(path.read_bytes() for path in copies) == sorted(originals)
    assert {path.suffix for path in copies} == {".py", ".pdf", ".txt"}
    assert len({str(path).casefold() for path in copies}) == len(files)
    assert "报告.pdf" in (course.out / "staff/a.html").read_text("utf-8")
    assert "files/" not in (course.out / "a.html").read_text("utf-8")

    as_folder(course.path, {"b.pdf": PDF + b"new"})
    course.grade()
    assert (kept / "b/beside/b.pdf").read_bytes() == PDF + b"new"


def test_a_path_cannot_leave_the_folder_and_a_file_too_large_is_named(
    course, tmp_path, monkeypatch
):
    monkeypatch.setattr(kept_files, "MAX_BYTES", 1000)
    files = {"a/x.py": RIGHT, "a/film.mp4": bytes(2000), "b/../../../../x.py": RIGHT}
    course.path = as_zip(tmp_path / "c.zip", files)
    course.grade()
    assert [path.parent.name for path in tmp_path.rglob("x.py")] == ["a"]
    assert "too large to copy" in (course.out / "staff/a.html").read_text("utf-8")


def test_two_files_with_one_name_stop_the_run(course, tmp_path):
    course.path = tmp_path / "c.zip"
    course.path.write_bytes(windows_zip({"学一.py": RIGHT, "学二.py": CRASHES}, "cp437"))
    assert "two different files called ??.py" in course.grade(code=2)
    assert not course.out.exists()


def test_an_unreadable_hand_in_waits_for_a_person_whose_decision_lapses_with_it(course):
    as_folder(course.path, {"a.rar": b"Rar!\x1a\x07\x00 one", "b.py": CRASHES})
    assert "a (hand-in: unreadable)" in course.grade()
    assert [row["unsettled"] for row in course.rows().values()] == ["1", "0"]
    path = course.out / "overrides.csv"
    path.write_bytes(path.read_bytes().replace(b"unreadable,,", b"unreadable,7,By eye."))
    assert "Unsettled" not in course.grade()
    assert course.scores()["a"] == "7"
    as_folder(course.path, {"a.rar": b"Rar!\x1a\x07\x00 two"})
    assert "not applied" in course.grade()


def test_a_grading_that_the_clock_ended_is_listed_and_tried_again(course, monkeypatch):
    def cut_short(*arguments, grade=grading.grade):
        result = grade(*arguments)
        return replace(result, tasks=tuple(replace(t, interrupted=True) for t in result.tasks))

    as_folder(course.path, {"a.py": RIGHT})
    with monkeypatch.context() as patch:
        patch.setattr(grading, "grade", cut_short)
        assert "a (hand-in: interrupted)" in course.grade()
    assert "Unsettled" not in course.grade()


def test_a_team_is_graded_once_and_is_no_copy_of_itself(course, graded):  # noqa: F811
    files = {"submission_1/a.py": RIGHT, "submission_2/b.py": CRASHES}
    as_folder(course.path, files | {"submission_metadata.yml": METADATA})
    output = course.grade()
    assert course.scores() == {"Student A_007": "10", "Student A_8": "0", "Student B": "10"}
    assert graded == ["a.py", "b.py"]
    assert "copies" not in output and "unchanged" not in output


def test_a_killed_run_goes_on_without_losing_or_doubling_a_grade(course, graded):  # noqa: F811
    slow = "import time\ntime.sleep(0.05)\n"
    files = {f"s{n}.py": slow + (RIGHT if n % 2 else HALF_RIGHT) for n in range(8)}
    as_folder(course.path, files)
    as_folder(course.out, {"overrides.csv": "student,item,value\ns0,adjustment,-1\n"})
    command = [sys.executable, "-m", "judge", *course.arguments("--jobs", 2)]
    with subprocess.Popen(command, start_new_session=True) as process:
        while len(list(course.out.glob(".judge/*.result"))) < 3:
            assert process.poll() is None
            time.sleep(0.01)
        os.killpg(process.pid, signal.SIGKILL)
    done = {f"{path.stem}.py" for path in course.out.glob(".judge/*.result")}
    assert len(done) < len(files)
    as_folder(course.out, {".1.partial": "half a report"})

    course.grade()
    assert sorted(graded) == sorted(files.keys() - done)
    assert course.scores() == {f"s{n}": "10" if n % 2 else "5" for n in range(8)} | {"s0": "4"}
    assert len((course.out / "grades.csv").read_bytes().splitlines()) == 1 + len(files)
    with zipfile.ZipFile(course.out / "reports.zip") as archive:
        assert len(archive.namelist()) == len(files)
    assert not list(course.out.rglob("*.partial"))


def test_names_that_look_like_a_formula_stay_text_in_every_table(course):
    files = {"=section 1/=1+1.py": RIGHT, "=section 1/@a.py": RIGHT, "=section 1/-b.rar": "Rar!"}
    as_folder(course.path, files)
    course.grade()
    for name in ("grades.csv", "grades-excel.csv", "unsettled.csv", "overrides.csv"):
        cells = (course.out / name).read_text("utf-8-sig").replace("\n", ",").split(",")
        assert "'-b" in cells
        assert not [cell for cell in cells if cell.lstrip('"').startswith(("=", "@", "-", "+"))]
