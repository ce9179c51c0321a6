"""The model solution: the reference, set to what a task requires."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import reference
from judge.core.terms import Kind, Language, Rule
from judge.intake.submission import Submission
from judge.problems.model import Problem, Task
from judge.sandbox.protocol import Call, Program

_SOLVER = Path(__file__).with_name("model_solver.py")
_PARAMETERS = {"coloring": "neighbors, colors", "queens": "n"}


@cache
def model_program() -> Program:
    """Serves every task of every problem, through `model_call`."""
    sources = sorted(Path(reference.__file__).parent.glob("*.py"))
    files = {f"reference/{source.name}": source.read_bytes() for source in sources}
    return Program(Language.PYTHON, {**files, _SOLVER.name: _SOLVER.read_bytes()})


def model_call(call: Call, task: Task, kind: Kind) -> Call:
    """The same call, addressed to `model_program`."""
    settings = [str(kind), str(task.goal), list(map(str, task.requires))]
    return replace(call, entry="model_search", arguments=[*settings, *call.arguments])


def model_submission(problem: Problem) -> Submission:
    """The reference as a student would hand it in."""
    parameters = _PARAMETERS[problem.kind]
    source = "from model_solver import model_search\n"
    for entry, goal in {task.entry: task.goal for task in problem.tasks}.items():
        rules: set[Rule] = set()
        rules.update(*(task.requires for task in problem.tasks if task.entry == entry))
        settings = f"'{problem.kind}', '{goal}', {sorted(map(str, rules))}"
        source += f"\n\ndef {entry}({parameters}):\n"
        source += f"    return model_search({settings}, {parameters})\n"
    return Submission(Language.PYTHON, {**model_program().files, "solver.py": source.encode()})
