from dataclasses import replace

import pytest

from judge.grading.calls import call_for
from judge.grading.reference_program import reference_call, reference_program, reference_submission
from judge.problems.loading import load_problem
from judge.sandbox.choose import open_sandbox


@pytest.mark.parametrize("name", ["map-coloring", "sudoku"])
def test_imported_once_it_searches_as_when_each_call_imports_it(name):
    task = next(task for task in load_problem(name).tasks if task.speed)
    program = reference_program(task.kind)
    instance = task.kind.timed_instances(task.requires, 0)[0]
    call = reference_call(call_for(task, instance, 30, 10_000), task)

    def searches(program):
        with open_sandbox("none") as sandbox:
            session = sandbox.resident(program)
            # Another seed makes the supervisor prepare its calls anew.
            runs = [session.run(replace(call, random_seed=seed)) for seed in (0, 0, 1)]
        assert all(run.events for run in runs)
        return [(run.status, run.answer, run.events) for run in runs]

    assert searches(program) == searches(replace(program, trusted=()))


def test_handed_in_as_a_submission_it_is_not_trusted():
    assert not reference_submission(load_problem("queens")).trusted
