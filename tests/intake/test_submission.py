import gzip

import pytest

from judge.core.errors import SubmissionError
from judge.core.terms import Language
from judge.files.archives import write_zip
from judge.files.source_text import source_text
from judge.handout.handout import starter
from judge.intake.submission import documents, read_submission, submission_from_files
from judge.problems.loading import load_problem
from tests.intake import hand_ins as given
from tests.intake.hand_ins import CPP, GO, JAVA, OTHER_WORK, STARTER, TRACE, WORK, tar

HELPER = b"def safe(rows):\n    return len(set(rows)) == len(rows)\n"
OPENS = b"def solve(n):\n    return eval(open(f'size{n}' + ENDING).read())\n"


def codes(messages):
    return [message.code.removeprefix("intake.") for message in messages]


def refusal(files):
    with pytest.raises(SubmissionError) as raised:
        submission_from_files(files)
    return raised.value


PACKED = {
    "upper case": {"SOLVER.PY": WORK},
    "Notepad's ending": {"solver.py.txt": WORK, "report.pdf": given.PDF},
    "twice": {"solver.PY.TXT.txt": WORK},
    "doubled ending": {"solver.py.py": WORK},
    "a browser's number": {"solver.py (1)": WORK},
    "no ending": {"solver": WORK, "report.docx": given.WORD},
    "plain text": {"solver.txt": WORK, "README.txt": b"You call it so:\n  def solve(n)"},
    "renamed to pass a filter": {"solver.pdf": WORK},
    "zip": {"hw.zip": write_zip({"hw/solver.py": WORK})},
    "zip in a zip": {"a.ZIP": write_zip({"b.zip": write_zip({"src/solver.py": WORK})})},
    "zip named as source": {"solver.py": write_zip({"solver.py": WORK})},
    "tar": {"hw.tar": tar({"./hw/solver.py": WORK}, "")},
    "tgz": {"hw.tgz": tar({"solver.py": WORK, "._solver.py": b"\0\5"})},
    "bz2": {"hw.tar.bz2": tar({"solver.py": WORK}, "bz2")},
    "xz in a zip": {"hw.zip": write_zip({"hw.tar.xz": tar({"solver.py": WORK}, "xz")})},
    "tar named as a zip": {"hw.zip": tar({"solver.py": WORK})},
    "gzip alone": {"solver.py.gz": gzip.compress(WORK)},
    "zip beside the trace": {"judge_trace.py": TRACE, "w.zip": write_zip({"solver.py": WORK})},
    "zip beside a starter": {"solver.py": STARTER, "w.zip": write_zip({"solver.py": WORK})},
    "starter in a zip": {"solver.py": WORK, "start.zip": write_zip({"solver.py": STARTER})},
    "text beside a starter": {"solver.py": STARTER, "solver.py.txt": WORK},
    "beside an empty file": {"solver.py": b"", "solver.py.txt": WORK},
    "a zip of the same": {"solver.py": WORK, "hw.zip": write_zip({"solver.py": WORK})},
    "deep clutter": {
        "a.zip": write_zip({"solver.py": WORK, "node_modules/" * 30 + "a": b"", "Icon\r": b""})
    },
    "a backup": {"solver.py": WORK, "solver.py.bak": OTHER_WORK, "solver.py~": OTHER_WORK},
    "its notebook": {"solver.py": WORK, "solver.ipynb": given.NOTEBOOK},
    "unused files": {"src/solver.py": WORK, "big.pdf": bytes(2**21), "notes.txt": b"x"},
}


@pytest.mark.parametrize("files", PACKED.values(), ids=PACKED)
def test_finds_the_work_however_it_was_packed(files):
    submission = submission_from_files(files)
    assert {name.lower(): data for name, data in submission.files.items()} == {"solver.py": WORK}
    assert submission.unread == ()


@pytest.mark.parametrize("pack", [dict, lambda f: {"a.zip": write_zip(f)}, lambda f: {"a": tar(f)}])
@pytest.mark.parametrize(
    ("folder", "marker"),
    [("my env/", "pyvenv.cfg"), ("", "pyvenv.cfg"), ("ai/", "conda-meta/history")],
)
def test_an_environment_of_any_name_counts_for_nothing(pack, folder, marker):
    files = {f"{folder}Scripts/tool{i}.py": b"" for i in range(1001)}
    files |= {f"{folder}{marker}": b"", "node_modules/gyp/x.py": HELPER, "solver.py": WORK}
    assert submission_from_files(pack(files)).files == {"solver.py": WORK}


def test_work_inside_an_environments_folder_is_found(tmp_path):
    (tmp_path / "venv/bin").mkdir(parents=True)
    (tmp_path / "venv/bin/python").symlink_to("elsewhere")
    (tmp_path / "venv/pyvenv.cfg").write_text("home = elsewhere")
    (tmp_path / "venv/solver.py").write_bytes(WORK)
    assert read_submission(tmp_path).files == {"solver.py": WORK}


