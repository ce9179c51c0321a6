import pytest

from judge.core.errors import SubmissionError
from judge.files.archives import write_zip
from judge.intake.submission import read_submission, submission_from_files

CODE = b"def solve(n): pass\n"


@pytest.mark.parametrize(
    ("files", "names"),
    [
        ({"作业 (1).PY": CODE}, ["作业 (1).py"]),
        ({"solver.py.txt": CODE}, ["solver.py"]),
        ({"hw.zip": write_zip({"hw/a.py": CODE, "hw/lib/b.py": b""})}, ["a.py", "lib/b.py"]),
        ({"a.zip": write_zip({"b.zip": write_zip({"src/a.py": CODE})})}, ["a.py"]),
        ({"src/a.py": CODE, "report.pdf": bytes(2**21), "old.zip": b""}, ["a.py"]),
        ({"a.py": b"open('map.json')", "map.json": b"{}", "notes.txt": b"x"}, ["a.py", "map.json"]),
        ({"a.py": CODE, "venv/lib/six.py": b""}, ["a.py"]),
    ],
)
def test_keeps_the_program_however_it_was_packed(files, names):
    submission = submission_from_files(files)
    assert (submission.language, list(submission.files)) == ("python", names)


def test_the_language_follows_from_the_suffix():
    assert submission_from_files({"a.go": b"", "judge_trace.py": b""}).language == "go"
    assert list(submission_from_files({"a.cc": b"1", "a.h": b"2"}).files) == ["a.cc", "a.h"]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({}, "holds no files"),
        ({"report.pdf": b"%PDF"}, "no source file, only report.pdf"),
        ({"lab.ipynb": b"{}"}, "no source file, only lab.ipynb"),
        ({"hw.zip": b"Rar!"}, "not a zip"),
        ({"judge_trace.py": b""}, "only judge_trace"),
        ({"a.py": CODE, "b.go": b""}, "mixes languages"),
        ({"a.py": CODE, "a.PY": b""}, "same name"),
        ({"a.py": CODE, "a.py/b.py": b""}, "same name"),
        ({"a.py": bytes(2**18 + 1)}, "larger than 256 kB"),
    ],
)
def test_says_why_files_are_no_submission(files, message):
    with pytest.raises(SubmissionError, match=message):
        submission_from_files(files)


def test_a_file_a_folder_and_a_zip_are_the_same(tmp_path):
    (tmp_path / "hw").mkdir()
    (tmp_path / "hw" / "a.py").write_bytes(CODE)
    (tmp_path / "hw.zip").write_bytes(write_zip({"hw/a.py": CODE}))
    for path in ("hw/a.py", "hw", "hw.zip"):
        assert read_submission(tmp_path / path).files == {"a.py": CODE}
