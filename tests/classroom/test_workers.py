import multiprocessing

from judge.classroom.marking import Failed, Marked
from judge.classroom.run import plan, read_roll
from judge.classroom.workers import mark_all
from judge.problems.loading import problem_from_files
from tests.classroom.classes import ANSWERS_ONLY, CRASHES, as_folder


def test_dead_workers_are_replaced_and_a_lasting_fault_stops_nobody_else(tmp_path):
    path = as_folder(tmp_path / "class", {f"{n}.py": CRASHES for n in range(6)})
    out = as_folder(tmp_path / "out", {"5.json/in the way": ""})
    roll = read_roll(path, out, None)
    problem = problem_from_files("small", {"problem.yaml": ANSWERS_ONLY.encode()})
    others = set(multiprocessing.active_children())

    marking = mark_all(plan(problem, path, out, roll, "none", 0), roll.students, jobs=2)
    outcomes = [next(marking)]
    workers = set(multiprocessing.active_children()) - others
    assert len(workers) == 2
    for worker in workers:
        worker.kill()
    outcomes += marking

    assert sorted((each.student.name, type(each)) for each in outcomes) == [
        *((str(n), Marked) for n in range(5)),
        ("5", Failed),
    ]
    assert set(multiprocessing.active_children()) == others
