"""Each course system's names, folders by section, and layouts that stop the run."""

import io

import pytest

from judge.classroom.students import Layout, LayoutError, find_students
from tests.classroom.classes import RIGHT, as_zip

UUID = "0a1b2c3d-1111-4222-8333-abcdefabcdef"


def found(files, layout=None):
    """A list of paths stands for files that each hold a solver."""
    files = files if isinstance(files, dict) else dict.fromkeys(files, RIGHT)
    data = {path: text.encode() if isinstance(text, str) else text for path, text in files.items()}
    return find_students(data, layout, read=lambda path: data.get(path, b""), functions=["solve"])


def names(files, layout=None):
    return {student.name: sorted(student.files) for student in found(files, layout).students}


def refusal(files, layout=None):
    with pytest.raises(LayoutError) as caught:
        found(files, layout)
    return caught.value.message.code.removeprefix("downloads.")


@pytest.mark.parametrize("added", ["-7", f"-{UUID}", f"-1-{UUID}"])
@pytest.mark.parametrize("suffix", [".py", ".tar.gz", ".py.txt", ""])
def test_canvas_takes_off_what_a_resubmission_adds(added, suffix):
    assert names([f"a_11_90_work{added}{suffix}"]) == {"a_11": [f"work{suffix}"]}


def test_in_canvas_a_uuid_replaces_a_number_and_the_earlier_file_is_kept():
    [student] = found(["a_11_90_solver-7.py", f"a_11_91_solver-{UUID}.py"]).students
    assert student.files == {"solver.py": f"a_11_91_solver-{UUID}.py"}
    assert list(student.other_files.values()) == ["a_11_90_solver-7.py"]


@pytest.mark.parametrize(
    ("paths", "expected"),
    [
        (["team_1_51_700_a.py", "team_2_52_701_a.py"], ["team_1_51", "team_2_52"]),
        (["red_1_51_700_a.py", "blue_1_52_701_a.py"], ["blue_1_52", "red_1_51"]),
        (["lab_2026_51_700_a.py"], ["lab_2026_51"]),
        (["cs_101_510_700_a.py", "cs_101_510_701_b.py"], ["cs_101_510"]),
        (["cs_101_510_700_a.py", "red_520_702_a.py"], ["cs_101_510", "red_520"]),
        (["team_3_LATE_51_700_a.py", "team_4_52_text.html"], ["team_3_51", "team_4_52"]),
        (["team1_51_700_a.py", "2_52_701_a.py"], ["2_52", "team1_51"]),
        # Here it is the file's name that starts with a number.
        (["a_51_700_1_a.py", "b_52_701_2_a.py"], ["a_51", "b_52"]),
        (["a_51_700_2026_a.py", "b_52_701_2026_a.py"], ["a_51", "b_52"]),
        (["a_51_700_20260001_a.py", "b_52_701_20260002_a.py"], ["a_51", "b_52"]),
        (["a_51_700_900_a.py", "a_51_701_b.py"], ["a_51"]),
    ],
)
def test_a_canvas_name_may_end_in_a_number(paths, expected):
    students = found(paths).students
    assert [student.name for student in students] == expected
    assert all(student.name == f"{student.person}_{student.id}" for student in students)


def test_files_with_one_id_are_one_canvas_student_only_if_they_are_one_program():
    one = {"a_510_700_solver.py": "import utils", "a_510_701_utils-1.py": "", "a_510_702_r.pdf": ""}
    assert list(names(one)) == ["a_510"]
    assert len(names([f"cs_2026_100{n}_s{n}.py" for n in range(3)])) == 3


def test_moodle_groups_stay_apart_from_a_participant_with_their_number():
    owners = ["Default group", "Student A_7", "Team 2_7"]
    assert list(names([f"{owner}_assignsubmission_file/a.py" for owner in owners])) == owners


