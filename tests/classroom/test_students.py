import pytest

from judge.classroom.file_names import file_stems
from judge.classroom.students import Layout, find_students


def files(*paths, layout=None):
    return {student.name: dict(student.files) for student in find_students(paths, layout).students}


def test_in_a_plain_folder_the_student_is_the_stem_or_the_folder():
    assert files("a.b.py", "学生.zip", "C d/", "C d/src/x.py", "empty/", "essay.pdf") == {
        "a.b": {"a.b.py": "a.b.py"},
        "学生": {"学生.zip": "学生.zip"},
        "C d": {"src/x.py": "C d/src/x.py"},
        "empty": {},
        "essay": {"essay.pdf": "essay.pdf"},
    }


def test_a_report_beside_the_code_is_no_second_student_but_a_second_program_is():
    assert list(files("a.pdf", "a.py", "b.py", "b.zip", "b/x.py")) == ["a", "b.py", "b.zip", "b/"]


def test_names_stay_unique_whatever_the_files_are_called():
    assert len(files("b.py", "b.zip", "b.py.py", "b.zip/x.py")) == 4


def test_what_is_nobodys_is_listed():
    found = find_students(["a.py", "README.md", "Grades.csv"])
    assert ([s.name for s in found.students], found.skipped) == (["a"], ("Grades.csv", "README.md"))


def test_canvas():
    found = find_students(
        [
            "onestudent_11_901_solver-1.py",
            "onestudent_11_902_my_2_3_helper-2.py",
            "onestudent_LATE_12_903_work.zip",
            "two_student_13_text.html",
            "学生_14_904_a.py",
            "LATE_anon_Ab3dE_905_a.py",
            "emailed.py",
        ]
    )
    assert found.layout is Layout.CANVAS
    assert [(s.name, s.id, s.late, sorted(s.files)) for s in found.students] == [
        ("anon_Ab3dE", "anon_Ab3dE", True, ["a.py"]),
        ("emailed", "", False, ["emailed.py"]),
        ("onestudent_11", "11", False, ["my_2_3_helper.py", "solver.py"]),
        ("onestudent_12", "12", True, ["work.zip"]),
        ("two_student_13", "13", False, ["two_student_13_text.html"]),
        ("学生_14", "14", False, ["a.py"]),
    ]


def test_of_two_versions_in_canvas_the_later_upload_counts_and_that_is_said():
    [student] = find_students(["a_1_99_solver.py", "a_1_100_solver-1.py"]).students
    assert student.files == {"solver.py": "a_1_100_solver-1.py"}
    assert student.notes == ("solver.py is replaced by a later upload.",)


def test_numbered_parts_in_canvas_are_all_kept():
    found = files("a_1_8_task-1.py", "a_1_9_task-2.py")
    assert sorted(found["a_1"]) == ["task-1.py", "task-2.py"]


@pytest.mark.parametrize(
    "paths",
    [
        ["a_2026_1_hw.py", "b_2026_1_hw.py"],
        ["lab_3_1001_a.py", "lab_3_1002_b.py", "lab_3_1003_c.py"],
        ["a_1_2_b.py", "c.py", "d.py"],
    ],
)
def test_a_teachers_own_scheme_is_not_taken_for_canvas(paths):
    assert list(files(*paths)) == [path.removesuffix(".py") for path in paths]


def test_the_layout_can_be_named():
    assert list(files("a_1_2_x.py", "b_3_4_x.py", layout=Layout.PLAIN)) == ["a_1_2_x", "b_3_4_x"]


@pytest.mark.parametrize("joint", ["/", "_/", "_"])
def test_moodle_in_each_of_its_forms(joint):
    found = find_students(
        [
            f"Student 1_7_assignsubmission_file{joint}solver.py",
            f"Student 1_7_assignsubmission_file{joint}_my_helper.py",
            f"Student 1_7_assignsubmission_onlinetext{joint}onlinetext.html",
            f"Student 1_8_assignsubmission_file{joint}solver.py",
        ]
    )
    assert [(s.name, s.person, s.id, sorted(s.files)) for s in found.students] == [
        ("Student 1_7", "Student 1", "7", ["_my_helper.py", "onlinetext.html", "solver.py"]),
        ("Student 1_8", "Student 1", "8", ["solver.py"]),
    ]


def test_an_ordinary_name_is_its_own_file_name():
    names = ["a.b", "学生一", "Student 1_7", "staff", "grades", "a#b%20&'"]
    assert file_stems(names) == {name: name for name in names}


def test_file_names_are_safe_and_distinct_on_every_system():
    names = ["index", "Index", "ab", "AB", "é", "e\u0301", "CON", "nul.x", "a/b", "a:b", "a_b"]
    names += ["..", "", "x\n", "x.", "学" * 100, "学" * 101]
    stems = file_stems(names)
    folded = {stem.casefold().replace("e\u0301", "é") for stem in stems.values()}
    assert len(folded) == len(names)
    assert not {stem.partition(".")[0] for stem in folded} & {"index", "con", "nul", ""}
    assert not set("".join(folded)) & set("/:\n")
    assert max(len(stem.encode()) for stem in folded) < 200