@pytest.mark.parametrize("language", Language)
@pytest.mark.parametrize("work", [WORK, GO, CPP, JAVA], ids=["py", "go", "cpp", "java"])
def test_the_real_starter_gives_way_to_work_in_any_language(language, work):
    problem = load_problem("queens")
    work = work.replace(b"solve", problem.tasks[0].entry.encode())
    submission = submission_from_files({**starter(problem, language), "mine.txt": work})
    own = [data for name, data in submission.files.items() if "trace" not in name.lower()]
    assert (own, submission.unread) == ([work], ())


def test_an_authors_starter_is_known_by_its_stubs_or_by_its_text():
    stub = HELPER + b"def solve(n):\n    rows = []\n    # TODO\n    return rows\n"
    found = submission_from_files({"solver.py": stub, "solver.py.txt": HELPER + WORK})
    assert (found.files, found.unread) == ({"solver.py": HELPER + WORK}, ())
    saved_again = OTHER_WORK.replace(b"\n", b"\r\n")
    found = submission_from_files({"solver.py": saved_again, "mine.py": WORK}, [OTHER_WORK])
    assert (found.files, found.unread) == ({"mine.py": WORK}, ())


def test_a_starter_does_not_hide_a_misspelt_function_but_stays_if_it_is_imported():
    misspelt = WORK.replace(b"solve", b"Solve")
    assert list(submission_from_files({"solver.py": STARTER, "a.py": misspelt}).files) == ["a.py"]
    files = {"a.py": b"from lab import (\n  hooks,\n)\n" + misspelt, "lab/hooks.py": STARTER}
    assert submission_from_files(files).files == files


def test_a_handed_out_module_stays_when_the_work_imports_it():
    files = {"csp.py": HELPER + STARTER, "mine.py": b"import csp\n" + WORK}
    assert submission_from_files(files, [files["csp.py"]]).files == files


def test_a_starter_is_graded_only_when_nothing_else_may_be_the_work():
    assert submission_from_files({"solver.py": STARTER}).unread == ()
    with_report = submission_from_files({"solver.py": STARTER, "a.docx": given.WORD})
    assert codes(with_report.unread) == ["only_starter"]
    for name, data in {
        "a.ipynb": given.NOTEBOOK[:-9],
        "a.rar": given.RAR,
        "a.py.rtf": given.RTF,
    }.items():
        error = refusal({"solver.py": STARTER, "judge_trace.py": TRACE, name: data})
        assert (error.unread, error.message.values["name"]) == (True, name)


@pytest.mark.parametrize(
    "other", [{"solver.py.txt": OTHER_WORK}, {"v2.zip": write_zip({"queens.py": OTHER_WORK})}]
)
def test_a_second_version_is_never_passed_over_silently(other):
    submission = submission_from_files({"solver.py": WORK, **other})
    assert submission.files == {"solver.py": WORK}
    assert [message.values["name"] for message in submission.unread] == list(other)


def test_parts_of_one_program_are_joined():
    files = {"helper.py": HELPER, "rest.zip": write_zip({"solver.py": WORK})}
    assert list(submission_from_files(files).files) == ["helper.py", "rest.zip/solver.py"]
    files = {"solver.py": WORK, "helper.py.txt": HELPER}
    assert list(submission_from_files(files).files) == ["helper.py", "solver.py"]


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-be", "utf-16-le", "utf-32", "gbk"])
@pytest.mark.parametrize(
    ("name", "code", "mark"),
    [("a.py", WORK, "#"), ("a.go", GO, "//"), ("a.cpp", CPP, "//"), ("A.java", JAVA, "//")],
)
def test_source_reaches_the_sandbox_as_utf8(encoding, name, code, mark):
    text = f"{mark} 回溯法求解皇后问题\n{code.decode()}"
    saved = text.replace("\n", "\r\n").encode(encoding)
    assert source_text(saved) == text
    assert submission_from_files({name: saved}).files == {name: text.encode()}


def test_a_guessed_encoding_is_named():
    [note] = submission_from_files({"a.py": "# 回溯法求解皇后问题\n".encode("gbk") + WORK}).notes
    assert note.values == {"name": "a.py", "encoding": "GBK"}


def test_a_coding_line_is_followed_where_it_is_true_and_corrected_where_it_is_not():
    text = "# coding: gbk\n# 皇后\n" + WORK.decode()
    assert submission_from_files({"a.py": text.encode("gbk")}).files["a.py"] == text.encode("gbk")
    found = submission_from_files({"a.py": text.encode("utf-16")}).files["a.py"]
    assert found == text.replace("gbk", "utf-8").encode()


