import multiprocessing

import pytest

from judge.classroom.demo import grade_samples, samples_of
from judge.core.errors import JudgeError


def test_samples_are_graded_side_by_side_and_shown_in_order():
    by_name = {each.name: each for each in samples_of(["map-coloring"])}
    # The second ends first.
    samples = [by_name["solution.py"], by_name["crash.py"]]
    others = set(multiprocessing.active_children())
    right, crashing = grade_samples(samples, "none", 0, jobs=2)
    assert [right.job, crashing.job] == samples
    assert (right.row.result.score, crashing.row.result.score) == (100, 25)
    assert "crash.py" in crashing.report
    assert set(multiprocessing.active_children()) == others


def test_a_fault_of_the_judge_in_a_worker_ends_the_demo(monkeypatch):
    monkeypatch.setenv("DOCKER_HOST", "unix:///nonexistent/docker.sock")
    with pytest.raises(JudgeError, match="Docker"):
        list(grade_samples(samples_of(["queens"])[:1], "docker", 0, jobs=2))
