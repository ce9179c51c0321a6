import os
import stat
import zipfile
from pathlib import Path

import pytest

from judge.classroom.download import open_download
from judge.core.errors import ProblemError, SubmissionError
from judge.intake.submission import submission_from_files
from tests.classroom.classes import as_folder, as_zip


def read(path, out=None):
    """Each student's files, or why they are no submission."""
    found = {}
    with open_download(path, out or path.parent / "out") as download:
        for student in download.students().students:
            try:
                found[student.name] = dict(
                    submission_from_files(download.hand_in(student).files).files
                )
            except SubmissionError as error:
                found[student.name] = str(error)
    return found


CLASS = {
    "a.py": b"x = 1",
    "学生/x.py": b"x = 2",
    "学生/.git/y.py": b"",
    ".DS_Store": b"",
    "none/": b"",
}
READ = {
    "a": {"a.py": b"x = 1"},
    "none": "The submission holds no files.",
    "学生": {"x.py": b"x = 2"},
}


@pytest.mark.parametrize("wrapper", ["", "./", "hw/", "course/hw/"])
def test_a_zip_reads_as_the_folder_does(tmp_path, wrapper):
    files = {wrapper + name: data for name, data in CLASS.items()} | {"__MACOSX/._a.py": b""}
    assert read(as_zip(tmp_path / "class.zip", files)) == READ
    assert read(as_folder(tmp_path / "class", CLASS)) == READ


@pytest.mark.parametrize(
    ("paths", "students"),
    [
        (["a/x.py", "a/y.py"], ["a"]),
        (["class/a.py", "class/b.py"], ["a", "b"]),
        (["submissions/a_1_2_x.py", "submissions/b_3_4_x.py"], ["a_1", "b_3"]),
        (["A_1_assignsubmission_file/x.py", "A_1_assignsubmission_file/y.py"], ["A_1"]),
    ],
)
def test_a_lone_folder_is_a_student_unless_it_shows_itself_a_wrapper(tmp_path, paths, students):
    assert list(read(as_folder(tmp_path / "class", dict.fromkeys(paths, b"x = 1")))) == students


def test_results_inside_the_folder_are_no_student(tmp_path):
    folder = as_folder(tmp_path / "class", {"a.py": b"x = 1", "out/a.json": b""})
    assert list(read(folder, folder / "out")) == ["a"]


def test_what_is_unsafe_in_a_zip_falls_on_its_own_student_only(tmp_path):
    path = as_zip(
        tmp_path / "c.zip", {"a.py": b"x = 1", "b/../x.py": b"x = 2", "d/x.py": bytes(2**25)}
    )
    with zipfile.ZipFile(path, "a") as archive:
        link = zipfile.ZipInfo("c/x.py")
        link.external_attr = stat.S_IFLNK << 16
        archive.writestr(link, "../a.py")
    found = read(path)
    assert found["a"] == {"a.py": b"x = 1"}
    assert "leads outside" in found["b"]
    assert "is a link" in found["c"]
    assert "larger than 20 MB" in found["d"]


def test_a_link_to_a_classmates_work_is_refused(tmp_path):
    folder = as_folder(tmp_path / "class", {"a/x.py": b"x = 1", "b/": b"", "c/": b""})
    (folder / "b/x.py").symlink_to(folder / "a/x.py")
    (folder / "c/src").symlink_to(folder / "a")
    found = read(folder)
    assert "x.py is a link" in found["b"] and "src is a link" in found["c"]


def test_a_huge_lab_report_costs_nothing(tmp_path):
    path = as_zip(
        tmp_path / "c.zip", {"a/x.py": b"x = 1", "a/report.pdf": bytes(2**25), "b.py": b"x = 2"}
    )
    assert read(path)["a"] == {"x.py": b"x = 1"}


def test_damage_to_the_class_zip_is_not_the_students_fault(tmp_path):
    path = tmp_path / "c.zip"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("a.py", "original")
    path.write_bytes(path.read_bytes().replace(b"original", b"tampered"))
    with pytest.raises(OSError, match=r"Cannot read a\.py from the class's zip"):
        read(path)


def test_a_folder_that_cannot_be_listed_fails_its_own_student_only(tmp_path, monkeypatch):
    folder, scandir = (
        as_folder(tmp_path / "class", {"a/x.py": b"x = 1", "b/x.py": b"x = 2"}),
        os.scandir,
    )

    def guarded(path):  # Permissions do not bind root.
        if Path(path) == folder / "b":
            raise PermissionError(13, "Permission denied", path)
        return scandir(path)

    monkeypatch.setattr(os, "scandir", guarded)
    with open_download(folder, tmp_path / "out") as download:
        first, second = download.students().students
        assert download.hand_in(first).files == {"x.py": b"x = 1"}
        with pytest.raises(PermissionError):
            download.hand_in(second)


def test_one_file_is_no_class(tmp_path):
    (tmp_path / "a.py").write_text("1")
    with pytest.raises(ProblemError, match="judge check"):
        read(tmp_path / "a.py")
