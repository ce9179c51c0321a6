"""A class run of an assignment with an adapter and a skeleton."""

from tests.classroom.classes import as_folder
from tests.classroom.test_command import Course
from tests.grading.test_course_code import COURSE, HOOKS, PICK, SKELETON


def test_a_failure_in_the_courses_code_waits_until_it_is_mended(tmp_path):
    course = Course(tmp_path)
    as_folder(course.problem, {"problem.yaml": HOOKS, **COURSE})
    hand_ins = {
        "student1_11_101_hooks-1.py": PICK,
        "student1_11_102_base.py": SKELETON,
        "student2_12_103_hooks.py": "def pick(row):\n    return '1302'[row]\n",
    }
    as_folder(course.path, hand_ins)
    course.grade()
    assert list(course.scores().values()) == ["10", "0"]
    [question] = (course.out / "unsettled.csv").read_text("utf-8-sig").splitlines()[1:]
    assert "adapter" in question

    adapter = "import base, hooks\nsolve = lambda n: base.search(lambda r: int(hooks.pick(r)), n)"
    as_folder(course.problem, {"adapter.py": adapter})
    course.grade()
    assert list(course.scores().values()) == ["10", "10"]