@pytest.mark.parametrize("word", ["attempt", "Versuch"])
def test_blackboard(word):
    def attempt(user, day, rest):
        return f"Lab_2 a_{user}_{word}_2026-04-{day}-09-00-00{rest}"

    files = {
        attempt("s_a", "09", "_a.py"): "old",
        attempt("s_a", "10", "_a.py"): RIGHT,
        attempt("s_a", "10", "_notes.txt"): "",
        attempt("s_a", "10", ".txt"): "\ufeffName: Student A (s_a)\r\nAssignment: Lab_2 a\r\n",
        attempt("s_b", "10", ".txt"): "",
    }
    first, second = found(files).students
    assert (first.name, first.person, first.id) == ("s_a", "Student A", "s_a")
    assert first.files == {name: attempt("s_a", "10", f"_{name}") for name in ("a.py", "notes.txt")}
    assert {*first.files.values(), *first.other_files.values()} == set(list(files)[:4])
    assert (second.name, second.files, len(second.doubts)) == ("s_b", {}, 1)


@pytest.mark.parametrize("joint", ["/", " - "])
@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("Apr 9, 2026 1159 AM", "Apr 9, 2026 1201 PM"),
        ("Apr 9, 2026 1230 AM", "Apr 9, 2026 105 AM"),
        ("Apr 9, 2026 1259 PM", "Apr 9, 2026 1_05\u202fPM"),
        ("Dec 30, 2025 900 PM", "Apr 9, 2026 800 AM"),
        ("9 April, 2026 2315", "10 April, 2026 0800"),
        ("28 févr. 2026 23 h 15", "1 avr. 2026 08 h 00"),
        ("2026-04-09 2315", "2026-04-10 800"),
    ],
)
def test_in_brightspace_the_last_attempt_counts(joint, earlier, later):
    paths = [f"5-80 - Team - Red - {time}{joint}my - work.py" for time in (later, earlier)]
    class_list = found([*paths, "index.html"])
    [student] = class_list.students
    assert (student.name, student.files) == ("Team - Red", {"my - work.py": paths[0]})
    assert class_list.skipped == ("index.html",)


def test_namesakes_in_brightspace_stay_two():
    paths = [f"{id}-80 - Student A - Apr 9, 2026 900 AM/a.py" for id in (5, 6)]
    assert list(names(paths)) == ["Student A_5", "Student A_6"]


@pytest.mark.parametrize(
    ("earlier", "later", "graded", "doubts"),
    [
        ({"a.py": RIGHT}, {"report.pdf": ""}, ["a.py", "report.pdf"], 0),
        ({"a.py": "import b"}, {"b.py": RIGHT}, ["a.py", "b.py"], 0),
        ({"a.py": "", "b.py": RIGHT}, {"a.py": "from b import solve"}, ["a.py", "b.py"], 0),
        ({"solver.py": RIGHT}, {"final.py": RIGHT}, ["final.py"], 1),
    ],
)
def test_an_earlier_file_stays_unless_it_is_another_program(earlier, later, graded, doubts):
    files = {
        f"5-80 - A - Apr 9, 2026 {time} AM/{name}": text
        for time, attempt in (("900", earlier), ("1000", later))
        for name, text in attempt.items()
    }
    [student] = found(files).students
    assert (sorted(student.files), len(student.doubts)) == (graded, doubts)


METADATA = """\
submission_1:
  :submitters:
  - {":name": Student A, ":sid": 007, ":email": a@example.org}
  - {":name": Student B, ":sid": , ":email": b@example.org}
  :created_at: !ruby/object:ActiveSupport::TimeWithZone {utc: 2026-04-09 09:00:00 Z}
submission_2:
  :submitters:
  - {":name": Student A, ":sid": '8'}
submission_4:
  :submitters:
  - {":name": Student D}
"""


def test_gradescope():
    files = {f"assignment_9_export/submission_{n}/a.py": RIGHT for n in (1, 2, 3)}
    class_list = found(files | {"assignment_9_export/submission_metadata.yml": METADATA})
    assert [(s.name, s.id, s.graded_as) for s in class_list.students] == [
        ("Student A_007", "007", ""),
        ("Student A_8", "8", ""),
        ("Student B", "", "Student A_007"),
        ("submission_3", "", ""),
    ]
    assert [note.values for note in class_list.notes] == [{"names": ["Student D"]}]