def test_an_include_finds_its_header_in_any_letter_case():
    files = {"a.cc": b'#include "Lib\\Rows.H"\n' + CPP, "lib/rows.h": b"int rows;"}
    assert submission_from_files(files).files["a.cc"].startswith(b'#include "lib/rows.h"\n')


def test_code_that_opens_files_gets_every_data_file():
    data = {"size4.dat": b"[1]", "tables/x": b"\0\1\2", "notes.txt": b""}
    found = submission_from_files({"a.py": OPENS, "report.pdf": given.PDF, **data})
    assert found.files == {"a.py": OPENS, **data}


def test_an_archive_that_the_code_opens_stays_packed():
    files = {"a.py": b"import gzip\ngzip.open('maps.gz')\n" + WORK, "maps.gz": gzip.compress(b"1")}
    assert submission_from_files(files).files == files


def test_a_data_file_that_does_not_fit_is_named():
    found = submission_from_files({"a.py": OPENS, "size9.dat": b"1" * 2**19})
    assert (list(found.files), codes(found.unread)) == (["a.py"], ["data_left_out"])


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (given.RTF, "is_rtf"),
        (given.WORD, "is_word"),
        (given.OLD_WORD, "is_word"),
        (given.PDF, "is_pdf"),
        (given.RAR, "is_rar"),
        (given.SEVEN_ZIP, "is_7z"),
        (given.NOTEBOOK[:-9], "damaged_notebook"),
        (given.HTML, "is_html"),
        (given.PNG, "is_picture"),
        (bytes(range(1, 200)), "is_binary"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
@pytest.mark.parametrize("name", ["solver.py", "solver.cpp", "work.zip"])
def test_a_file_is_named_for_what_it_is(data, code, name):
    error = refusal({name: data})
    assert (codes([error.message]), error.unread) == ([code], True)
    assert codes(submission_from_files({name: data, "b.py": HELPER}).unread) == [code]


@pytest.mark.parametrize(
    "start", [b"BM = 1\n", b"MZ = 1\n", b"BZh = 1\n", b"#" * 256 + b"mustard\n"]
)
def test_source_that_begins_like_another_format_is_source(start):
    assert submission_from_files({"a.py": start + WORK}).files == {"a.py": start + WORK}


@pytest.mark.parametrize(
    ("files", "words", "unread"),
    [
        ({}, "holds no files", False),
        ({"a.zip": write_zip({})}, "holds no files", False),
        ({"a.py": b""}, "a.py is empty", False),
        ({"a.cpp": b"\xef\xbb\xbf \r\n", "judge_trace.py": TRACE}, "a.cpp is empty", False),
        ({"a.py": b'"""Lab 3."""\nimport os\n# later\n'}, "holds no program", False),
        ({"a.go": b"package main\n// later {\n"}, "holds no program", False),
        ({"a.py": b"It is in my repository."}, "holds no program", True),
        ({"judge_trace.py": TRACE}, "only judge_trace", False),
        ({"judge_trace.py": TRACE + WORK}, "Move them", True),
        ({"report.pdf": given.PDF}, "no source file, only report.pdf", True),
        ({"Queens.cs": b"class Queens {}"}, "does not run", True),
        ({"hw.zip": write_zip({"a.py": WORK})[:-30]}, "damaged", True),
        ({"a.py": WORK, "b.go": GO}, "mixes languages", True),
        ({"a.py": WORK, "a.PY": OTHER_WORK}, "same name", True),
        ({"a.py": WORK, "a.py/b.py": HELPER}, "same name", True),
        ({"a.py": WORK + b"#" * 2**18}, "larger than 256 kB", True),
        ({"a.tgz": tar({"../a.py": WORK})}, "leads outside", True),
        ({"a.tgz": tar({"b.tgz": tar({"c.tgz": tar({"d.tgz": tar({})})})})}, "3 deep", True),
    ],
)
def test_says_why_files_are_no_submission(files, words, unread):
    error = refusal(files)
    assert words in error.message
    assert error.unread is unread


def test_documents_are_told_by_their_content():
    reports = {"report": given.PDF, "a.docx": given.WORD, "b.png": given.PNG, "c.md": b"# Lab"}
    rest = {"a.py": given.RTF, "b.pdf": WORK, "c.zip": write_zip({"a.py": WORK}), "d.txt": b"1 2"}
    assert documents(reports | rest) == list(reports)


def test_a_file_a_folder_and_a_zip_are_the_same(tmp_path):
    (tmp_path / "hw").mkdir()
    (tmp_path / "hw" / "a.py").write_bytes(WORK)
    (tmp_path / "hw.zip").write_bytes(write_zip({"hw/a.py": WORK}))
    for path in ("hw/a.py", "hw", "hw.zip"):
        assert read_submission(tmp_path / path).files == {"a.py": WORK}
