import multiprocessing

from judge.classroom.grading import Graded, NotGraded
from judge.classroom.run import Request, prepare, read_class_list
from judge.classroom.workers import grade_all
from judge.problems.loading import problem_from_files
from tests.classroom.classes import ANSWERS_ONLY, CRASHES, as_folder


def test_dead_workers_are_replaced_and_a_lasting_fault_stops_nobody_else(tmp_path):
    path = as_folder(tmp_path / "class", {f"{n}.py": CRASHES for n in range(6)})
    out = as_folder(tmp_path / "out", {"5.json/in the way": ""})
    problem = problem_from_files("small", {"problem.yaml": ANSWERS_ONLY.encode()})
    request = Request(problem, path, out, sandbox_name="none", seed=0)
    students = read_class_list(request).students
    others = set(multiprocessing.active_children())

    grading = grade_all(prepare(request, students), students, jobs=2)
    outcomes = [next(grading)]
    workers = set(multiprocessing.active_children()) - others
    assert len(workers) == 2
    for worker in workers:
        worker.kill()
    outcomes += grading

    assert sorted((each.student.name, type(each)) for each in outcomes) == [
        *((str(n), Graded) for n in range(5)),
        ("5", NotGraded),
    ]
    assert set(multiprocessing.active_children()) == others