@pytest.mark.parametrize(
    "section", ["section-{}", "Sec {}", "CS101 Section 0{}", "{}班", "a/tut{}"]
)
@pytest.mark.parametrize("form", ["{}.py", "{}/solver.py", "{}.tar.gz"])
def test_folders_by_section(section, form):
    members = [(1, "s1"), (1, "s10"), (2, "学生"), (2, "s2"), (3, "s3")]
    paths = [f"{section.format(n)}/{form.format(name)}" for n, name in members]
    students = found(paths).students
    assert {(s.name, s.section) for s in students} == {(m, section.format(n)) for n, m in members}


def test_each_section_may_be_a_download_and_namesakes_stay_two():
    paths = ["x/a_1_10_s.py", "x/b_2_11_s.py", "y/c_3_12_s.py", "y/d_4_13_s.py"]
    assert list(names(paths)) == ["a_1", "b_2", "c_3", "d_4"]
    assert list(names(["sec1/a.py", "sec2/a.py"])) == ["a (sec1)", "a (sec2)"]


def test_where_a_folder_may_be_a_section_staff_say_which_it_is():
    paths = ["mon/s1.py", "mon/s2.py", "tue/s3.py", "tue/s4.py"]
    assert refusal(paths) == "section_or_student"
    assert list(names(paths, Layout.SECTIONS)) == ["s1", "s2", "s3", "s4"]
    assert list(names(paths, Layout.PLAIN)) == ["mon", "tue"]


@pytest.mark.parametrize(
    "own",
    [
        ["solver.py", "solver_old.py"],
        ["mrv.py", "lcv.py", "bonus.py"],
        ["zebra.py", "zebra (1).py"],
        ["section-1/solver.py", "section-2/solver.py"],
        ["solver.py", "board_4_1_a.txt", "board_5_2_b.txt", "board_6_3_c.txt"],
        ["solver.py", "mine/pyvenv.cfg", "mine/lib/x.py"],
    ],
)
def test_a_students_own_folder_is_no_section(own):
    assert list(names([*(f"a/{name}" for name in own), "b.py"])) == ["a", "b"]


def test_one_odd_folder_in_a_class_goes_to_a_person_and_stops_nobody():
    students = found(["a/apple.py", "a/pear.py", "b.py", "c.py", "d.py"]).students
    assert [len(student.doubts) for student in students] == [1, 0, 0, 0]


def test_metadata_and_reports_are_no_students():
    extra = ["index.html", "judge_trace.py", "manifest.xml", "submissions.json"]
    class_list = found(["a.tar.gz", "a_report.pdf", "b.py.txt", "c.py", "c.ipynb", *extra])
    assert [student.name for student in class_list.students] == ["a", "b", "c"]
    assert list(class_list.students[0].other_files.values()) == ["a_report.pdf"]
    assert sorted(class_list.skipped) == extra


PACKED = as_zip(io.BytesIO(), {"a_1_10_s.py": "", "b_2_11_s.py": ""}).getvalue()
BLACKBOARD = "{}_{}_attempt_2026-04-09-09-00-00_a.py"


@pytest.mark.parametrize(
    ("files", "code"),
    [
        (["section-1/solver.py", "section-2/solver.py"], "section_or_student"),
        (["section-1/a.py", "online/b.py"], "section_or_student"),
        (["section-1.zip", "section-2.zip"], "packed_section"),
        ({"submissions.zip": PACKED}, "packed_section"),
        ({"solver.py": "import utils", "utils.py": ""}, "imports_neighbour"),
        ({"s1 - solver.py": "from utils import f", "s1 - utils.py": ""}, "imports_neighbour"),
        (["s1 2026-04-09.py", "s1 2026-04-10.py"], "dated_twice"),
        ([BLACKBOARD.format("Lab 1", "a"), BLACKBOARD.format("Lab 2", "a")], "several_assignments"),
        (["A_1_assignsubmission_file/a.py", BLACKBOARD.format("Lab", "a")], "mixed"),
        ([f"5-80 - A - {day}-2026 900/a.py" for day in ("03-04", "04-03")], "order_unknown"),
        ({"submission_1/a.py": "", "submission_metadata.yml": "- ["}, "bad_metadata"),
    ],
)
def test_a_layout_that_is_not_understood_stops_the_run(files, code):
    assert refusal(files) == code


def test_a_named_layout_that_does_not_fit_stops_the_run():
    assert refusal(["a.py"], Layout.CANVAS) == "not_this_layout"
