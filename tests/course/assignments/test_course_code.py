"""An assignment with an adapter, a skeleton and a pytest task, from its upload to a decision."""

import io
import zipfile

import pytest

from judge.course.assignments import versions
from tests.course.assignments.test_posting import folder
from tests.course.world import Visitor
from tests.grading.test_course_code import COURSE, HOOKS, PICK

FILES = {
    **COURSE,
    "problem.yaml": HOOKS
    + """\
      - {name: unit, points: 4, tests: test_hooks.py}
    samples: [{path: right.py, full_marks: true}]
    """,
    "right.py": PICK,
    "starter/hooks.py": "def pick(row):\n    raise NotImplementedError\n",
    "test_hooks.py": """\
import hooks, pytest

def test_first():
    assert hooks.pick(0) == 1, "<b>not</b> the second column"

@pytest.mark.hidden
def test_zebra():
    assert hooks.pick(3) == 2, "zebra"
""",
}


@pytest.mark.slow
def test_it_is_posted_handed_out_graded_and_left_to_staff(world, grade_all):
    student, instructor = Visitor(world.student), Visitor(world.instructor)
    files = {name: text.encode() for name, text in FILES.items()}
    instructor.send("problem-replace", world.assignment, folder=folder(files))
    grade_all()
    world.assignment.refresh_from_db()
    assert versions.problem_of(world.assignment.version).has_adapter
    form = instructor.open("problem", world.assignment).text
    assert 'name="rules0"' in form and 'name="rules1"' not in form

    with zipfile.ZipFile(io.BytesIO(student.open("starter", world.assignment).content)) as handout:
        assert handout.read("python-starter/base.py") == files["support/base.py"]
        assert not any(b"zebra" in handout.read(name) for name in handout.namelist())

    right, broken = world.submit(PICK), world.submit("def pick(row):\n    print(row)\n")
    grade_all()
    right.refresh_from_db()
    broken.refresh_from_db()
    assert (right.score, right.review_kinds) == (14, "")
    assert (broken.score, broken.review_kinds.split()) == (0, ["adapter"])
    page = student.open("submission", broken).text
    assert "&lt;b&gt;not&lt;/b&gt; the second column" in page
    assert "zebra" not in page + student.open("assignment", world.assignment).text
    assert "zebra" in instructor.open("submission", broken).text
